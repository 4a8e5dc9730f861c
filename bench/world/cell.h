/* One cell of a row: its objects, its own ground, and the generated meshes with seeds of its own. It shares the
 * world's materials and model files, and only reads the world, so any thread may make one. */
#ifndef WORLD_CELL_H
#define WORLD_CELL_H

#include "world/world.h"

typedef struct cell {
    const world *world;
    world_mesh *meshes;
    lod_model **models; /* For each of the scene's meshes. */
    layout layout;
} cell;

/* Destroy the cell even if this fails. */
bool cell_create(const world *w, int64_t index, const lod_allocator *allocator, cell *a, problem *p);
void cell_destroy(cell *a);

#endif

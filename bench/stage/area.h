/* One area of a streaming scene: its objects, its own ground, and the generated meshes with seeds of its own. It shares
 * the world's materials and model files, and only reads the world, so any thread may make one. */
#ifndef STAGE_AREA_H
#define STAGE_AREA_H

#include "stage/world.h"

typedef struct area {
    const world *world;
    world_mesh *meshes;
    lod_model **models; /* For each of the scene's meshes. */
    layout layout;
} area;

/* Destroy the area even if this fails. */
bool area_create(const world *w, int64_t index, const lod_allocator *allocator, area *a, problem *p);
void area_destroy(area *a);

#endif

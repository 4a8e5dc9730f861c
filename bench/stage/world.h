/* A scene made real: its objects laid out and its full meshes built, once, for all methods to share. */
#ifndef STAGE_WORLD_H
#define STAGE_WORLD_H

#include "scene/layout.h"

typedef struct world_def {
    const scene *scene;     /* Must outlive the world. */
    const char *model_path; /* Or NULL. */
    uint32_t seed;
} world_def;

typedef struct world {
    const scene *scene;
    uint32_t seed;
    layout layout;
    shape *shapes;        /* The scene's, with the run's seed mixed in. */
    lod_model **models;   /* For each of the scene's meshes. */
    uint64_t triangles;   /* Of all objects in full. */
    uint64_t hash;        /* Of everything that can be seen, whatever the method and meshoptimizer's version. */
    uint64_t source_hash; /* The same for any number of copies. */
    uint64_t mesh_hash, model_hash;
} world;

/* Makes the meshes, and no objects yet. Destroy the world even if this fails. */
bool world_create(const world_def *def, world *w, problem *p);
void world_destroy(world *w);

/* Replaces the objects. */
bool world_lay_out(world *w, uint32_t copies, problem *p);

#endif

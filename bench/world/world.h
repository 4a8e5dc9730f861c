/* A scene made real: its objects laid out and its full meshes built, once, for all methods to share. */
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include "render/scene_materials.h"
#include "world/generated_models.h"

typedef struct world_def {
    const scene *scene;     /* Must outlive the world. One with a level serves for one world only. */
    const char *model_path; /* Or NULL. */
    uint32_t seed;
    asset_up up;             /* Of that model. */
    const char *model_owner; /* As in asset_def. */
    const char *animation;   /* For that model; or without one, for every mesh that has clips. Or NULL. */
} world_def;

typedef struct world {
    const scene *scene;
    uint32_t seed, copies;
    layout layout; /* Of cell 0, as are the meshes and models. */
    scene_materials scene_materials;
    world_mesh *meshes;
    lod_model **models; /* For each of the scene's meshes. */
    rig **rigs;         /* The same; NULL for one that has none. */
    bool has_rigs;
    uint64_t object_count;
    uint64_t triangles;   /* Of all objects in full. */
    uint64_t hash;        /* Of everything that can be seen, whatever the method and meshoptimizer's version. */
    uint64_t source_hash; /* The same for any number of copies. */
    uint64_t mesh_hash, model_hash;
    uint32_t model_triangles; /* Of --model. */
    bool model_refused;       /* That model is why the world cannot be used. */
    bool has_chain;           /* Some model has authored levels. */
} world;

/* Refuses a model, which may be NULL, for a scene that has no place for one. */
bool world_check_model(const scene *s, const char *model_path, problem *p);

/* Makes the meshes, and no objects yet. Destroy the world even if this fails. */
bool world_create(const world_def *def, world *w, problem *p);
void world_destroy(world *w);

/* Replaces the objects. */
bool world_lay_out(world *w, uint32_t copies, problem *p);

#endif

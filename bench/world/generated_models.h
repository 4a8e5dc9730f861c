/* A scene's generated meshes as models. Nothing here changes the scene's materials or uses OpenGL, so any thread may
 * call it. */
#ifndef WORLD_GENERATED_MODELS_H
#define WORLD_GENERATED_MODELS_H

#include "render/scene_materials.h"
#include "scene/layout.h"
#include "world/ground_tiles.h"

/* What an object needs beside its model. It must stay where it is for as long as that lives. */
typedef struct world_mesh {
    shape shape;      /* The scene's, with the run's seed mixed in. Zeros for a file or a tile. */
    ground_tile land; /* Of a tile of the ground, or of a terrain. */
    lod_skin skin;    /* A walking figure's, which cells share. Otherwise all zero. */
    double offset[3]; /* Of the model's positions from the mesh's own origin. */
    bool untinted;    /* A --model with colours of its own does not take those meant for the mesh that it replaces. */
} world_mesh;

/* Where a model goes. */
typedef struct model_place {
    world_mesh *mesh;
    lod_model **model;
    uint32_t material;
    const lod_allocator *allocator; /* Or NULL. */
    const scene_materials *materials;
} model_place;

/* From the shape that the place's mesh has already. */
bool generated_shape(const scene_mesh *source, const model_place *place, problem *p);

/* The ground's tile with this number, in a cell. */
bool generated_tile(const ground *g, uint32_t seed, uint32_t number, int64_t cell_index, const model_place *place,
                    problem *p);

/* Moves and tints each object as its mesh asks. */
void generated_adapt(const world_mesh *meshes, layout *l);

#endif

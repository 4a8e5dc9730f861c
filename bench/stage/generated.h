/* A scene's generated meshes as models. Nothing here touches the palette or OpenGL, so any thread may call it. */
#ifndef STAGE_GENERATED_H
#define STAGE_GENERATED_H

#include "scene/layout.h"
#include "stage/tiles.h"

/* What an object needs beside its model. It must stay where it is for as long as that lives. */
typedef struct world_mesh {
    shape shape;      /* The scene's, with the run's seed mixed in. Zeros for a file or a tile. */
    ground_tile land; /* Of a tile of the ground, or of a terrain. */
    double offset[3]; /* Of the model's positions from the mesh's own origin. */
    bool untinted;    /* A --model with colours of its own does not take those meant for the mesh that it replaces. */
} world_mesh;

/* Where a model goes. */
typedef struct model_place {
    world_mesh *mesh;
    lod_model **model;
    uint32_t material;
    const lod_allocator *allocator; /* Or NULL. */
} model_place;

/* From the shape that the place's mesh has already. */
bool generated_shape(const scene_mesh *source, const model_place *place, problem *p);

/* The ground's tile with this number, in an area of a streaming scene; any other scene is area 0. */
bool generated_tile(const ground *g, uint32_t seed, uint32_t number, int64_t area_index, const model_place *place,
                    problem *p);

/* Moves and tints each object as its mesh asks. */
void generated_adapt(const world_mesh *meshes, layout *l);

#endif

/* Samples of how the full mesh looks, each with the size of the feature that it belongs to. That size turns a change of
 * colour or shading into a length: losing a wide patch matters more than losing a speck. */
#ifndef LOD_ERROR_LOOKS_H
#define LOD_ERROR_LOOKS_H

#include "mesh/layers.h"

typedef struct lod_look {
    float position[3], normal[3];
    uint32_t triangle;
    float weights[2];              /* Of its second and third corners. */
    float color_size, normal_size; /* How far round it each stays much the same. */
    float limit;                   /* It stands for no more surface than this across, so it reports no more error. */
} lod_look;

/* The rest of a sample, in a model whose colours or UVs vary. */
typedef struct lod_paint {
    float uvs[2][2];
    float uv_lengths[2]; /* Of a change of 1 in each set. */
    uint8_t color[4];
    uint16_t material, chart;
} lod_paint;

typedef struct lod_looks {
    const lod_model *model;
    lod_mesh mesh;   /* The model's triangles in any order. It is not owned. */
    lod_look *items; /* Neighbours are mostly next to each other. */
    uint32_t count;
    lod_paint *paints; /* For each; or with `plain`, one for all. */
    bool plain;
    lod_layer (*layers)[LOD_SIDES]; /* For each, or NULL if the model has none. */
} lod_looks;

/* The BVH is of the model's own mesh. The samples live in the pool. */
lod_status lod_looks_create(lod_pool *pool, const lod_model *model, const lod_mesh *mesh, const lod_bvh *bvh,
                            lod_looks *looks);

static inline const lod_paint *lod_paint_of(const lod_looks *looks, uint32_t look) {
    return &looks->paints[looks->plain ? 0 : look];
}

/* Whether all of a mesh's vertices have this one's material, colour and UVs. */
bool lod_mesh_is_painted_like(const lod_mesh *mesh, const lod_vertex *vertex);

#endif

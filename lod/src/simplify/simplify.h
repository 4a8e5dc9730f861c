/* meshoptimizer's simplifier as a careful pipeline uses it. By itself it never crosses a seam or hard edge and never
 * moves a non-manifold vertex, so it stalls on much real content, or wrecks the rest of a mesh to reach its target.
 * Where that would happen, hard edges are given up first, then seams, and last the mesh's connections.
 *
 * A border that the model keeps is locked, and edge flips repair the triangles along it. */
#ifndef LOD_SIMPLIFY_SIMPLIFY_H
#define LOD_SIMPLIFY_SIMPLIFY_H

#include "mesh/model.h"

typedef struct lod_simplify_def {
    const lod_model *model;
    const lod_mesh *mesh; /* The model's, or an earlier simplification of it. */
    uint32_t triangles;
    float normal_weight;   /* It counts only with a meshoptimizer that simplifies by attributes. */
    const uint8_t *locked; /* NULL: it is for simplify.c to mark a kept border with. */
} lod_simplify_def;

/* A mesh ready to draw, with at most so many triangles where that can be done. It may come back empty. */
lod_status lod_simplify(const lod_allocator *allocator, const lod_simplify_def *wanted, lod_mesh *simplified);

/* Generates the model again, or simplifies and refits it again, ready to draw. */
lod_status lod_model_remesh(const lod_model *model, const lod_allocator *allocator, uint32_t resolution,
                            float normal_weight, lod_mesh *mesh);

#endif

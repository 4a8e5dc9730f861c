/* Layers are surfaces that look different and lie close over each other: a decal and its wall, a coat and its lining. A
 * tiny move of either can change which is seen. */
#ifndef LOD_MESH_LAYERS_H
#define LOD_MESH_LAYERS_H

#include "mesh/bvh.h"

enum {
    LOD_IN_FRONT,
    LOD_BEHIND,
    LOD_SIDES
};

typedef struct lod_layer {
    float gap; /* INFINITY where there is none. */
    uint16_t chart;
} lod_layer;

/* The layer on each side of a point with these attributes, along the unit normal of its face. The BVH is of the
 * model's mesh. */
void lod_layers_at(const lod_model *model, const lod_bvh *bvh, const lod_vertex *point, vec facing,
                   lod_layer layers[LOD_SIDES]);

/* How a vertex may move and stay on its own side of the middle of each gap. */
typedef struct lod_clearance {
    float room[LOD_SIDES]; /* INFINITY where there is no layer. */
    float width;           /* Of the narrower layer. Nothing is at stake once the error is as large. */
    float backing;         /* The width of the widest layer behind it, or 0. */
} lod_clearance;

#define LOD_ALL_CLEAR ((lod_clearance){{INFINITY, INFINITY}, 0, 0})

static inline lod_clearance lod_clearance_join(lod_clearance a, lod_clearance b) {
    return (lod_clearance){{(float)lesser(a.room[0], b.room[0]), (float)lesser(a.room[1], b.room[1])},
                           (float)greater(a.width, b.width),
                           (float)greater(a.backing, b.backing)};
}

/* One for each vertex of a model whose charts are numbered, for the caller to release; or NULL if it has no layers. */
lod_status lod_clearances_find(const lod_model *model, lod_clearance **clearances);

#endif

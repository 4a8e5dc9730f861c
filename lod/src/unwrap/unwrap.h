/* Gives a level UV charts of its own, and the normals and tangents that its maps are baked against. */
#ifndef LOD_UNWRAP_UNWRAP_H
#define LOD_UNWRAP_UNWRAP_H

#include "unwrap/flattening.h"

/* A chart, and where it goes. Lengths are in texels. */
typedef struct lod_atlas_chart {
    lod_uv_chart uvs;
    float size[2];
    uint32_t gutter; /* On each side. */
    uint32_t level;
    uint32_t corner[2]; /* Of its box, gutter included, once it is packed. */
} lod_atlas_chart;

typedef struct lod_unwrapped {
    lod_atlas_chart *charts; /* Each has its box at 0, and its UVs in texels. */
    uint32_t chart_count, vertex_count;
} lod_unwrapped;

/* It lives in the pool. Only the mesh's positions and bindings are read, and it must be welded by them. `texel` is in
 * model units. */
lod_status lod_unwrap(lod_pool *pool, const lod_mesh *mesh, double texel, lod_unwrapped *made);

/* Call it once the chart has been turned for good. */
lod_status lod_chart_set_tangents(const lod_allocator *allocator, const lod_uv_chart *chart);

#endif

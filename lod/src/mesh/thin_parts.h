/* Bars, ropes and leaves lose their area as they simplify, and vanish into their neighbours, while the distance from
 * the full mesh stays small. What a thin part covers on screen goes with its area (Cauchy), so this gives the area
 * back. */
#ifndef LOD_MESH_THIN_PARTS_H
#define LOD_MESH_THIN_PARTS_H

#include "mesh/border.h"

/* A mesh before it is simplified. */
typedef struct lod_area_source {
    const lod_mesh *mesh;
    const lod_border *border; /* Its points stay. */
    bool *curved;             /* For each triangle: it could belong to a thin part. */
} lod_area_source;

/* It lives in the pool. */
lod_status lod_area_source_create(lod_pool *pool, const lod_mesh *mesh, const lod_border *border,
                                  lod_area_source *source);

/* Widens each thin part of a simplification until it has the area of all that it stands for. Only positions change.
 * `locked`, unless it is NULL, has a 1 for each vertex that must stay. */
lod_status lod_restore_area(const lod_allocator *allocator, const lod_area_source *source, const uint8_t *locked,
                            lod_mesh *mesh);

#endif

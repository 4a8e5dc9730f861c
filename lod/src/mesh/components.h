/* A mesh's separate parts, and the order in which they may vanish: small ones first, and evenly through space, so that
 * a crown of leaves thins out instead of losing a side. */
#ifndef LOD_MESH_COMPONENTS_H
#define LOD_MESH_COMPONENTS_H

#include "core/memory.h"

typedef struct lod_parts {
    uint32_t count;
    uint32_t *of_vertex;
    float *losses; /* For each part, roughly the error of leaving it out while those with more stay. Model units. */
} lod_parts;

/* Every vertex must be in a triangle. The parts live in the pool. */
lod_status lod_parts_find(lod_pool *pool, const lod_mesh *mesh, lod_parts *parts);

#endif

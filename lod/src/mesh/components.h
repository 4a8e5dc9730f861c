/* A mesh's connected components, and the order in which they may vanish: small ones first, and evenly through space, so
 * that foliage thins out instead of losing a side. */
#ifndef LOD_MESH_COMPONENTS_H
#define LOD_MESH_COMPONENTS_H

#include "core/memory.h"

typedef struct lod_components {
    uint32_t count;
    uint32_t *of_vertex;
    float *removal_errors; /* Roughly, for each, while those with more stay. Model units. */
} lod_components;

/* Every vertex must be in a triangle. The result lives in the pool. */
lod_status lod_components_find(lod_pool *pool, const lod_mesh *mesh, lod_components *components);

#endif

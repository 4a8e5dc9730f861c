/* A mesh's separate parts, and the order in which they may vanish: small ones first, and evenly through space, so that
 * a crown of leaves thins out instead of losing a side. */
#ifndef LOD_PARTS_H
#define LOD_PARTS_H

#include "host.h"
#include "reduce.h"

typedef struct lod_parts {
    uint32_t count;
    uint32_t *of_vertex;
    float *losses; /* For each part, roughly the error of leaving it out while those with more stay. Model units. */
} lod_parts;

/* Every vertex must be in a triangle. The parts live in the pool. */
lod_status lod_parts_find(lod_pool *pool, const lod_mesh *mesh, lod_parts *parts);

/* Corrects a simplification of the wanted mesh, given as indices with room for all of the mesh's. A part that vanished
 * although its loss is over `error` comes back as its largest triangle, with both sides if it was closed, and parts
 * that matter less make room for it. */
lod_status lod_parts_settle(const lod_allocator *allocator, const lod_reduction *wanted, double error,
                            lod_mesh *simplified);

#endif

/* Cards gathered into nested bunches, so that any number of them can stand for all. One card of each bunch survives: it
 * moves to the bunch's middle and takes its whole area and its mean colour (after Cook et al. 2007). */
#ifndef LOD_FOLIAGE_CARD_HIERARCHY_H
#define LOD_FOLIAGE_CARD_HIERARCHY_H

#include "mesh/components.h"

typedef struct lod_bunches {
    const lod_mesh *mesh;
    lod_parts cards;
    struct lod_bunch *bunches; /* A binary tree in which parents come first. */
    uint32_t *leaves;          /* For each card. */
    uint32_t fewest;           /* Cards of different materials never join. */
} lod_bunches;

/* Each part of the mesh is a card with some area. The bunches live in the pool. */
lod_status lod_bunches_create(lod_pool *pool, const lod_mesh *mesh, lod_bunches *all);

/* The mesh of counts[0] cards, ready to draw. Where `targets` is given, it receives an array, for the caller to
 * release, of each vertex's place among counts[1] cards. Those that go by then shrink to a point. */
lod_status lod_bunches_mesh(const lod_bunches *all, const lod_allocator *allocator, const uint32_t counts[2],
                            lod_mesh *mesh, lod_vertex **targets);

#endif

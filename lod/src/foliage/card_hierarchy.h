/* A binary hierarchy of cards, so that any number of them can stand for all. One card of each node survives: it moves
 * to the node's centroid and takes its whole area and its mean colour (after Cook et al. 2007). */
#ifndef LOD_FOLIAGE_CARD_HIERARCHY_H
#define LOD_FOLIAGE_CARD_HIERARCHY_H

#include "mesh/components.h"

typedef struct lod_card_hierarchy {
    const lod_mesh *mesh;
    lod_components cards;
    struct lod_card_node *nodes; /* A binary tree in which parents come first. */
    uint32_t *leaves;            /* For each card. */
    uint32_t fewest;             /* Cards of different materials never join. */
} lod_card_hierarchy;

/* Each component of the mesh is a card with some area. The hierarchy lives in the pool. */
lod_status lod_card_hierarchy_create(lod_pool *pool, const lod_mesh *mesh, lod_card_hierarchy *tree);

/* The mesh of counts[0] cards, ready to draw. Where `targets` is given, it receives an array, for the caller to
 * release, of each vertex's place among counts[1] cards. Those that go by then shrink to a point. */
lod_status lod_card_hierarchy_mesh(const lod_card_hierarchy *tree, const lod_allocator *allocator,
                                   const uint32_t counts[2], lod_mesh *mesh, lod_vertex **targets);

#endif

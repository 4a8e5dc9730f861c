/* Edges waiting to collapse, cheapest first: a heap with four children to a node. */
#ifndef LOD_QEM_EDGE_HEAP_H
#define LOD_QEM_EDGE_HEAP_H

#include <lod/lod.h>

typedef struct lod_candidate {
    float cost;
    uint32_t ends[2];
    uint32_t stamp : 30;    /* The number of collapses done when it was costed. */
    uint32_t placement : 2; /* The simplifier's. */
} lod_candidate;

/* A LOD_LIST in heap order. Start with the allocator set and the rest zero, and release its items. */
typedef struct lod_edge_heap {
    const lod_allocator *allocator;
    lod_candidate *items;
    size_t count, capacity;
    bool failed; /* A push found no memory and was lost. */
} lod_edge_heap;

void lod_edge_heap_push(lod_edge_heap *heap, lod_candidate candidate);
/* The heap must not be empty. */
lod_candidate lod_edge_heap_pop(lod_edge_heap *heap);
/* Drops the candidates that `keep` refuses. */
void lod_edge_heap_filter(lod_edge_heap *heap, bool (*keep)(const void *context, const lod_candidate *),
                          const void *context);

#endif

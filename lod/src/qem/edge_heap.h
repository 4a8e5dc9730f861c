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

/* Start with the allocator set and the rest zero. */
typedef struct lod_queue {
    const lod_allocator *allocator;
    lod_candidate *items;
    size_t count, capacity;
    bool failed; /* A push found no memory and was lost. */
} lod_queue;

void lod_queue_push(lod_queue *queue, lod_candidate candidate);
/* The queue must not be empty. */
lod_candidate lod_queue_pop(lod_queue *queue);
/* Drops the candidates that `keep` refuses. */
void lod_queue_filter(lod_queue *queue, bool (*keep)(const void *context, const lod_candidate *), const void *context);
void lod_queue_destroy(lod_queue *queue);

#endif

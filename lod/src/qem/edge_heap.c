#include "qem/edge_heap.h"

#include "core/list.h"

enum {
    CHILDREN = 4
};

void lod_edge_heap_push(lod_edge_heap *heap, lod_candidate candidate) {
    if (!LOD_LIST_RESERVE(heap->allocator, heap, heap->count + 1)) {
        heap->failed = true;
        return;
    }
    size_t hole = heap->count++;
    while (hole > 0 && candidate.cost < heap->items[(hole - 1) / CHILDREN].cost) {
        heap->items[hole] = heap->items[(hole - 1) / CHILDREN];
        hole = (hole - 1) / CHILDREN;
    }
    heap->items[hole] = candidate;
}

lod_candidate lod_edge_heap_pop(lod_edge_heap *heap) {
    assert(heap->count > 0);
    lod_candidate *items = heap->items, cheapest = items[0], last = items[--heap->count];
    size_t hole = 0;
    for (size_t first = 1; first < heap->count; first = CHILDREN * hole + 1) {
        size_t best = first;
        for (size_t child = first + 1; child < first + CHILDREN && child < heap->count; child++)
            best = items[child].cost < items[best].cost ? child : best;
        if (last.cost <= items[best].cost)
            break;
        items[hole] = items[best];
        hole = best;
    }
    items[hole] = last;
    return cheapest;
}

void lod_edge_heap_filter(lod_edge_heap *heap, bool (*keep)(const void *context, const lod_candidate *),
                          const void *context) {
    size_t count = heap->count;
    heap->count = 0;
    for (size_t i = 0; i < count; i++)
        if (keep(context, &heap->items[i]))
            lod_edge_heap_push(heap, heap->items[i]);
}

#include "qem/edge_heap.h"

#include <string.h>

#include "core/memory.h"

enum {
    CHILDREN = 4
};

static bool grow(lod_queue *queue) {
    size_t capacity = queue->capacity ? 2 * queue->capacity : 256;
    lod_candidate *items = lod_allocate(queue->allocator, capacity, sizeof *items);
    if (!items)
        return false;
    if (queue->count)
        memcpy(items, queue->items, queue->count * sizeof *items);
    lod_release(queue->allocator, queue->items);
    queue->items = items;
    queue->capacity = capacity;
    return true;
}

void lod_queue_push(lod_queue *queue, lod_candidate candidate) {
    if (queue->count == queue->capacity && !grow(queue)) {
        queue->failed = true;
        return;
    }
    size_t hole = queue->count++;
    while (hole > 0 && candidate.cost < queue->items[(hole - 1) / CHILDREN].cost) {
        queue->items[hole] = queue->items[(hole - 1) / CHILDREN];
        hole = (hole - 1) / CHILDREN;
    }
    queue->items[hole] = candidate;
}

lod_candidate lod_queue_pop(lod_queue *queue) {
    lod_candidate *items = queue->items, cheapest = items[0], last = items[--queue->count];
    size_t hole = 0;
    for (size_t first = 1; first < queue->count; first = CHILDREN * hole + 1) {
        size_t best = first;
        for (size_t child = first + 1; child < first + CHILDREN && child < queue->count; child++)
            best = items[child].cost < items[best].cost ? child : best;
        if (last.cost <= items[best].cost)
            break;
        items[hole] = items[best];
        hole = best;
    }
    items[hole] = last;
    return cheapest;
}

void lod_queue_filter(lod_queue *queue, bool (*keep)(const void *context, const lod_candidate *), const void *context) {
    size_t count = queue->count;
    queue->count = 0;
    for (size_t i = 0; i < count; i++)
        if (keep(context, &queue->items[i]))
            lod_queue_push(queue, queue->items[i]);
}

void lod_queue_destroy(lod_queue *queue) {
    lod_release(queue->allocator, queue->items);
    *queue = (lod_queue){0};
}

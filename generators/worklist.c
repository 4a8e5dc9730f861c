#include "worklist.h"

#include <string.h>

#define MAX_ITEMS (1u << 30) /* Three times this still numbers a triangle's edges. */

void *workspace_grow(workspace *w, void *items, size_t item_size, uint32_t *capacity, uint64_t wanted) {
    uint64_t room = *capacity ? 2 * (uint64_t)*capacity : 256;
    room = room < wanted ? wanted : room;
    void *moved = w->failed || room > MAX_ITEMS ? NULL : lod_allocate(&w->allocator, room, item_size);
    w->failed = !moved;
    if (!moved)
        return items;
    if (items)
        memcpy(moved, items, *capacity * item_size);
    lod_release(&w->allocator, items);
    *capacity = (uint32_t)room;
    return moved;
}

void triangle_queue_push(workspace *w, triangle_queue *q, queued item) {
    if (!ARRAY_RESERVE(w, *q, 1))
        return;
    uint32_t at = q->count++;
    for (; at > 0 && q->at[(at - 1) / 2].priority < item.priority; at = (at - 1) / 2)
        q->at[at] = q->at[(at - 1) / 2];
    q->at[at] = item;
}

queued triangle_queue_pop(triangle_queue *q) {
    queued first = q->at[0], last = q->at[--q->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < q->count; at = child, child = 2 * at + 1) {
        child += child + 1 < q->count && q->at[child + 1].priority > q->at[child].priority;
        if (q->at[child].priority <= last.priority)
            break;
        q->at[at] = q->at[child];
    }
    q->at[at] = last;
    return first;
}

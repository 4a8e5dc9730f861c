#include "worklist.h"

void triangle_queue_push(workspace *w, triangle_queue *q, queue_entry item) {
    if (!WORKSPACE_RESERVE(w, *q, 1))
        return;
    size_t at = q->count++;
    for (; at > 0 && q->items[(at - 1) / 2].priority < item.priority; at = (at - 1) / 2)
        q->items[at] = q->items[(at - 1) / 2];
    q->items[at] = item;
}

queue_entry triangle_queue_pop(triangle_queue *q) {
    assert(q->count > 0);
    queue_entry first = q->items[0], last = q->items[--q->count];
    size_t at = 0;
    for (size_t child = 1; child < q->count; at = child, child = 2 * at + 1) {
        child += child + 1 < q->count && q->items[child + 1].priority > q->items[child].priority;
        if (q->items[child].priority <= last.priority)
            break;
        q->items[at] = q->items[child];
    }
    q->items[at] = last;
    return first;
}

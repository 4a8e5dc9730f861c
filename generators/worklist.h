/* Lists that remember a failed allocation, and a priority queue of triangles. All zero is empty. */
#ifndef GENERATORS_WORKLIST_H
#define GENERATORS_WORKLIST_H

#include "core/list.h"

/* Once an allocation has failed, all later ones do, so that a job need check only where it would use the memory. */
typedef struct workspace {
    lod_allocator allocator;
    bool failed;
} workspace;

#define WORKSPACE_MAX_ITEMS (1u << 29) /* A triangle's edges, numbered 4t + k, must fit in 32 bits. */

/* Whether a LOD_LIST has room for `more` items. */
#define WORKSPACE_RESERVE(w, list, more)                                                                               \
    ((list).count + (more) <= (list).capacity ||                                                                       \
     !((w)->failed = (w)->failed || (list).count + (more) > WORKSPACE_MAX_ITEMS ||                                     \
                     !LOD_LIST_RESERVE(&(w)->allocator, &(list), (list).count + (more))))

#define WORKSPACE_ADD(w, list, item)                                                                                   \
    (WORKSPACE_RESERVE(w, list, 1) ? (void)((list).items[(list).count++] = (item)) : (void)0)

typedef LOD_LIST(uint32_t) index_list;

typedef struct queue_entry {
    float priority;
    uint32_t triangle, version;
    uint16_t column, row; /* Of the sample that is farthest from the triangle. */
} queue_entry;

/* A binary heap: the first has the highest priority. */
typedef LOD_LIST(queue_entry) triangle_queue;

void triangle_queue_push(workspace *w, triangle_queue *q, queue_entry item);
queue_entry triangle_queue_pop(triangle_queue *q);

#endif

/* Arrays that grow, and a priority queue of triangles. All zero is empty. */
#ifndef GENERATORS_WORKLIST_H
#define GENERATORS_WORKLIST_H

#include <lod/lod.h>

/* Once an allocation has failed, all later ones do, so that a job need check only where it would use the memory. */
typedef struct workspace {
    lod_allocator allocator;
    bool failed;
} workspace;

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        uint32_t count, capacity;                                                                                      \
    }

/* Returns the items, moved to room for `wanted` or more if that could be had. */
void *workspace_grow(workspace *w, void *items, size_t item_size, uint32_t *capacity, uint64_t wanted);

/* Whether there is room for `more` items. */
#define ARRAY_RESERVE(w, array, more)                                                                                  \
    ((uint64_t)(array).count + (more) <= (array).capacity ||                                                           \
     ((array).at =                                                                                                     \
          workspace_grow(w, (array).at, sizeof *(array).at, &(array).capacity, (uint64_t)(array).count + (more)),      \
      !(w)->failed))

#define ARRAY_PUSH(w, array, item) (ARRAY_RESERVE(w, array, 1) ? (void)((array).at[(array).count++] = (item)) : (void)0)

typedef ARRAY(uint32_t) index_array;

typedef struct queued {
    float priority;
    uint32_t triangle, version;
    uint16_t column, row; /* Of the sample that is farthest from the triangle. */
} queued;

/* A binary heap: the first has the highest priority. */
typedef ARRAY(queued) triangle_queue;

void triangle_queue_push(workspace *w, triangle_queue *q, queued item);
queued triangle_queue_pop(triangle_queue *q);

#endif

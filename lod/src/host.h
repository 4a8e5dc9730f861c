/* The library's use of what the caller lends: memory, threads, the error message and the CPU clock. */
#ifndef LOD_HOST_H
#define LOD_HOST_H

#include <lod/lod.h>

#ifdef __GNUC__
#define LOD_PREFETCH(address) __builtin_prefetch(address)
#else
#define LOD_PREFETCH(address) ((void)(address))
#endif

/* Blocks that are freed together. Take them all, then check `failed` once. */
typedef struct lod_pool {
    lod_allocator allocator;
    union lod_pool_block *blocks;
    bool failed;
} lod_pool;

lod_pool lod_pool_create(const lod_allocator *allocator);
void *lod_pool_take(lod_pool *pool, size_t count, size_t size);
/* The pool may itself live in one of its blocks. */
void lod_pool_destroy(lod_pool *pool);

/* An array that grows. Start with all zeros, and release its items. Room that is new is zeroed. */
#define LOD_LIST(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    } // NOLINT(bugprone-macro-parentheses)

/* Whether there is now room for so many items in all. */
#define LOD_LIST_RESERVE(allocator, list, needed)                                                                      \
    (((list)->items && (needed) <= (list)->capacity) ||                                                                \
     ((list)->items = lod_grow(allocator, (list)->items, &(list)->capacity, needed, sizeof *(list)->items),            \
      (list)->items && (needed) <= (list)->capacity))

/* Without memory, it returns the items as they were and leaves the capacity. */
void *lod_grow(const lod_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t size);

void lod_parallel_for(const lod_parallel *parallel, uint32_t count, lod_task *task, void *context);

/* Returns `status`, having described it in `error` unless it is LOD_OK. */
lod_status lod_describe(lod_error *error, lod_status status);
/* Returns LOD_INVALID, with "subject: reason" as the message. */
lod_status lod_refuse(lod_error *error, const char *subject, const char *reason);

#endif

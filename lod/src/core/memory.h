/* The library's use of the caller's allocator, threads and error message. */
#ifndef LOD_CORE_MEMORY_H
#define LOD_CORE_MEMORY_H

#include <assert.h>

#include <lod/lod.h>

/* In place of an index: none. */
#define LOD_NONE UINT32_MAX

#ifdef __GNUC__
#define LOD_PREFETCH(address) __builtin_prefetch(address)
#else
#define LOD_PREFETCH(address) ((void)(address))
#endif

/* Compiles a static function, with all that it calls, for AVX2 too, and lets the loader choose. No operation is fused
 * or reordered, so the results are the same. Sanitizers are not ready when the loader asks. */
#if defined(__GLIBC__) && defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) &&                           \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define LOD_VECTORISED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define LOD_VECTORISED
#endif

/* Blocks that are freed together. Take them all, then check `failed` once. */
typedef struct lod_pool {
    lod_allocator allocator;
    union lod_pool_block *blocks;
    bool failed;
} lod_pool;

lod_pool lod_pool_create(const lod_allocator *allocator);
void *lod_pool_take(lod_pool *pool, size_t count, size_t size); /* Zeroed; NULL once any has failed. */
/* Gives the blocks of `from` to another pool with the same allocator. */
void lod_pool_merge(lod_pool *pool, lod_pool *from);
/* The pool may itself live in one of its blocks. */
void lod_pool_destroy(lod_pool *pool);
/* Destroys the pool, and returns `status`, or LOD_NO_MEMORY if any of its allocations failed. */
lod_status lod_pool_finish(lod_pool *pool, lod_status status);

/* Moves `items` to room for `needed` and half as many again, by realloc if the allocator is the default. Without
 * memory, it returns them as they were and leaves *capacity. */
void *lod_grow(const lod_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t size);

void lod_parallel_for(const lod_parallel *parallel, uint32_t count, lod_task *task, void *context);

/* Returns `status`, having described it in `error` unless it is LOD_OK. */
lod_status lod_set_error(lod_error *error, lod_status status);
/* Returns LOD_INVALID, with "subject: reason" as the message. */
lod_status lod_refuse(lod_error *error, const char *subject, const char *reason);

#endif

#include "core/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef union lod_pool_block {
    union lod_pool_block *next;
    max_align_t alignment;
} lod_pool_block;

void *lod_allocate(const lod_allocator *allocator, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        return NULL;
    size_t bytes = count * size > 0 ? count * size : 1;
    if (!allocator || !allocator->allocate)
        return calloc(1, bytes);
    void *memory = allocator->allocate(allocator->user, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void lod_release(const lod_allocator *allocator, void *memory) {
    if (!allocator || !allocator->allocate)
        free(memory);
    else if (memory)
        allocator->release(allocator->user, memory);
}

lod_pool lod_pool_create(const lod_allocator *allocator) {
    return allocator ? (lod_pool){.allocator = *allocator} : (lod_pool){0};
}

void *lod_pool_take(lod_pool *pool, size_t count, size_t size) {
    lod_pool_block *block = NULL;
    if (!pool->failed && (!size || count <= (SIZE_MAX - sizeof *block) / size))
        block = lod_allocate(&pool->allocator, 1, sizeof *block + count * size);
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block + 1;
}

void lod_pool_merge(lod_pool *pool, lod_pool *from) {
    while (from->blocks) {
        lod_pool_block *block = from->blocks;
        from->blocks = block->next;
        block->next = pool->blocks;
        pool->blocks = block;
    }
}

void lod_pool_destroy(lod_pool *pool) {
    lod_pool copy = *pool;
    pool->blocks = NULL;
    while (copy.blocks) {
        lod_pool_block *block = copy.blocks;
        copy.blocks = block->next;
        lod_release(&copy.allocator, block);
    }
}

lod_status lod_pool_finish(lod_pool *pool, lod_status status) {
    status = pool->failed ? LOD_NO_MEMORY : status;
    lod_pool_destroy(pool);
    return status;
}

void *lod_grow(const lod_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t size) {
    assert(size > 0 && (!items || needed > *capacity));
    if (needed >= SIZE_MAX / 2 / size)
        return items;
    size_t larger = needed + needed / 2 + 1;
    bool custom = allocator && allocator->allocate;
    void *grown = custom ? allocator->allocate(allocator->user, larger * size) : realloc(items, larger * size);
    if (!grown)
        return items;
    if (custom && items) {
        memcpy(grown, items, *capacity * size);
        allocator->release(allocator->user, items);
    }
    *capacity = larger;
    return grown;
}

void lod_parallel_for(const lod_parallel *parallel, uint32_t count, lod_task *task, void *context) {
    if (parallel->run) {
        parallel->run(parallel->user, count, task, context);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        task(context, i);
}

lod_status lod_set_error(lod_error *error, lod_status status) {
    if (error && status != LOD_OK)
        snprintf(error->message, sizeof error->message, "%s",
                 status == LOD_NO_MEMORY ? "out of memory" : "a generator or the geometry sink refused");
    return status;
}

lod_status lod_refuse(lod_error *error, const char *subject, const char *reason) {
    if (error)
        snprintf(error->message, sizeof error->message, "%s: %s", subject, reason);
    return LOD_INVALID;
}

double lod_cpu_ms(void) {
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

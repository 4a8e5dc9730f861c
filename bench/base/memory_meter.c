#include "base/memory_meter.h"

#include <stdlib.h>

#include <meshoptimizer.h>

#include "base/problem.h"

typedef union header {
    struct {
        size_t bytes;
        meter *charged;
    };
    max_align_t alignment;
} header;

void meter_add(meter *m, int64_t bytes) {
    int64_t now = atomic_fetch_add(&m->bytes, bytes) + bytes, peak = atomic_load(&m->peak);
    while (now > peak && !atomic_compare_exchange_weak(&m->peak, &peak, now)) {
    }
}

int64_t meter_take_peak(meter *m) {
    return atomic_exchange(&m->peak, atomic_load(&m->bytes));
}

static void *allocate(void *user, size_t bytes) {
    header *block = bytes < SIZE_MAX / 2 ? malloc(sizeof *block + bytes) : NULL;
    if (!block)
        return NULL;
    block->bytes = bytes;
    block->charged = user;
    if (user)
        meter_add(user, (int64_t)bytes);
    return block + 1;
}

static void release(void *user, void *memory) {
    (void)user;
    header *block = (header *)memory - 1;
    if (block->charged)
        meter_add(block->charged, -(int64_t)block->bytes);
    free(block);
}

lod_allocator meter_allocator(meter *m) {
    return (lod_allocator){allocate, release, m};
}

/* The program's one mutable global, and each thread has its own. meshoptimizer's hook is process-wide and passes no
 * context, and without the hook only `collapse` would be charged for its builder's scratch. */
static _Thread_local meter *meshoptimizer_meter; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void *allocate_for_meshoptimizer(size_t bytes) {
    void *memory = allocate(meshoptimizer_meter, bytes);
    if (!memory) { /* It does not check for NULL. */
        inform("lodbench: out of memory");
        _Exit(STATUS_MACHINE);
    }
    return memory;
}

static void release_for_meshoptimizer(void *memory) {
    if (memory)
        release(NULL, memory);
}

void meter_hook_meshoptimizer(void) {
    meshopt_setAllocator(allocate_for_meshoptimizer, release_for_meshoptimizer);
}

void meter_charge_meshoptimizer(meter *m) {
    meshoptimizer_meter = m;
}

meter *meter_of_meshoptimizer(void) {
    return meshoptimizer_meter;
}

/* Counts the bytes that one method holds, on the CPU and the GPU, from any thread. */
#ifndef BASE_MEMORY_METER_H
#define BASE_MEMORY_METER_H

#include <stdatomic.h>

#include <lod/lod.h>

typedef struct meter {
    _Atomic int64_t bytes, peak;
} meter;

/* Negative when memory is freed. */
void meter_add(meter *m, int64_t bytes);

/* Returns the peak so far, and starts a new one from the bytes now held. */
int64_t meter_take_peak(meter *m);

lod_allocator meter_allocator(meter *m);

/* Once, before any thread has called meshoptimizer. */
void meter_hook_meshoptimizer(void);

/* From now on, the scratch memory that meshoptimizer takes on this thread is charged to this meter, or to none. */
void meter_charge_meshoptimizer(meter *m);
meter *meter_of_meshoptimizer(void);

#endif

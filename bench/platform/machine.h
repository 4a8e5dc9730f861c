/* The machine that a run is on: its description, its threads and its heap. */
#ifndef PLATFORM_MACHINE_H
#define PLATFORM_MACHINE_H

#include <lod/lod.h>

typedef struct machine_facts {
    char cpu[256], os[256];
    uint32_t cores;
} machine_facts;

machine_facts machine_describe(void);

/* Runs tasks on every core. No thread outlives a call, so none can disturb a timed frame. */
lod_parallel machine_parallel(void);

/* CPU time since start-up, in seconds summed over the cores. All zeros where the system does not say. */
typedef struct cpu_times {
    double total;
    double others; /* Taken by other processes, or by the host of a virtual machine. */
} cpu_times;

cpu_times machine_cpu_times(void);

/* Stops glibc from handing memory back to the kernel between frames. A software renderer allocates for every draw, and
 * with the default settings the heap's layout can decide which method wins. */
void machine_tune_heap(void);

#endif

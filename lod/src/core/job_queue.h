/* A few meshes that are being made on the caller's worker. They are finished first in, first out. */
#ifndef LOD_CORE_JOB_QUEUE_H
#define LOD_CORE_JOB_QUEUE_H

#include "core/memory.h"

/* Enough to keep the worker busy between frames, and few enough that the nearest need is never far back in the
 * queue. */
#define LOD_MAX_JOBS 4u

typedef struct lod_job {
    lod_status (*make)(const void *source, uint32_t key, const lod_allocator *allocator, lod_mesh *mesh);
    const void *source;
    uint32_t key, slot; /* The second is only handed back. */
    const lod_allocator *allocator;
    uint64_t ticket;
    lod_mesh mesh; /* This and the next are the worker's until it is done. */
    lod_status status;
} lod_job;

/* Start with the worker set and the rest zero. It must stay in place, and be emptied before it goes. */
typedef struct lod_job_queue {
    lod_worker worker;
    lod_job ring[LOD_MAX_JOBS];
    uint32_t first, count;
} lod_job_queue;

/* Starts a job on the worker. There must be room. False if the worker refuses. */
bool lod_job_queue_push(lod_job_queue *jobs, lod_job job);

/* Takes the oldest, whose mesh the caller destroys, if there is one and it is done or `wait` is set. */
bool lod_job_queue_pop(lod_job_queue *jobs, bool wait, lod_job *done);

#endif

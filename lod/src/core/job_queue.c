#include "core/job_queue.h"

static void fill(void *context, uint32_t index) {
    (void)index;
    lod_job *job = context;
    job->status = job->make(job->source, job->key, job->allocator, &job->mesh);
}

bool lod_job_queue_push(lod_job_queue *jobs, lod_job job) {
    assert(jobs->count < LOD_MAX_JOBS);
    lod_job *placed = &jobs->ring[(jobs->first + jobs->count) % LOD_MAX_JOBS];
    *placed = job;
    placed->ticket = jobs->worker.start(jobs->worker.user, fill, placed);
    jobs->count += placed->ticket != 0;
    return placed->ticket != 0;
}

bool lod_job_queue_pop(lod_job_queue *jobs, bool wait, lod_job *done) {
    const lod_job *oldest = &jobs->ring[jobs->first];
    if (!jobs->count || !jobs->worker.is_done(jobs->worker.user, oldest->ticket, wait))
        return false;
    *done = *oldest;
    jobs->first = (jobs->first + 1) % LOD_MAX_JOBS;
    jobs->count--;
    return true;
}

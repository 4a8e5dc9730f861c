/* One background thread with a queue. It has the same priority as the thread that draws, as a game's loader has. */
#ifndef PLATFORM_WORKER_H
#define PLATFORM_WORKER_H

#include <pthread.h>

#include "base/memory_meter.h"

#define WORKER_QUEUE 512u

/* It must stay in place. */
typedef struct worker {
    meter *meter; /* For meshoptimizer's scratch. */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool created, running, stopping;
    uint64_t queued, done; /* Tasks so far. A ticket is a task's number, from 1. */
    struct {
        lod_task *task;
        void *context;
    } queue[WORKER_QUEUE];
} worker;

/* The thread starts with the first task. All zeros may be drained and destroyed too. */
void worker_create(meter *m, worker *w);

/* Finishes what is queued first. */
void worker_destroy(worker *w);

/* As a lod_worker's two functions. Any thread may call them. */
uint64_t worker_start(worker *w, lod_task *task, void *context);
bool worker_is_done(worker *w, uint64_t ticket, bool wait);
lod_worker worker_lend(worker *w);

/* Returns once the thread is idle. */
void worker_drain(worker *w);

#endif

#include "platform/worker.h"

static void *work(void *argument) {
    worker *w = argument;
    meter_charge_meshoptimizer(w->meter);
    pthread_mutex_lock(&w->lock);
    while (w->done < w->queued || !w->stopping) {
        if (w->done == w->queued) {
            pthread_cond_wait(&w->changed, &w->lock);
            continue;
        }
        size_t next = w->done % WORKER_QUEUE;
        pthread_mutex_unlock(&w->lock);
        w->queue[next].task(w->queue[next].context, 0);
        pthread_mutex_lock(&w->lock);
        w->done++;
        pthread_cond_broadcast(&w->changed);
    }
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

void worker_create(meter *m, worker *w) {
    *w = (worker){.created = true, .meter = m, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

void worker_destroy(worker *w) {
    if (!w->running)
        return;
    pthread_mutex_lock(&w->lock);
    w->stopping = true;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
    pthread_join(w->thread, NULL);
    pthread_cond_destroy(&w->changed);
    pthread_mutex_destroy(&w->lock);
    w->running = false;
}

uint64_t worker_start(worker *w, lod_task *task, void *context) {
    pthread_mutex_lock(&w->lock);
    w->running = w->running || pthread_create(&w->thread, NULL, work, w) == 0;
    uint64_t ticket = 0;
    if (w->running && w->queued - w->done < WORKER_QUEUE) {
        w->queue[w->queued % WORKER_QUEUE].task = task;
        w->queue[w->queued % WORKER_QUEUE].context = context;
        ticket = ++w->queued;
        pthread_cond_broadcast(&w->changed);
    }
    pthread_mutex_unlock(&w->lock);
    return ticket;
}

bool worker_is_done(worker *w, uint64_t ticket, bool wait) {
    pthread_mutex_lock(&w->lock);
    while (wait && w->done < ticket)
        pthread_cond_wait(&w->changed, &w->lock);
    bool done = w->done >= ticket;
    pthread_mutex_unlock(&w->lock);
    return done;
}

static uint64_t start(void *user, lod_task *task, void *context) {
    return worker_start(user, task, context);
}

static bool is_done(void *user, uint64_t ticket, bool wait) {
    return worker_is_done(user, ticket, wait);
}

lod_worker worker_lend(worker *w) {
    return (lod_worker){start, is_done, w};
}

void worker_drain(worker *w) {
    if (!w->created)
        return;
    pthread_mutex_lock(&w->lock);
    while (w->done < w->queued)
        pthread_cond_wait(&w->changed, &w->lock);
    pthread_mutex_unlock(&w->lock);
}

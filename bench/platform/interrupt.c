#include "platform/interrupt.h"

#include <signal.h>
#include <stdlib.h>

#include "platform/clock.h"

/* timeout(1) and some terminals deliver one interruption twice, and that must not cost the measurements. */
#define REPEAT_SECONDS 2.0

static sigset_t watched_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* As it is under nohup. */
        sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGUSR2); /* From interrupt_stop. */
    return set;
}

static void *watch(void *argument) {
    interrupt *i = argument;
    sigset_t set = watched_signals();
    int64_t first_ns = 0;
    for (int number = 0; sigwait(&set, &number) == 0 && number != SIGUSR2;) {
        if (!i->deferred || (first_ns && clock_seconds_since(first_ns) > REPEAT_SECONDS))
            _Exit(STATUS_SIGNAL + number);
        if (!first_ns) {
            first_ns = clock_ns();
            i->signal = number;
        }
    }
    return NULL;
}

void interrupt_start(interrupt *i) {
    *i = (interrupt){0};
    signal(SIGXFSZ, SIG_IGN); /* A file size limit then fails the write, as a full disk does. */
    signal(SIGPIPE, SIG_IGN); /* A reader that leaves early, as head does, must not cost the result. */
    sigset_t set = watched_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    i->started = pthread_create(&i->thread, NULL, watch, i) == 0;
    if (!i->started)
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void interrupt_stop(interrupt *i) {
    if (i->started && pthread_kill(i->thread, SIGUSR2) == 0)
        pthread_join(i->thread, NULL);
    i->started = false;
}

void interrupt_defer(interrupt *i) {
    i->deferred = true;
}

void interrupt_request(interrupt *i) {
    i->signal = SIGINT;
}

bool interrupt_check(const interrupt *i, problem *p) {
    return !i->signal || FAIL(p, STATUS_SIGNAL + i->signal, "interrupted");
}

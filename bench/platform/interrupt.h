/* Ctrl-C, SIGTERM and SIGHUP. A thread waits for them, so no handler runs inside a frame or a write. */
#ifndef PLATFORM_INTERRUPT_H
#define PLATFORM_INTERRUPT_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/problem.h"

typedef struct interrupt {
    pthread_t thread;
    bool started;
    _Atomic bool deferred;
    _Atomic int signal;
} interrupt;

/* Call it before any other thread starts. A signal then ends the program at once, with status 128 + its number. */
void interrupt_start(interrupt *i);
void interrupt_stop(interrupt *i);

/* From now on a signal is only noted, for the program to finish tidily. Another, two seconds later, still ends it. */
void interrupt_defer(interrupt *i);

/* As if the user had pressed Ctrl-C after interrupt_defer. */
void interrupt_request(interrupt *i);

/* False once a signal has been noted. */
bool interrupt_check(const interrupt *i, problem *p);

#endif

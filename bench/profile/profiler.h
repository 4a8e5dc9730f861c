/* Makes a machine's profile: fits its costs, and tests them on scenes. */
#ifndef PROFILE_PROFILER_H
#define PROFILE_PROFILER_H

#include "platform/interrupt.h"
#include "predict/profile.h"

typedef struct profiler_def {
    const char *gpu;
    bool requires_hardware;
    double seconds; /* For the fit. The tests take a part of that again, and the time to build their scenes. */
    const interrupt *stop;
} profiler_def;

/* Destroy the profile even if this fails. */
bool profiler_run(const profiler_def *def, profile *out, problem *p);

#endif

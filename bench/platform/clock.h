#ifndef PLATFORM_CLOCK_H
#define PLATFORM_CLOCK_H

#include "base/text.h"

/* Nanoseconds from an arbitrary start. It never jumps. */
int64_t clock_ns(void);

/* The present time, in a format of strftime's: local, or UTC. */
short_text clock_date(const char *format, bool local);

static inline double clock_seconds_since(int64_t start_ns) {
    return (double)(clock_ns() - start_ns) / 1e9;
}

#endif

#include "platform/clock.h"

#include <time.h>

int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

short_text clock_date(const char *format, bool local) {
    short_text date = {0};
    time_t now = time(NULL);
    strftime(date.text, sizeof date.text, format, (local ? localtime_r : gmtime_r)(&now, &(struct tm){0}));
    return date;
}

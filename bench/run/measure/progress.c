#include "run/measure/progress.h"

#include <stdio.h>

#include "base/text.h"
#include "platform/clock.h"
#include "platform/process.h"

/* A terminal that redraws competes for the cores that are being measured, so it gets little to do. */
#define TERMINAL_SECONDS 0.5
#define LOG_SECONDS 10.0

progress progress_start(void) {
    int64_t now = clock_ns();
    return (progress){.terminal = process_has_terminal(), .start_ns = now, .shown_ns = now};
}

void progress_update(progress *p, double lap, uint32_t laps) {
    if (clock_seconds_since(p->shown_ns) < (p->terminal ? TERMINAL_SECONDS : LOG_SECONDS) || lap >= laps)
        return;
    p->shown_ns = clock_ns();
    char line[96];
    snprintf(line, sizeof line, "Lap %u of %u: %.0f%% of the run done, about %s left", (uint32_t)lap + 1, laps,
             100 * lap / laps, text_duration(clock_seconds_since(p->start_ns) * (laps - lap) / lap).text);
    fprintf(stderr, p->terminal ? "\r%-72s" : "%s\n", line);
    p->drawn = p->terminal;
}

void progress_clear(progress *p) {
    if (p->drawn)
        fprintf(stderr, "\r%72s\r", "");
    p->drawn = false;
}

/* Progress on standard error: one line that is redrawn on a terminal, and now and then a new line elsewhere. */
#ifndef RUN_MEASURE_PROGRESS_H
#define RUN_MEASURE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    bool terminal, drawn;
    int64_t start_ns, shown_ns;
} progress;

progress progress_start(void);

/* `lap` is how many laps are done, fractions included, of the `laps` expected. */
void progress_update(progress *p, double lap, uint32_t laps);

/* Clears the line, so that something else can be printed. */
void progress_clear(progress *p);

#endif

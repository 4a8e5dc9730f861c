/* Frame rates and percentiles from frame times. docs/method.md defines each. */
#ifndef STATS_FRAME_STATS_H
#define STATS_FRAME_STATS_H

#include <stdbool.h>
#include <stddef.h>

/* Three meanings of "the slowest 1%" (or 0.1%), each in frames per second. */
typedef struct low_rates {
    size_t frames;        /* ceil(n p): how many frames `mean` rests on. */
    double mean;          /* Of those frames' times: the headline low. */
    double percentile;    /* The frame at the (1 - p) percentile. */
    double time_weighted; /* The frame at which the slowest add up to p of the total time. */
} low_rates;

typedef struct frame_stats {
    double avg_fps, min_fps, max_fps;
    low_rates low_1, low_01;
    double mean_ms, p50_ms, p99_ms, p999_ms;
} frame_stats;

void stats_sort(double *values, size_t count);

/* The nearest-rank percentile of sorted values, at numerator / denominator. Integers keep the rank exact. */
double stats_percentile(const double *sorted, size_t count, size_t numerator, size_t denominator);

/* Sorts the times, which must be above 0. No frames give all zeros. */
frame_stats stats_summarize(double *ms, size_t count);

/* From `laps` laps of `frames` times each, one after another, sets each frame's median. False without memory. */
bool stats_frame_medians(const double *ms, size_t frames, size_t laps, double *medians);

#endif

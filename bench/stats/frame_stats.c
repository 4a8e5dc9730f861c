#include "stats/frame_stats.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void stats_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
}

double stats_percentile(const double *sorted, size_t count, size_t numerator, size_t denominator) {
    size_t rank = (count * numerator + denominator - 1) / denominator;
    return sorted[rank > 0 ? rank - 1 : 0];
}

static double sum(const double *values, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

/* For the slowest one in `share`. */
static low_rates find_lows(const double *sorted, size_t count, double total, size_t share) {
    low_rates low = {.frames = (count + share - 1) / share};
    low.mean = 1000 * (double)low.frames / sum(sorted + count - low.frames, low.frames);
    low.percentile = 1000 / stats_percentile(sorted, count, share - 1, share);
    size_t frame = count - 1;
    double slowest = sorted[frame];
    while (frame > 0 && slowest * (double)share < total)
        slowest += sorted[--frame];
    low.time_weighted = 1000 / sorted[frame];
    return low;
}

frame_stats stats_summarize(double *ms, size_t count) {
    if (!count)
        return (frame_stats){0};
    stats_sort(ms, count);
    double total = sum(ms, count);
    return (frame_stats){.avg_fps = 1000 * (double)count / total,
                         .min_fps = 1000 / ms[count - 1],
                         .max_fps = 1000 / ms[0],
                         .low_1 = find_lows(ms, count, total, 100),
                         .low_01 = find_lows(ms, count, total, 1000),
                         .mean_ms = total / (double)count,
                         .p50_ms = stats_percentile(ms, count, 1, 2),
                         .p99_ms = stats_percentile(ms, count, 99, 100),
                         .p999_ms = stats_percentile(ms, count, 999, 1000)};
}

bool stats_frame_medians(const double *ms, size_t frames, size_t laps, double *medians) {
    double *times = calloc(laps, sizeof *times);
    if (!times)
        return false;
    for (size_t frame = 0; frame < frames; frame++) {
        for (size_t lap = 0; lap < laps; lap++)
            times[lap] = ms[lap * frames + frame];
        stats_sort(times, laps);
        medians[frame] = (times[(laps - 1) / 2] + times[laps / 2]) / 2;
    }
    free(times);
    return true;
}

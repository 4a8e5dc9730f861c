#include "stats/frame_stats.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    RADIX = 256,
    FEW_VALUES = 48 /* Insertion is faster up to here. */
};

/* An integer in the same order as the doubles. */
static uint64_t sort_key(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static void insertion_sort(double *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

/* American flag sort (McIlroy, Bostic and McIlroy 1993): linear in time and in place, where qsort is neither. Each
 * level settles at least 8 of the keys' 64 bits. */
void stats_sort(double *values, size_t count) {
    if (count <= FEW_VALUES) {
        insertion_sort(values, count);
        return;
    }
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = sort_key(values[i]);
        low = key < low ? key : low;
        high = key > high ? key : high;
    }
    if (low == high)
        return;
    unsigned shift = 0;
    while ((high - low) >> shift >= RADIX)
        shift++;
    size_t next[RADIX], ends[RADIX] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(sort_key(values[i]) - low) >> shift]++;
    for (size_t bucket = 0, start = 0; bucket < RADIX; bucket++) {
        next[bucket] = start;
        start = ends[bucket] += start;
    }
    for (size_t bucket = 0, start = 0; bucket < RADIX; start = ends[bucket++]) {
        /* Each swap settles one value. Sweeping, rather than following a cycle, lets the cache misses overlap. */
        while (next[bucket] < ends[bucket]) {
            for (size_t i = next[bucket]; i < ends[bucket]; i++) {
                double value = values[i];
                size_t place = next[(sort_key(value) - low) >> shift]++;
                values[i] = values[place];
                values[place] = value;
            }
        }
        stats_sort(values + start, ends[bucket] - start);
    }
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

/* Two methods' times for the same frames: their ratio, how sure it is, and the verdict. */
#ifndef STATS_PAIRED_H
#define STATS_PAIRED_H

#include <stdbool.h>
#include <stddef.h>

#define PAIRED_MIN_FRAMES 2u
#define PAIRED_SAME_SHARE 0.02   /* An interval this close to 1 either way is `same`. */
#define PAIRED_LEAST_EFFECT 0.01 /* A smaller difference can come from where memory happens to lie. */

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_UNCLEAR
} verdict;

typedef struct paired_ratio {
    double ratio;     /* The candidate's mean time over the baseline's. */
    double low, high; /* Its 95% interval. */
    bool late;        /* One of the methods left out detail in too many frames, so there is no verdict. */
} paired_ratio;

typedef struct paired_times {
    const double *candidate, *baseline; /* Lap after lap. */
    size_t count;                       /* At least PAIRED_MIN_FRAMES. */
    size_t lap_frames;                  /* An unfinished lap counts only if it is the first. */
    bool by_laps;                       /* They took turns by whole laps, so the machine's drift is not shared. */
} paired_times;

/* The same times always give the same interval. False without memory. */
bool paired_compare(const paired_times *times, paired_ratio *result);

verdict paired_verdict(paired_ratio r);
const char *verdict_name(verdict v);

/* Whether the interval is wholly past the limit on the ratio, or with `strict` even partly. */
bool paired_exceeds(paired_ratio r, double limit, bool strict);

/* Student's t at 97.5%, to within 1%, for 1 or more degrees of freedom. */
double student_t_975(double freedom);

#endif

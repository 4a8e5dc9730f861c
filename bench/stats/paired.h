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

/* Looking at an interval again and again, and stopping when it gives a verdict, would give false ones. So a sequential
 * run looks only after these numbers of laps, each a half or a third more than the last, and at a wider interval: a
 * repeated confidence interval with a constant boundary (Pocock 1977; Jennison and Turnbull 1989). */
#define PAIRED_MAX_SEQUENTIAL_LAPS 256u
bool paired_is_look(size_t laps);
paired_ratio paired_repeated(paired_ratio r);

/* Adds an independent error, given as half its interval in the logarithm. */
paired_ratio paired_widened(paired_ratio r, double margin);

/* Two figures on `count` of a lap's frames, where it is hoped that their means over the whole lap are equal. Returns
 * how far from equal they may be, 19 times in 20, as a logarithm. Both means must be above 0. */
double paired_sample_margin(const double *a, const double *b, size_t count, size_t lap_frames);

verdict paired_verdict(paired_ratio r);
const char *verdict_name(verdict v);

/* Whether the interval is wholly past the limit on the ratio, or with `strict` even partly. */
bool paired_exceeds(paired_ratio r, double limit, bool strict);

/* Student's t at 97.5%, to within 1%, for 1 or more degrees of freedom. */
double student_t_975(double freedom);

#endif

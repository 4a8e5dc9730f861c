/* The route is cut into blocks, and a cell is one block of one lap, with both methods' times. Drawing each block's
 * cells again from its own laps leaves the route's variety out of the interval, and keeps what neighbouring frames
 * share. */
#include "stats/paired.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"

/* As a logarithm. One lap each shows nothing of the drift between laps, which on a shared runner can be a third. */
#define UNSEEN_DRIFT 0.28

#define REPEATED_WIDTH 1.4    /* For 5% in all over the 15 looks, each needs about 0.7%. */
#define LONE_FRAME_MARGIN 0.4 /* One frame shows no spread, and this is a wide one. */

enum {
    BLOCKS = 20,
    RESAMPLES = 1000
};

typedef struct cell {
    double candidate, baseline;
} cell;

/* Groups of cells that stand in for each other: each block's laps, or with one lap all the blocks. */
typedef struct strata {
    cell *cells;
    size_t count, size;
} strata;

double student_t_975(double freedom) {
    static const double exact[] = {12.706, 4.303, 3.182};
    if (freedom < 3) { /* Between whole values, t is close to a power of the degrees. */
        double whole = floor(fmax(freedom, 1)), share = log(fmax(freedom, 1) / whole) / log(1 + 1 / whole);
        return exact[(int)whole - 1] * pow(exact[(int)whole] / exact[(int)whole - 1], share);
    }
    return 1.95996 +
           (2.37227 + (2.8225 + (2.5558 + 1.5895 / freedom) / freedom) / freedom) / freedom; /* Fisher's series. */
}

/* The standard deviation of the ratio's logarithm over the resamples. */
static double bootstrap(const strata *s, double ratio) {
    uint64_t random = 1;
    double squares = 0;
    for (int resample = 0; resample < RESAMPLES; resample++) {
        cell total = {0};
        for (size_t i = 0; i < s->count * s->size; i++) {
            random = hash_word(random, 0);
            const cell *drawn = &s->cells[i - i % s->size + random % s->size];
            total = (cell){total.candidate + drawn->candidate, total.baseline + drawn->baseline};
        }
        squares += pow(log(total.candidate / total.baseline / ratio), 2);
    }
    return sqrt(squares / RESAMPLES);
}

/* Satterthwaite's degrees of freedom: fewer when a few groups hold most of the noise. */
static double freedom(const strata *s, double ratio) {
    double sum = 0, squares = 0, size = (double)s->size;
    for (const cell *group = s->cells; group < s->cells + s->count * s->size; group += s->size) {
        double mean = 0, spread = 0;
        for (size_t i = 0; i < s->size; i++)
            mean += (group[i].candidate - ratio * group[i].baseline) / size;
        for (size_t i = 0; i < s->size; i++)
            spread += pow(group[i].candidate - ratio * group[i].baseline - mean, 2);
        sum += spread;
        squares += spread * spread;
    }
    return (size - 1) * (squares > 0 ? sum * sum / squares : 1);
}

/* The standard error of the ratio's logarithm from whole laps alone. */
static double error_between_laps(const strata *s, double ratio) {
    double squares = 0, laps = (double)s->size;
    for (size_t lap = 0; lap < s->size; lap++) {
        cell total = {0};
        for (const cell *c = s->cells + lap; c < s->cells + s->count * s->size; c += s->size)
            total = (cell){total.candidate + c->candidate, total.baseline + c->baseline};
        squares += pow(log(total.candidate / total.baseline / ratio), 2);
    }
    return sqrt(squares / (laps - 1) / laps);
}

/* Half the interval, as a logarithm. */
static double reach_of(const strata *s, double ratio, bool by_laps) {
    /* Drawing n from n understates a variance by (n - 1) / n, and with few it is itself uncertain. */
    double degrees = (double)(s->size - 1), error = bootstrap(s, ratio) * sqrt((degrees + 1) / degrees);
    if (s->count == 1)
        return error * student_t_975(degrees);
    /* Noise that lasts a whole lap hides from the blocks. If laps differ by more than the blocks explain 19 times in 20
     * (Wilson and Hilferty's chi-square), the laps are all that there is to go by. */
    double between = error_between_laps(s, ratio), spread = 2 / (9 * degrees);
    if (by_laps)
        return fmax(between * student_t_975(degrees), error * student_t_975(freedom(s, ratio)));
    if (between * between > error * error * pow(1 - spread + 1.645 * sqrt(spread), 3))
        return between * student_t_975(degrees);
    return error * student_t_975(freedom(s, ratio));
}

bool paired_compare(const paired_times *times, paired_ratio *result) {
    size_t frames = times->count < times->lap_frames ? times->count : times->lap_frames;
    size_t laps = times->count / frames, blocks = frames < BLOCKS ? frames : BLOCKS;
    strata s = {calloc(blocks * laps, sizeof(cell)), laps > 1 ? blocks : 1, laps > 1 ? laps : blocks};
    if (!s.cells)
        return false;
    cell total = {0};
    for (size_t i = 0; i < laps * frames; i++) {
        cell *into = &s.cells[i % frames * blocks / frames * laps + i / frames];
        *into = (cell){into->candidate + times->candidate[i], into->baseline + times->baseline[i]};
        total = (cell){total.candidate + times->candidate[i], total.baseline + times->baseline[i]};
    }
    double ratio = total.candidate / total.baseline;
    double reach = fmax(reach_of(&s, ratio, times->by_laps), times->by_laps && laps == 1 ? UNSEEN_DRIFT : 0);
    *result = (paired_ratio){ratio, ratio * exp(-reach), ratio * exp(reach), false};
    free(s.cells);
    return true;
}

bool paired_is_look(size_t laps) {
    while (laps > 3 && laps % 2 == 0)
        laps /= 2;
    return laps == 2 || laps == 3;
}

static paired_ratio with_reach(paired_ratio r, double reach) {
    return (paired_ratio){r.ratio, r.ratio * exp(-reach), r.ratio * exp(reach), r.late};
}

paired_ratio paired_repeated(paired_ratio r) {
    return with_reach(r, REPEATED_WIDTH * log(r.high / r.ratio));
}

paired_ratio paired_widened(paired_ratio r, double margin) {
    return margin > 0 ? with_reach(r, hypot(log(r.high / r.ratio), margin)) : r;
}

/* The ratio estimator's standard error, for a sample without replacement, and the difference that is left. */
double paired_sample_margin(const double *a, const double *b, size_t count, size_t lap_frames) {
    double sum_a = 0, sum_b = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        sum_a += a[i];
        sum_b += b[i];
    }
    for (size_t i = 0; i < count; i++)
        squares += pow(a[i] / sum_a - b[i] / sum_b, 2);
    double spread = count > 1        ? student_t_975(n - 1) * sqrt(squares * n / (n - 1))
                    : sum_a == sum_b ? 0
                                     : LONE_FRAME_MARGIN;
    return spread * sqrt(1 - n / (double)lap_frames) + fabs(log(sum_a / sum_b));
}

verdict paired_verdict(paired_ratio r) {
    if (r.late)
        return VERDICT_UNCLEAR;
    if (r.low >= 1 - PAIRED_SAME_SHARE && r.high <= 1 + PAIRED_SAME_SHARE)
        return VERDICT_SAME;
    if (r.high < 1 && r.ratio <= 1 - PAIRED_LEAST_EFFECT)
        return VERDICT_FASTER;
    return r.low > 1 && r.ratio >= 1 + PAIRED_LEAST_EFFECT ? VERDICT_SLOWER : VERDICT_UNCLEAR;
}

const char *verdict_name(verdict v) {
    static const char *const names[] = {"same", "faster", "slower", "unclear"};
    return names[v];
}

bool paired_exceeds(paired_ratio r, double limit, bool strict) {
    return (strict ? r.high : r.low) > limit;
}

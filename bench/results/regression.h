/* A new result held against a stored one.
 *
 * A gate is a JSON object with "name", "passed" and "message". `check` and `compare` both report lists of them. */
#ifndef RESULTS_REGRESSION_H
#define RESULTS_REGRESSION_H

#include "results/result.h"

enum {
    TOLERANCE_TRIANGLES,
    TOLERANCE_SHADOWS,
    TOLERANCE_UPLOADS,
    TOLERANCE_MEMORY,
    TOLERANCE_FLIP,
    TOLERANCE_POP,
    TOLERANCE_COVERAGE,
    TOLERANCE_TIME,
    TOLERANCE_COUNT
};

/* How much worse each figure may get, in percent. Time is not gated while it is negative. */
typedef struct tolerances {
    double percent[TOLERANCE_COUNT];
    bool named[TOLERANCE_COUNT];
} tolerances;

/* "triangles=2,time=10"; a bare number sets all but time. NULL gives the defaults. */
bool tolerances_parse(const char *text, tolerances *t, problem *p);

/* Refuses a baseline that is incomplete, or that lacks a figure which would be gated. */
bool regression_check_baseline(const document *baseline, const tolerances *t, problem *p);

/* Refuses a baseline to which no gate would apply, since it could only pass. */
bool regression_check_gated(const document *baseline, const tolerances *t, problem *p);

/* Whether another meshoptimizer, renderer or driver could explain the failed gates. If so, it says which. */
bool regression_likely_cause(const json_t *baseline, const json_t *current, const json_t *gates, char *sentence,
                             size_t size);

/* Adds a sentence to the list for each difference in the renderer or meshoptimizer, and each method that is not
 * repeatable. */
void regression_note_differences(const json_t *baseline, const json_t *current, json_t *notes);

/* The gates for a result of the baseline's settings, as JSON. NULL without memory. */
json_t *regression_gates(const json_t *baseline, const json_t *current, const tolerances *t);

/* The gate of --max-slowdown, whose limit is negative when it is not given, and --fail-on-unclear. */
json_t *regression_slowdown_gate(const json_t *comparison, double max_slowdown, bool fail_on_unclear);

/* Passes every gate, marking those that had failed. */
void gates_accept(json_t *gates);

/* Fails with status 1, and the first failed gate's message, if any has failed. */
bool gates_check(const json_t *gates, problem *p);

#endif

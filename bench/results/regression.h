/* Gates: a new result held against a stored one, or a verdict against a limit. */
#ifndef RESULTS_REGRESSION_H
#define RESULTS_REGRESSION_H

#include "results/summary.h"

enum {
    TOLERANCE_TRIANGLES,
    TOLERANCE_SHADOWS,
    TOLERANCE_UPLOADS,
    TOLERANCE_MEMORY,
    TOLERANCE_DRAWS, /* The counters are gated only if they are named. */
    TOLERANCE_INSTANCES,
    TOLERANCE_VERTICES,
    TOLERANCE_QUADS,
    TOLERANCE_FRAGMENTS,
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

/* "triangles=2,time=10"; a bare number sets all but time and the counters. NULL gives the defaults. */
bool tolerances_parse(const char *text, tolerances *t, problem *p);

typedef struct gate {
    char name[600], message[1600];
    bool passed;
    const char *method, *figure; /* A label and a tolerance's name. They and the next are only in `check`'s gates. */
    double baseline, current;
} gate;

/* The caller frees the items. */
typedef LIST(gate) gate_list;

/* Refuses a baseline that is incomplete, or that lacks a figure which the tolerances name. `path` is for messages. */
bool regression_check_baseline(const summary *baseline, const char *path, const tolerances *t, problem *p);

/* Refuses a baseline to which no gate would apply, since it could only pass. */
bool regression_check_gated(const summary *baseline, const char *path, const tolerances *t, problem *p);

/* Adds the gates for a result of the baseline's settings. False without memory. */
bool regression_gates(const summary *baseline, const summary *current, const tolerances *t, gate_list *gates);

/* Adds a sentence to the list for each difference in meshoptimizer or the renderer, and each method that is not
 * repeatable. */
void regression_note_differences(const summary *baseline, const summary *current, json_t *notes);

/* Whether such a difference could explain the failed gates. If so, it says which. */
bool regression_likely_cause(const summary *baseline, const summary *current, const gate_list *gates,
                             long_text *sentence);

/* The gate of --max-slowdown, whose limit is negative when it is not given, and --fail-on-unclear. The summary must
 * have a verdict. */
gate regression_slowdown_gate(const summary *s, double max_slowdown, bool fail_on_unclear);

/* Passes every gate, marking those that had failed. */
void gates_accept(gate_list *gates);

/* Fails with status 1, and the first failed gate's message, if any has failed. */
bool gates_check(const gate_list *gates, problem *p);

#endif

/* One run, from its configuration to its saved summary. run, compare, check and sweep all go through here. */
#ifndef RUN_BENCHMARK_H
#define RUN_BENCHMARK_H

#include "platform/interrupt.h"
#include "results/folder.h"
#include "run/session.h"

/* Start with all zeros, and destroy it even after a failure. */
typedef struct run_outcome {
    summary summary; /* It has methods from the moment that there is something to show, even if the run then failed. */
    bool saved;
    char folder[PATH_SIZE];
    json_t *charts;        /* The paths of those that were drawn. */
    problem chart_failure; /* Charts can be drawn later, so their failure is not the run's. */
    gate_list gates;
} run_outcome;

void run_outcome_destroy(run_outcome *outcome);

/* Builds, times, measures the image error, saves the result and draws its charts. */
bool run_benchmark(const run_config *config, interrupt *stop, run_outcome *outcome, problem *p);

/* The same for a contest, with its gate and the files for CI systems. A failed gate is status 1. The limit is in
 * percent, or negative for none. */
typedef struct verdict_gate {
    double max_slowdown;
    bool fail_on_unclear;
} verdict_gate;

bool run_compare(const run_config *config, verdict_gate limits, interrupt *stop, run_outcome *outcome, problem *p);

/* The steps, for a session that has been read. The first does all that can be refused quickly: it claims the folder,
 * and opens the session. Release the folder even if it fails. */
bool benchmark_prepare(session *s, result_folder *folder, problem *p);
bool benchmark_measure(session *s, const result_folder *folder, interrupt *stop, run_outcome *outcome, problem *p);
void benchmark_draw_charts(run_outcome *outcome);

/* The settings of an open session, as a result stores them. False without memory. */
bool benchmark_settings(const session *s, run_settings *settings, schema_memory *memory);

machine_summary benchmark_machine(const context *gl, schema_memory *memory);

#endif

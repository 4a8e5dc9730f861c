/* Many runs: every model with every one of a list of settings. Runs of one scene and model share their meshes. */
#ifndef RUN_SWEEP_H
#define RUN_SWEEP_H

#include "results/series/conclusions.h"
#include "run/benchmark.h"

#define SWEEP_MAX_JOBS 100000u

typedef struct sweep_config {
    run_config run;               /* Its `out` holds a folder for each run, and its model may be a folder of them. */
    const run_settings *settings; /* In place of its own. Those with one scene must follow each other. */
    size_t settings_count;
    uint32_t shard, shard_count; /* Only every so manyth job is run, from this one, counted from 0. */
    const char *resume_command;  /* For messages. */
} sweep_config;

typedef struct skipped_model {
    char model[PATH_SIZE];
    problem reason;
} skipped_model;

/* Start with all zeros, and destroy it even after a failure. */
typedef struct sweep_outcome {
    size_t job_count; /* Of all shards. */
    bool of_folder;   /* Of models. */
    bool started;     /* Nothing was refused beforehand, so the rest has something to show. */
    saved_results results;
    LIST(skipped_model) skipped;
    conclusions found;
    json_t *charts; /* Paths. */
} sweep_outcome;

/* Checks and counts the jobs, and runs none. */
bool sweep_plan(const sweep_config *config, sweep_outcome *outcome, problem *p);

/* Runs the jobs that the folder has no finished result of. */
bool run_sweep(const sweep_config *config, interrupt *stop, sweep_outcome *outcome, problem *p);
void sweep_outcome_destroy(sweep_outcome *outcome);

#endif

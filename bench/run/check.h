/* Runs a baseline's settings again, and holds the new figures against its own. */
#ifndef RUN_CHECK_H
#define RUN_CHECK_H

#include "run/benchmark.h"

typedef struct check_config {
    const char *baseline; /* A result's folder or its JSON file. */
    run_config run;       /* Of its settings, only a scene, a model and laps count, in place of the baseline's. */
    tolerances tolerances;
    bool update;
} check_config;

/* Start with all zeros, and destroy it even after a failure. */
typedef struct check_outcome {
    run_outcome run;
    char baseline[PATH_SIZE];         /* Its JSON file. */
    json_t *differences;              /* Sentences. */
    json_t *changed_files, *pictures; /* Paths. Both are empty unless the content has changed. */
    bool concluded, passed;           /* The gates were applied, and any update made. */
} check_outcome;

/* A failed gate is status 1. */
bool run_check(const check_config *config, interrupt *stop, check_outcome *outcome, problem *p);
void check_outcome_destroy(check_outcome *outcome);

#endif

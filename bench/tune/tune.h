/* Writes a model, or a game's level, with the chains of levels of detail that serve it best. */
#ifndef TUNE_TUNE_H
#define TUNE_TUNE_H

#include "platform/interrupt.h"
#include "tune/engines.h"
#include "tune/source_file.h"

typedef struct tune_config {
    viewing viewing;
    engine target;
    chain_file_kind as;
    asset_up up;
    bool bakes, allows_missing;
    read_rules rules;
    const char *gpu;
} tune_config;

typedef struct tune_job {
    const tune_config *config;
    const char *path, *output;
    const char *owner; /* As in asset_def. */
    context *gl;       /* It is made when it is first needed, and is the caller's to destroy. */
    interrupt *interrupt;
} tune_job;

/* Gives the result as docs/tune.md describes it, for the caller to release. */
bool tune_file(const tune_job *job, json_t **result, problem *p);

/* The job's path and output are folders. The list has a result for each model, or its "source" and an "error". */
bool tune_folder(const tune_job *job, json_t **results, problem *p);

#endif

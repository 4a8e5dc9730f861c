/* The runs of a sweep: every combination of its lists, with the model and then the scene changing least often. */
#ifndef CLI_SWEEP_PLAN_H
#define CLI_SWEEP_PLAN_H

#include "base/files.h"
#include "cli/commands.h"

#define SWEEP_MAX_JOBS 100000u
#define SWEEP_LINE_SIZE (4 * PATH_SIZE)

typedef struct sweep_plan {
    const invocation *call;
    json_t *models;         /* Paths, if --model is a folder. */
    char folder[PATH_SIZE]; /* That folder, ending in a slash. */
    size_t counts[SWEEP_LISTS], job_count;
    uint32_t shard, shard_count; /* The first counts from 0. */
} sweep_plan;

typedef struct sweep_job {
    arguments arguments; /* A copy that shares the sweep's strings. */
    size_t scene, model; /* Their places in their lists. */
    char scene_text[TEXT_ITEM_SIZE];
} sweep_job;

/* Destroy the plan even if this fails. */
bool sweep_plan_make(const invocation *call, sweep_plan *plan, problem *p);
void sweep_plan_destroy(sweep_plan *plan);

/* The job must stay in place. */
bool sweep_plan_job(const sweep_plan *plan, size_t index, sweep_job *job, problem *p);

/* The name of a job's folder, once its settings have been completed from the scene. */
void sweep_job_name(const sweep_plan *plan, const arguments *a, char name[256]);

/* The sweep's own command line for a shell, with this --out. With `alone`, it runs only that job, from any folder. */
bool sweep_command_line(const sweep_plan *plan, const char *out, const size_t *alone, char line[SWEEP_LINE_SIZE],
                        problem *p);

#endif

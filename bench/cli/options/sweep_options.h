/* A sweep's command line: its lists as settings, and the commands that resume it or run one of its jobs. */
#ifndef CLI_OPTIONS_SWEEP_OPTIONS_H
#define CLI_OPTIONS_SWEEP_OPTIONS_H

#include "cli/options/arguments.h"
#include "run/sweep.h"

#define SWEEP_LINE_SIZE (4 * PATH_SIZE)

/* Start with all zeros, and destroy it even after a failure. It must stay in place. */
typedef struct sweep_options {
    sweep_config config;
    LIST(run_settings) settings; /* Every combination of the lists, with the scene changing least often. */
    schema_memory texts;
    char out[PATH_SIZE], resume_command[SWEEP_LINE_SIZE];
} sweep_options;

bool sweep_options_read(const arguments *a, sweep_options *options, problem *p);
void sweep_options_destroy(sweep_options *options);

/* The sweep's own command line for a shell, with this --out. With a `shard` such as "3/8", it runs only that job, from
 * any folder. */
bool sweep_command_line(const arguments *a, const char *out, const char *shard, char line[SWEEP_LINE_SIZE], problem *p);

#endif

/* One run from its settings to its saved result. run, compare, check and sweep all go through here. */
#ifndef CLI_BENCHMARK_H
#define CLI_BENCHMARK_H

#include "cli/session.h"
#include "platform/interrupt.h"
#include "results/folder.h"

typedef enum contest {
    CONTEST_NONE,
    CONTEST_AS_GIVEN, /* The first method is the candidate, the second the baseline, and any third already matched. */
    CONTEST_MATCH     /* With the third found by a search, where the settings allow one. */
} contest;

typedef struct benchmark {
    session session;
    result_folder folder;
    result result;
    json_t *json;   /* The result, from the moment that there is one to show, even if the run then failed. */
    json_t *charts; /* The paths of those that were drawn. */
    bool saved;
} benchmark;

/* NULL, with a problem, without memory. */
benchmark *benchmark_create(problem *p);
void benchmark_destroy(benchmark *b);

/* Everything that can be refused quickly: reads the scene, claims the folder and opens OpenGL. */
bool benchmark_prepare(benchmark *b, arguments *a, problem *p);

/* Refuses to judge content that lacks a texture or a material file, unless --allow-missing is given. */
bool benchmark_check_whole(const benchmark *b, const arguments *a, problem *p);

/* The "settings" of a result, once the session is open. NULL without memory. */
json_t *benchmark_settings(const benchmark *b, const arguments *a);

/* Builds, times, judges and saves. */
bool benchmark_measure(benchmark *b, const arguments *a, contest kind, interrupt *stop, problem *p);

/* Draws the charts of a finished run, and says where it is. Charts can be drawn later, so their failure is a warning.
 */
void benchmark_announce(benchmark *b);

/* Prints the command that makes a report of a folder. */
void announce_report(const char *folder);

/* Prints the table, or the JSON with its notes on standard error, if there is a result. */
void benchmark_print(const benchmark *b, bool as_json);

/* Lets go of the folder and the result, and keeps the session for another run. */
void benchmark_clear(benchmark *b);

#endif

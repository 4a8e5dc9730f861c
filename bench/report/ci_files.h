/* A result and its gates in the forms that CI systems read. */
#ifndef REPORT_CI_FILES_H
#define REPORT_CI_FILES_H

#include "base/json.h"

/* Paths; NULL for those that are not wanted. */
typedef struct ci_files {
    const char *markdown, *junit, *benchmark_json;
} ci_files;

/* Finds out before long work whether they could be written, and would spare each other and any result. */
bool ci_files_probe(const ci_files *files, problem *p);

/* `gates` is a list as in results/regression.h. */
bool ci_files_write(const ci_files *files, const json_t *result_json, const json_t *gates, problem *p);

#endif

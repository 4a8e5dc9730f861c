/* A result and its gates in the forms that CI systems read. */
#ifndef REPORT_TEXT_CI_FILES_H
#define REPORT_TEXT_CI_FILES_H

#include "results/regression.h"

/* Paths; NULL for those that are not wanted. */
typedef struct ci_files {
    const char *markdown, *junit, *benchmark_json;
} ci_files;

/* Finds out before long work whether they could be written, and would spare each other and any result. */
bool ci_files_probe(const ci_files *files, problem *p);

bool ci_files_write(const ci_files *files, const summary *s, const gate_list *gates, problem *p);

/* The same for gates with no result behind them. `table` is a list of rows of strings, the first being the headings; or
 * NULL. There is nothing for --benchmark-json. */
bool ci_files_write_gates(const ci_files *files, const char *headline, const json_t *table, const gate_list *gates,
                          problem *p);

#endif

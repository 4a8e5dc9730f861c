/* A result as text, built from its JSON so that the two cannot disagree. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "base/json.h"

#define TABLE_SOFTWARE_NOTE "This is a software renderer, so the result may not carry over to a GPU."

typedef struct table_column {
    const char *title, *path; /* In a method's JSON. A NULL title ends a list. */
    short_text (*format)(double value);
} table_column;

typedef struct table_block {
    const char *title; /* NULL ends a list. */
    const table_column *columns;
} table_block;

/* A result's table. A block is shown if the first method has its first column. */
extern const table_block table_blocks[];

/* Late frames and shadows have columns only in a run that can have them. */
bool table_shows(const table_column *column, const json_t *methods);

/* For a page: the chief figures of many results, and the methods of asset_table_rank. */
extern const table_block table_overview, table_models;

/* One line such as "forest, 18 copies, 1280x720, 1 px error", without the setting `varied`, which may be NULL. */
void result_headline(const json_t *result_json, const char *varied, char *line, size_t size);

/* A comparison's conclusion, a line at a time, the headline first. False past the last line. */
bool verdict_line(const json_t *result_json, size_t index, char *line, size_t size);

void table_print(const json_t *result_json, FILE *file);

/* The result's notes, a line each. */
void table_print_notes(const json_t *result_json, FILE *file);

#endif

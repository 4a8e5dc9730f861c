/* A result as text. */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include "results/series/series.h"

#define TABLE_SOFTWARE_NOTE "This is a software renderer, so the result may not carry over to a GPU."

typedef struct table_column {
    const char *title; /* NULL ends a list. */
    figure_id figure;
    short_text (*format)(double value); /* NULL for the method's bound, which is a word. */
} table_column;

typedef struct table_block {
    const char *title; /* NULL ends a list. */
    const table_column *columns;
} table_block;

/* A result's table. A block is shown if the first method has its first column. */
extern const table_block table_blocks[];

/* Late frames and shadows have columns only in a run that can have them. */
bool table_shows(const table_column *column, const method_list *methods);

/* A figure in its column's format, or `absent`. */
short_text table_cell(const table_column *column, const method_summary *m, const char *absent);

/* In percent, or "-" for NaN. */
short_text table_share(double share);

/* For a page: the chief figures of many results, and the methods of a ranking of models. */
extern const table_block table_overview, table_models;

/* One line such as "forest, 18 copies, 1280x720, 1 px error", without the setting `varied`. */
void result_headline(const summary *s, varied_setting varied, char *line, size_t size);

/* `folder` is the result's, or NULL. */
void table_print(const summary *s, const char *folder, FILE *file);

/* The result's notes, a line each. */
void table_print_notes(const summary *s, FILE *file);

#endif

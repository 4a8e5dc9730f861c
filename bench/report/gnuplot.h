/* One chart: variables and data for one of the embedded gnuplot scripts, drawn as PNG and SVG. */
#ifndef REPORT_GNUPLOT_H
#define REPORT_GNUPLOT_H

#include "base/json.h"

#define CHART_COLORS 10u

typedef struct chart {
    FILE *file; /* Takes gnuplot's own syntax; users' text must go through chart_quote. */
    char *text;
    size_t size;
} chart;

/* Sets the variables `heading` and `subheading`. Follow success with chart_finish or chart_discard. */
bool chart_open(chart *c, const char *heading, const char *subheading, problem *p);

/* The same, with a subheading as result_headline's. */
bool chart_begin(chart *c, const char *heading, const json_t *result_json, const char *varied, problem *p);

/* Writes a string literal that gnuplot takes as plain text. */
void chart_quote(chart *c, const char *text);

/* Sets `count` and the arrays `labels` and `colors`, from a list of objects with "name" and "label". */
void chart_set_methods(chart *c, const json_t *methods);

/* The same from a list of strings, with the colours in turn. */
void chart_set_labels(chart *c, const json_t *labels);

/* Runs SCRIPT.gp into PATH.png and PATH.svg, and adds those paths to a list. */
bool chart_finish(chart *c, const char *script, const char *path, json_t *written, problem *p);

void chart_discard(chart *c);

#endif

/* One chart: variables and data for one of the embedded gnuplot scripts, drawn as PNG and SVG. */
#ifndef REPORT_GNUPLOT_H
#define REPORT_GNUPLOT_H

#include "base/json.h"

typedef struct chart {
    FILE *file; /* Takes gnuplot's own syntax; users' text must go through chart_quote. */
    char *text;
    size_t size;
} chart;

/* Sets the variables `heading` and `subheading`, which is as result_headline. Follow success with chart_finish or
 * chart_discard. */
bool chart_begin(chart *c, const char *heading, const json_t *result_json, const char *varied, problem *p);

/* Writes a string literal that gnuplot takes as plain text. */
void chart_quote(chart *c, const char *text);

/* Sets `count` and the arrays `labels` and `colors`, from a list of objects with "name" and "label". */
void chart_set_methods(chart *c, const json_t *methods);

/* Runs SCRIPT.gp into PATH.png and PATH.svg, and adds those paths to a list. */
bool chart_finish(chart *c, const char *script, const char *path, json_t *written, problem *p);

void chart_discard(chart *c);

#endif

/* One chart: variables and data for one of the embedded gnuplot scripts, drawn as PNG and SVG or into a page. */
#ifndef REPORT_CHARTS_GNUPLOT_H
#define REPORT_CHARTS_GNUPLOT_H

#include "report/text/method_colors.h"
#include "results/series/series.h"

/* Where charts go: into `page` if that is set, and otherwise into files. */
typedef struct chart_sink {
    const char *folder;
    json_t *written; /* A list that gets the files' paths. */
    FILE *page;
    const method_list *methods; /* All in the page, so that each keeps one colour. */
    size_t drawings;            /* In the page so far. */
} chart_sink;

typedef struct chart {
    FILE *file; /* Takes gnuplot's own syntax; users' text must go through chart_quote. */
    char *text;
    size_t size;
    const char *heading;
    char subheading[512];
} chart;

/* Sets the variables `heading` and `subheading`. The heading must outlive the chart. Follow success with chart_finish,
 * chart_deliver or chart_discard. */
bool chart_open(chart *c, const char *heading, const char *subheading, problem *p);

/* The same, with a subheading as result_headline's. */
bool chart_begin(chart *c, const char *heading, const summary *s, varied_setting varied, problem *p);

/* Writes a string literal that gnuplot takes as plain text. */
void chart_quote(chart *c, const char *text);

/* Sets `count` and the arrays `labels` and `colors`. */
void chart_set_methods(chart *c, const method_list *methods, const chart_sink *sink);

/* The same from a list of strings, with the colours in turn. */
void chart_set_labels(chart *c, const json_t *labels);

/* Runs SCRIPT.gp into PATH.png and PATH.svg, and adds those paths to a list. */
bool chart_finish(chart *c, const char *script, const char *path, json_t *written, problem *p);

/* As chart_finish, into the files NAME.png and NAME.svg, or into a figure of the page with `methods` for its key. */
bool chart_deliver(chart *c, const char *script, const char *name, const method_list *methods, chart_sink *sink,
                   problem *p);

void chart_discard(chart *c);

#endif

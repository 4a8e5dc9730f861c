/* gnuplot's SVG, made fit to stand inside a page. */
#ifndef REPORT_CHARTS_SVG_INLINE_H
#define REPORT_CHARTS_SVG_INLINE_H

#include <stdio.h>

/* Copies the drawing without its scripts, titles and invisible marks. Its ids get `number`, which must be unique in the
 * page, and its colours become the variables of report.css, so that it follows light and dark. */
void svg_inline(const char *svg, size_t number, FILE *page);

#endif

/* Frame times as blocks of a chart's $data, thinned to what a picture can show. */
#ifndef REPORT_CHARTS_CHART_DATA_H
#define REPORT_CHARTS_CHART_DATA_H

#include <stdio.h>

/* Rows of x and ms. x is the frame's number if `seconds` is 0, and otherwise the time at which it ends, in a series
 * that lasts that long. The fastest and the slowest frame under each pixel are kept, so no spike is lost. */
void chart_data_series(FILE *file, const double *ms, size_t count, double seconds);

/* Rows of x and ms, where one frame in x is this slow. That spreads out the slow end, where the lows are. */
void chart_data_percentiles(FILE *file, const double *sorted, size_t count);

#endif

/* Charts of saved results. Both functions add the files that they write into `folder` to a list. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "results/saved.h"

/* Each result's own charts. */
bool charts_draw_runs(const saved_results *set, const char *folder, json_t *written, problem *p);

/* Charts across the results that differ in their copies alone, or in their pixel error. */
bool charts_draw_series(const saved_results *set, const char *folder, json_t *written, problem *p);

#endif

/* Series: saved results that differ in one setting alone. Results from different machines or builds are never in one.
 */
#ifndef RESULTS_SERIES_SERIES_H
#define RESULTS_SERIES_SERIES_H

#include "results/series/saved.h"

typedef enum varied_setting {
    VARIED_NOTHING,
    VARIED_COPIES,
    VARIED_PIXEL_ERROR
} varied_setting;

typedef struct series {
    const saved_result **runs; /* By rising value of the setting. */
    size_t count;
    method_list methods; /* The first entry of each label that any run has. */
} series;

double series_value(const saved_result *r, varied_setting setting);

/* Called for each series in which the setting has more than one value; `number` counts them from 1. */
typedef bool series_visitor(void *context, const series *s, unsigned number, problem *p);

bool series_each(const saved_results *set, varied_setting setting, series_visitor *visit, void *context, problem *p);

#endif

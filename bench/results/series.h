/* Series: saved results that differ in one setting alone. Results from different machines or builds are never in one.
 */
#ifndef RESULTS_SERIES_H
#define RESULTS_SERIES_H

#include "results/saved.h"

typedef struct series {
    const saved_result **runs; /* By rising value of the setting. */
    size_t count;
    json_t *methods; /* The first entry of each label that any run has. */
} series;

/* Called for each series in which the setting has more than one value; `number` counts them from 1. */
typedef bool series_visitor(void *context, const series *s, unsigned number, problem *p);

/* `setting` is a numeric key of the settings, such as "copies". */
bool series_each(const saved_results *set, const char *setting, series_visitor *visit, void *context, problem *p);

/* The place of the method with this label in a list of methods, or the list's size. */
size_t methods_find(const json_t *methods, const char *label);

/* Whether every method has at least one frame. */
bool saved_has_frames(const saved_result *r);

#endif

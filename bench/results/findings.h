/* What a result's samples show beyond their averages: hitches, and one method against another. */
#ifndef RESULTS_FINDINGS_H
#define RESULTS_FINDINGS_H

#include "results/result.h"
#include "stats/paired.h"

/* The frames that are slow in every lap, in route order. Empty with fewer than two laps; NULL without memory. */
json_t *findings_hitches(const result *r, const method_result *m);

/* A method's frame time over the first method's, or over a comparison's baseline: "over", "ratio" and "ci95". NULL for
 * that method itself, with too few frames, and without memory. */
json_t *findings_time_ratio(const result *r, const method_result *m);

/* The terms on which a comparison was made, such as "At equal image quality (clod at 0.8 px)". */
void findings_terms(const json_t *comparison, char *text, size_t size);

/* Adds "comparison", and "comparison_matched" if there is a third method, to the JSON of a result whose first two
 * methods are the candidate and the baseline. False without memory. */
bool findings_add_comparisons(const result *r, json_t *result_json);

/* The comparison that the verdict and the gate rest on, or NULL. */
const json_t *findings_headline(const json_t *result_json);

paired_ratio findings_ratio_from_json(const json_t *comparison);

#endif

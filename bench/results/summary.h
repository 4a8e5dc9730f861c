/* result.json, which sums a run up. docs/results.md describes the format. */
#ifndef RESULTS_SUMMARY_H
#define RESULTS_SUMMARY_H

#include "results/result.h"
#include "stats/frame_stats.h"

/* All give NULL without memory. */
json_t *result_to_json(const result *r);
json_t *result_build_to_json(void);
json_t *rates_to_json(const frame_stats *s); /* A method's "fps". */

/* Loads a result.json and checks the keys that reports rely on. Destroy the document even if this fails. */
bool result_load(const char *path, document *doc, problem *p);

/* A new list of the names of the pictures in a result's folder. */
json_t *result_picture_names(const json_t *result_json);

#endif

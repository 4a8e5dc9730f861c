/* The one reader and the one writer of result.json. */
#ifndef RESULTS_RESULT_JSON_H
#define RESULTS_RESULT_JSON_H

#include "results/summary.h"

extern const schema summary_schema, method_schema, settings_schema, rates_schema, frame_ms_schema, build_schema,
    machine_schema;

/* Destroy the summary even if this fails. */
bool result_load(const char *path, summary *s, problem *p);

/* NULL without memory. */
json_t *result_to_json(const summary *s);

#endif

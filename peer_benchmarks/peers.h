/* Each measurement prints one JSON object. Any failure ends the program. */
#ifndef BENCHMARKS_PEERS_H
#define BENCHMARKS_PEERS_H

#include "io/json.h"
#include "stage/memory_sink.h"

json_t *measure_error(const char *path);
json_t *measure_builds(const char *path);
json_t *measure_growth(const char *path, const char *method);
json_t *measure_selection(void);
json_t *measure_hard_meshes(const char *kind); /* NULL for an unknown kind. */

void must(bool ok, const problem *p);
void must_succeed(lod_status status);
lod_model *load_model(const char *path);

/* A method with one model, and no objects or sink yet. The pointer to the model must stay in place. */
lod_selector_def define(const char *spec_text, lod_model *const *model);

/* A selector with one object. */
lod_selector *build_one(const char *method, lod_model *const *model, memory_sink *geometry);

/* meshopt_simplify alone, into indices that the caller frees. */
lod_mesh simplify_with_peer(const lod_mesh *full, uint32_t triangles, double *cpu_ms);

/* Sorts the values. */
double median_of(double *values, size_t count);

#endif

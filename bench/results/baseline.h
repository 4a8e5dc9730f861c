/* A stored result that `check` holds a new one against, and its replacement by that one. */
#ifndef RESULTS_BASELINE_H
#define RESULTS_BASELINE_H

#include "io/outputs.h"
#include "results/summary.h"

typedef struct baseline {
    char path[PATH_SIZE];   /* Of its JSON. */
    char folder[PATH_SIZE]; /* If its samples, pictures or charts are beside that; otherwise "". */
    summary summary;
} baseline;

/* From a result's folder or its JSON file. Refuses one with a file among the outputs. Destroy it even if this fails. */
bool baseline_load(const char *path, const output_set *outputs, baseline *b, problem *p);
void baseline_destroy(baseline *b);

/* Finds one of its pictures. False if it has none of that name, or only a link, which could lead anywhere. */
bool baseline_find_picture(const baseline *b, const char *name, char path[PATH_SIZE]);

/* Finds out before long work whether it can be replaced, and adds the files that would be to the outputs. */
bool baseline_prepare_update(const baseline *b, output_set *outputs, problem *p);

/* Replaces it, all or nothing, with the result in `folder` and the `charts` there, which is a list of paths. Files
 * beside it that no run wrote stay. */
bool baseline_update(const baseline *b, const char *folder, const summary *result, const json_t *charts, problem *p);

#endif

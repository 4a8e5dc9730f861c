/* Finds and loads saved results. */
#ifndef RESULTS_SAVED_H
#define RESULTS_SAVED_H

#include "base/files.h"
#include "results/frames_csv.h"

typedef struct saved_result {
    char name[256]; /* Its folder's, made unique within the set. */
    json_t *json;
    frame_times times;
} saved_result;

/* Start with all zeros. */
typedef struct saved_results {
    saved_result *items;
    size_t count;
} saved_results;

/* Whether the path is one for saved_results_add, rather than a log. */
bool saved_is_result(const char *path);

/* Adds a result folder, a result.json, or every result folder in a folder, in order of name. */
bool saved_results_add(saved_results *set, const char *path, problem *p);
void saved_results_destroy(saved_results *set);

#endif

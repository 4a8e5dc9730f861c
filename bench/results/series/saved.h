/* Finds and loads saved results. */
#ifndef RESULTS_SERIES_SAVED_H
#define RESULTS_SERIES_SAVED_H

#include "io/outputs.h"
#include "results/frames_csv.h"

typedef struct saved_result {
    char name[256]; /* Its folder's, made unique within the set. */
    const char *folder;
    summary summary; /* With control characters escaped. */
    frame_times times;
} saved_result;

/* Start with all zeros, but for any `outputs`. */
typedef struct saved_results {
    saved_result *items;
    size_t count, capacity;
    output_set outputs; /* The command's, borrowed. A result with a file among them is refused. */
} saved_results;

/* Whether the path is one for saved_results_add, rather than a log. */
bool saved_is_result(const char *path);

/* Adds a result folder, a result.json, or every result folder in a folder, in order of name. */
bool saved_results_add(saved_results *set, const char *path, problem *p);
void saved_results_destroy(saved_results *set);

/* Whether every method has at least one frame. */
bool saved_has_frames(const saved_result *r);

#endif

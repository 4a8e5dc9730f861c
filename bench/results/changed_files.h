/* Which of the files that a scene reads differ from those of a stored result. */
#ifndef RESULTS_CHANGED_FILES_H
#define RESULTS_CHANGED_FILES_H

#include "results/summary.h"

/* A new JSON list of paths: the files that have changed or are new, and then those that are gone. One that has only
 * moved is not among them. */
json_t *changed_files_find(const hashed_files *before, const hashed_files *now);

/* The first few of such a list, for a sentence. */
long_text changed_files_text(const json_t *paths);

#endif

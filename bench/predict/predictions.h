/* What the profiles that a run was given say of its methods. */
#ifndef PREDICT_PREDICTIONS_H
#define PREDICT_PREDICTIONS_H

#include "import/core/load_context.h"
#include "predict/profile.h"
#include "results/measurements.h"

/* Start with all zeros. */
typedef struct profile_list {
    profile items[MAX_PROFILES];
    const char *paths[MAX_PROFILES];
    uint32_t count;
} profile_list;

/* The paths must outlive the list. Destroy it even if this fails. */
bool profile_list_load(path_list paths, profile_list *all, problem *p);
void profile_list_destroy(profile_list *all);

/* Gives each method its predictions, and adds a note for each profile. The work must have been counted. */
bool predictions_add(const profile_list *profiles, measurements *all, problem *p);

#endif

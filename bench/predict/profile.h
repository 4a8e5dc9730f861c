/* A machine's cost for each kind of work, its file, and the frame times that it predicts. */
#ifndef PREDICT_PROFILE_H
#define PREDICT_PROFILE_H

#include "results/summary.h"

#define PROFILE_FORMAT 1u
#define PROFILE_KIND "lodbench profile"
#define MAX_PROFILES 16u

/* Nanoseconds. */
typedef struct work_costs {
    double frame;
    frame_work each;
} work_costs;

/* One method on a scene that the costs were not fitted to. The times leave out LOD work. */
typedef struct profile_test {
    const char *scene, *method;
    double measured_ms, predicted_ms;
} profile_test;

/* It owns all that it points to. */
typedef struct profile {
    uint32_t format;
    const char *kind, *made;
    build_summary build;
    machine_summary machine;
    work_costs draw;                /* On the GPU. A software renderer's has all its costs. */
    work_costs submit;              /* On the CPU, while the GPU draws the frame before. */
    double fit_error;               /* The mean, as a share, over the workloads that it was fitted to. */
    double time_error, ratio_error; /* The worst in its tests. */
    LIST(profile_test) tests;
    schema_memory memory;
} profile;

/* Destroy the profile even if this fails. */
bool profile_load(const char *path, profile *out, problem *p);
void profile_destroy(profile *own);

/* NULL without memory. */
json_t *profile_to_json(const profile *own);

double work_costs_ms(const work_costs *costs, const frame_work *work);

/* Sets all but the ratio and the profile's path. LOD work is added as it was measured here. */
prediction profile_predict(const profile *own, const frame_work *work, double lod_ms);

#endif

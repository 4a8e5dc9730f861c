/* Random fields of balls, in which the kinds of work vary independently, so that a fit can tell their costs apart. */
#ifndef PROFILE_WORKLOADS_H
#define PROFILE_WORKLOADS_H

#include "profile/test_objects.h"

/* It must stay in place. */
typedef struct workload {
    renderer *renderer;
    uint32_t width, height;
    bool instancing;
    camera camera;
    layout layout;
    lod_draw_list list;
    shadow_lists shadows;
} workload;

typedef struct workload_def {
    test_objects *objects;
    uint32_t index, count; /* Those with one renderer and size come in a row. */
    double most_triangles;
    uint32_t size_factor; /* Of pictures up to 960 x 540. */
} workload_def;

/* Destroy the workload even if this fails. */
bool workload_create(const workload_def *def, workload *w, problem *p);
void workload_destroy(workload *w);

/* Makes its renderer ready for it. */
bool workload_begin(workload *w, test_objects *objects, drawing *d, problem *p);

#endif

/* The untimed pass over the pictures: each method's FLIP against `full`, its coverage and its popping. */
#ifndef RUN_MEASURE_IMAGE_QUALITY_H
#define RUN_MEASURE_IMAGE_QUALITY_H

#include "run/measure/mesh_shares.h"
#include "run/measure/references.h"

typedef struct quality_pass {
    stage *reference; /* Under `full`. */
    reference_set *references;
    const interrupt *interrupt;
    uint32_t samples;
    uint32_t frame_count;    /* To compare; no more than a lap has. */
    uint32_t stretches;      /* Of the route, in which popping is measured. */
    mesh_errors mesh_errors; /* If they have been made, image_quality_measure adds to them. The caller destroys them. */
} quality_pass;

/* The middles of equal stretches of the lap. Three times as many include them all. */
uint32_t image_quality_frame(const quality_pass *pass, uint32_t index);

/* Sets the mean FLIP of each of the pass's frames. */
bool image_quality_flips(quality_pass *pass, stage *s, double *flips, problem *p);

/* The mean triangles in those frames, shadows included. It draws nothing. */
bool image_quality_triangles(const quality_pass *pass, stage *s, double *mean, problem *p);

/* Sets the image quality of each method, and saves each one's worst frame in the folder. A picture that cannot be saved
 * is a warning. */
bool image_quality_measure(quality_pass *pass, stage *stages, measurements *all, const char *folder, problem *p);

#endif

/* The untimed pass over the pictures: each method's FLIP against `full`, its popping, and the search for equal quality.
 */
#ifndef RUN_MEASURE_IMAGE_QUALITY_H
#define RUN_MEASURE_IMAGE_QUALITY_H

#include "run/measure/mesh_shares.h"

/* Start with the first five set and the rest zero. */
typedef struct quality_pass {
    stage *reference; /* Under `full`. */
    const interrupt *interrupt;
    uint32_t frame_count;  /* To compare; no more than a lap has. */
    uint32_t stretches;    /* Of the route, in which popping is measured. */
    bool keeps_references; /* For a search, which needs them again and again. */
    image *references;
    uint64_t covered_pixels; /* By objects, in those so far. */
    mesh_errors mesh_errors; /* If they have been made, image_quality_measure adds to them. */
} quality_pass;

/* Sets the image quality of each method, drawing each reference once, and saves each one's worst frame in
 * the folder. A picture that cannot be saved is a warning. */
bool image_quality_measure(quality_pass *pass, stage *stages, measurements *all, const char *folder, problem *p);

typedef struct match {
    double pixel_error; /* To three digits. */
    double flips[2];    /* The candidate's mean there, and the baseline's. */
} match;

/* Finds where the candidate's mean FLIP comes nearest to the baseline's. A baseline with none gets no search. */
bool image_quality_match(quality_pass *pass, stage *candidate, stage *baseline, match *found, problem *p);

void image_quality_destroy(quality_pass *pass);

#endif

/* The untimed pass that judges pictures: each method's FLIP against `full`, and the search for equal quality. */
#ifndef RUNNER_JUDGE_H
#define RUNNER_JUDGE_H

#include "platform/interrupt.h"
#include "stage/stage.h"

/* Start with the first four set and the rest zero. */
typedef struct judge {
    stage *reference; /* Under `full`. */
    const interrupt *interrupt;
    uint32_t frame_count;  /* To judge; no more than a lap has. */
    bool keeps_references; /* For a search, which needs them again and again. */
    image *references;
    uint64_t covered_pixels; /* By objects, in those so far. */
} judge;

/* Sets the FLIP figures and coverage of each method, drawing each reference once, and saves each one's worst frame in
 * the folder. A picture that cannot be saved is a warning. */
bool judge_methods(judge *j, stage *stages, result *r, const char *folder, problem *p);

typedef struct match {
    double pixel_error; /* To three digits. */
    double flips[2];    /* The candidate's mean there, and the baseline's. */
} match;

/* Finds where the candidate's mean FLIP comes nearest to the baseline's. A baseline with none gets no search. */
bool judge_match(judge *j, stage *candidate, stage *baseline, match *found, problem *p);

void judge_destroy(judge *j);

#endif

/* The search for the pixel error at which a candidate looks as good as a baseline, and how sure that is. */
#ifndef RUN_MEASURE_EQUAL_QUALITY_H
#define RUN_MEASURE_EQUAL_QUALITY_H

#include "run/measure/image_quality.h"

typedef struct match {
    double pixel_error; /* To three digits. */
    double flips[2];    /* The candidate's mean there, and the baseline's. */
    double triangles;   /* The candidate's mean there. */
    /* Half the 95% interval of the logarithm of the candidate's frame time, had the match been made on every frame. */
    double margin;
} match;

/* Finds where the candidate's mean FLIP comes nearest to the baseline's. A baseline with none gets no search. While the
 * margin could hide the difference in time, and for about this many seconds, it raises the pass's frames. */
bool equal_quality_find(quality_pass *pass, stage *candidate, stage *baseline, double seconds, match *found,
                        problem *p);

#endif

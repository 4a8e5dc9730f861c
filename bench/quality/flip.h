/* LDR-FLIP (Andersson et al. 2020) at 67 pixels per degree: how different two pictures look when flipped between, from
 * 0 to 1 at each pixel. */
#ifndef QUALITY_FLIP_H
#define QUALITY_FLIP_H

#include "quality/image.h"

#define FLIP_PATCH 32 /* The side of the squares that worst_patch is taken over. */

typedef struct flip_score {
    double mean, max;
    double worst_patch; /* The highest mean of any square of the grid. */
} flip_score;

typedef struct flip_def {
    const image *reference, *test; /* Of one size. */
    image *map;                    /* If not NULL, it is made, and shows the error from black through red to white. */
    lod_parallel parallel;
    float *errors; /* If not NULL, it comes as zeros and receives each pixel's error. */
} flip_def;

/* The score does not depend on the number of threads. */
bool flip_compare(const flip_def *def, flip_score *score, problem *p);

#endif

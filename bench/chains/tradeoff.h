/* What a chain costs in triangles and in FLIP, over a field of copies of its model: from close by, to where each is a
 * few pixels high. A level's FLIP changes slowly with distance, so it is measured at a few and interpolated. */
#ifndef CHAINS_TRADEOFF_H
#define CHAINS_TRADEOFF_H

#include "chains/turntable.h"

#define TRADEOFF_STEPS 14u
#define TRADEOFF_VIEWS 8u
#define MAX_RINGS 160u

/* The copies at one distance. */
typedef struct ring {
    double gap;            /* Between the eye and their bounding spheres, in radii. */
    double copies, pixels; /* Their shares of all the copies, and of the pixels that all cover. */
} ring;

typedef struct field {
    ring rings[MAX_RINGS]; /* From the nearest. */
    uint32_t count;
} field;

field field_create(const viewing *v);

/* The full mesh's pictures, made as they are needed. Start with the first two members set and the rest zero. */
typedef struct tradeoff_reference {
    turntable *table;
    const exhibit *full;
    image pictures[TRADEOFF_STEPS][TRADEOFF_VIEWS];
    double covered[TRADEOFF_STEPS];
} tradeoff_reference;

void tradeoff_reference_destroy(tradeoff_reference *reference);

/* Start with `flips` zero. */
typedef struct judged_level {
    const exhibit *exhibit; /* NULL for the reference itself. */
    double triangles;
    double error;                 /* In radii. */
    double flips[TRADEOFF_STEPS]; /* Each plus 1, once it is known. */
} judged_level;

/* A level's FLIP for each pixel that the model covers. */
bool tradeoff_level_flip(tradeoff_reference *reference, judged_level *level, double gap, double *flip, problem *p);

/* Wherever several levels are within the error allowed, the one with the fewest triangles is drawn. */
typedef struct judged_chain {
    judged_level *levels;
    uint32_t count;
} judged_chain;

typedef struct tradeoff_point {
    double pixel_error;
    double triangles; /* The mean of one copy. */
    double flip;      /* The mean for each pixel that the copies cover. */
} tradeoff_point;

/* Fills in a point whose pixel error is set. */
bool tradeoff_measure(tradeoff_reference *reference, judged_chain c, tradeoff_point *point, problem *p);

/* Finds the point that has this FLIP, between two pixel errors; or else the nearer of their two. */
bool tradeoff_match(tradeoff_reference *reference, judged_chain c, double flip, range pixel_errors,
                    tradeoff_point *point, problem *p);

#endif

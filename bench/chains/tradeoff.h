/* What a chain costs in triangles and in FLIP, over copies of its model that are spread evenly on the ground, from
 * close by to where each is a few pixels high. The distances are cut into steps, and each level is drawn at the middle
 * of each step in which it is needed. */
#ifndef CHAINS_TRADEOFF_H
#define CHAINS_TRADEOFF_H

#include "chains/turntable.h"

#define TRADEOFF_STEPS 40u
#define TRADEOFF_VIEWS 8u

/* The gaps between the eye and the bounding sphere that count, in its radii. */
typedef struct gap_range {
    double nearest, furthest;
} gap_range;

gap_range tradeoff_range(const viewing *v);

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
    double flips[TRADEOFF_STEPS]; /* For each covered pixel, plus 1 once it is known. */
} judged_level;

/* Wherever several levels are within the error allowed, the one with the fewest triangles is drawn. */
typedef struct judged_chain {
    judged_level levels[ASSET_MAX_LEVELS];
    uint32_t count;
} judged_chain;

typedef struct tradeoff_point {
    double pixel_error;
    double triangles; /* The mean of one copy. */
    double flip;      /* The mean for each pixel that the copies cover. */
} tradeoff_point;

/* Fills in a point whose pixel error is set. */
bool tradeoff_measure(tradeoff_reference *reference, judged_chain *c, tradeoff_point *point, problem *p);

/* Finds the point that has this FLIP, between two pixel errors; or else the nearer of their two. */
bool tradeoff_match(tradeoff_reference *reference, judged_chain *c, double flip, range pixel_errors,
                    tradeoff_point *point, problem *p);

/* One level's FLIP for each covered pixel, in the step that holds this gap. */
bool tradeoff_level_flip(tradeoff_reference *reference, judged_level *level, double gap, double *flip, problem *p);

#endif

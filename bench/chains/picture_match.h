/* Holds a level's pictures against the full mesh's, from all sides, allowing for what may have moved by its error. */
#ifndef CHAINS_PICTURE_MATCH_H
#define CHAINS_PICTURE_MATCH_H

#include "chains/turntable.h"

typedef struct picture_match_def {
    turntable *table;
    const exhibit *pair[2]; /* The full mesh, and the level. */
    double distance;
    uint32_t reach; /* Pixels by which anything may have moved. */
} picture_match_def;

typedef struct coverage_match {
    double covered[2];   /* Pixels, in all the views. */
    double outline;      /* The length of the full mesh's, in pixels. */
    turntable_view view; /* That loses the most. */
} coverage_match;

bool coverage_match_measure(const picture_match_def *def, coverage_match *match, problem *p);

typedef struct picture_match {
    /* Of the pixels that both cover: the share whose value the other picture has nowhere within reach. */
    double wrong;
    turntable_view view; /* With the most of them. */
} picture_match;

/* For the lit picture, the normals or the base colour. */
bool picture_match_measure(const picture_match_def *def, purpose shown, picture_match *match, problem *p);

/* The number of pixels in one view that are wrong in that way, with no regard to what they cover, within `radius`
 * pixels of the middle. */
bool picture_match_count(const picture_match_def *def, const turntable_view *view, double radius, double *wrong,
                         problem *p);

#endif

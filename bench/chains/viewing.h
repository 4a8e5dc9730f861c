/* How a game will show a model, and so where a level of a given error may take over. */
#ifndef CHAINS_VIEWING_H
#define CHAINS_VIEWING_H

#include "core/vec.h"

#define VIEWING_MIN_FOV 1.0
#define VIEWING_MAX_FOV 170.0

typedef struct viewing {
    uint32_t width, height;
    double fov_degrees; /* Vertical. */
    double pixel_error; /* Above 0. */
} viewing;

/* Of half the field of view. */
static inline double viewing_tangent(const viewing *v) {
    return tan(v->fov_degrees * acos(-1) / 360);
}

/* The pixels that a length spans at a distance of as much. */
static inline double viewing_focal_length(const viewing *v) {
    return v->height / (2 * viewing_tangent(v));
}

/* The distance from a model's bounding sphere at which an error comes down to the pixels allowed. */
static inline double viewing_gap(const viewing *v, double error) {
    return error * viewing_focal_length(v) / v->pixel_error;
}

/* The share of the picture's area that a ball covers. */
static inline double viewing_coverage(const viewing *v, double radius, double distance) {
    return acos(-1) * pow(radius * viewing_focal_length(v) / distance, 2) / ((double)v->width * v->height);
}

#endif

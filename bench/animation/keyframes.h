/* A value that changes with time, interpolated as glTF's samplers are. */
#ifndef ANIMATION_KEYFRAMES_H
#define ANIMATION_KEYFRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum interpolation {
    INTERPOLATE_LINEAR,
    INTERPOLATE_STEP,
    INTERPOLATE_CUBIC /* Each key has an in-tangent, a value and an out-tangent. */
} interpolation;

/* Its numbers are in an array that many share: from `first`, the times in seconds, and then the values. */
typedef struct keyframes {
    size_t first;
    uint32_t count, width; /* Keys, at least 1; and numbers in a value. */
    interpolation interpolation;
} keyframes;

static inline size_t keyframes_size(const keyframes *k) {
    return k->count * (1 + (size_t)k->width * (k->interpolation == INTERPOLATE_CUBIC ? 3 : 1));
}

/* The last key at or before the time, or else the first. */
uint32_t keyframes_find(const keyframes *k, const float *numbers, double time);

/* Gives `count` numbers of the value, from number `first` on. Outside the keys it is that of the nearest. */
void keyframes_evaluate(const keyframes *k, const float *numbers, double time, uint32_t first, uint32_t count,
                        double *value);

/* The same for a quaternion, which turns along the shorter arc. It may come out with any length. */
void keyframes_rotate(const keyframes *k, const float *numbers, double time, double quaternion[4]);

/* What is wrong with the keys, as the end of a sentence about key number *key; or NULL. */
const char *keyframes_find_fault(const keyframes *k, const float *numbers, uint32_t *key);

#endif

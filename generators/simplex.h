/* Simplex noise in three dimensions (Perlin 2001), seeded by a hash in place of a table. */
#ifndef GENERATORS_SIMPLEX_H
#define GENERATORS_SIMPLEX_H

#include <stdint.h>

/* About -1 to 1, with bumps about a unit apart. Coordinates must be within a billion. */
double simplex_noise(const double point[3], uint32_t seed);

typedef struct fractal {
    double frequency;
    uint32_t octaves, seed;
} fractal;

/* Octaves of twice the frequency and half the height: about -1 to 1. */
double simplex_fractal(const float point[3], fractal f);

/* Sharp crests where the noise crosses zero, each octave strongest on the crests of the last (Musgrave 1994): 0 to 1.
 */
double simplex_ridged(const float point[3], fractal f);

/* Mixes a number into a hash. */
static inline uint32_t mix_bits(uint32_t hash, uint32_t number) {
    hash = (hash ^ number) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca77u;
    return hash ^ hash >> 13;
}

/* The next of a seeded run of numbers from 0 up to 1. */
static inline float next_share(uint32_t *state) {
    *state = mix_bits(*state, 0x68e31da4u);
    return (float)(*state >> 8) / (1 << 24);
}

#endif

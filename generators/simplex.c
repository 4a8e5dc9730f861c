#include "simplex.h"

#include <math.h>

/* One corner's share. Its gradient is one of the twelve that point at a cube's edges. */
static double corner_noise(const int32_t cell[3], const double offset[3], uint32_t seed) {
    double falloff = 0.5 - offset[0] * offset[0] - offset[1] * offset[1] - offset[2] * offset[2];
    if (falloff <= 0)
        return 0;
    uint32_t hash = mix_bits(mix_bits(mix_bits(seed, (uint32_t)cell[0]), (uint32_t)cell[1]), (uint32_t)cell[2]);
    uint32_t axis = (hash >> 8) % 3;
    double slope = (hash & 1 ? 1 : -1) * offset[axis] + (hash & 2 ? 1 : -1) * offset[(axis + 1) % 3];
    return falloff * falloff * falloff * falloff * slope;
}

double simplex_noise(const double point[3], uint32_t seed) {
    double skew = (point[0] + point[1] + point[2]) / 3, base[3], inside[3], sum = 0;
    for (int axis = 0; axis < 3; axis++)
        base[axis] = floor(point[axis] + skew);
    for (int axis = 0; axis < 3; axis++)
        inside[axis] = point[axis] - base[axis] + (base[0] + base[1] + base[2]) / 6;
    /* The tetrahedron's corners are reached by stepping along the axes, from the largest coordinate down. */
    const int ranks[3] = {(inside[0] < inside[1]) + (inside[0] < inside[2]),
                          (inside[1] <= inside[0]) + (inside[1] < inside[2]),
                          (inside[2] <= inside[0]) + (inside[2] <= inside[1])};
    for (int corner = 0; corner < 4; corner++) {
        int32_t cell[3];
        double offset[3];
        for (int axis = 0; axis < 3; axis++) {
            cell[axis] = (int32_t)base[axis] + (ranks[axis] < corner);
            offset[axis] = inside[axis] - (ranks[axis] < corner) + corner / 6.0;
        }
        sum += corner_noise(cell, offset, seed);
    }
    return 76 * sum;
}

static double octave_noise(const float point[3], fractal f, uint32_t octave) {
    double scale = ldexp(f.frequency, (int)octave), shift = 0.37 * (octave + 1); /* Or all would be 0 at one place. */
    return simplex_noise(
        (const double[]){point[0] * scale + shift, point[1] * scale - shift, point[2] * scale + 2 * shift},
        mix_bits(f.seed, octave));
}

double simplex_fractal(const float point[3], fractal f) {
    double sum = 0;
    for (uint32_t octave = 0; octave < f.octaves; octave++)
        sum += ldexp(octave_noise(point, f, octave), -(int)octave);
    return sum / (2 - ldexp(2, -(int)f.octaves));
}

double simplex_ridged(const float point[3], fractal f) {
    double sum = 0, weight = 1;
    for (uint32_t octave = 0; octave < f.octaves; octave++) {
        double crest = 1 - fmin(fabs(octave_noise(point, f, octave)), 1);
        crest *= crest * weight;
        weight = fmin(1.5 * crest, 1);
        sum += ldexp(crest, -(int)octave);
    }
    return sum / (2 - ldexp(2, -(int)f.octaves));
}

/* The noise is a multifractal (Musgrave 1994): as in eroded land, valleys are smoother than the hills above them. */
#include "relief.h"

#include "kinds.h"
#include "simplex.h"

#define NOISE_REACH 5e8 /* Simplex noise takes coordinates within a billion, so beyond this it is mirrored. */

relief relief_default(void) {
    return (relief){.height = RELIEF_HEIGHT, .frequency = RELIEF_FREQUENCY, .octaves = RELIEF_OCTAVES, .seed = 1};
}

/* Folds any value into 0 to `length`. */
static double mirror(double value, double length) {
    return value >= 0 && value <= length ? value : fabs(remainder(value, 2 * length));
}

/* -1 to 1. */
static double noise_at(const relief *r, double x, double z) {
    double sum = 0, total = 0, amplitude = 1, weight = 1, u = x * r->frequency, v = z * r->frequency;
    for (uint32_t octave = 0; octave < r->octaves; octave++) {
        const double point[3] = {mirror(u + 1000.37, NOISE_REACH), 0.61 + octave, mirror(v + 1000.83, NOISE_REACH)};
        sum += weight * amplitude * simplex_noise(point, mix_bits(r->seed, octave));
        total += amplitude;
        weight = 0.15 + 0.85 * smooth_step(0.5 + sum / total);
        amplitude *= 0.45;
        /* Twice the frequency, and turned, so that the octaves' lattices do not line up. */
        double turned = 1.6 * u - 1.2 * v;
        v = 1.2 * u + 1.6 * v;
        u = turned;
    }
    return clamp(sum / total, -1, 1);
}

/* 0 to 1. The outermost samples lie on the map's edges. */
static double map_at(const relief *r, double x, double z) {
    const height_map *map = &r->map;
    double u = mirror(x / r->map_size[0] + 0.5, 1) * (map->columns - 1),
           v = mirror(z / r->map_size[1] + 0.5, 1) * (map->rows - 1);
    uint32_t column = (uint32_t)clamp(u, 0, map->columns - 2), row = (uint32_t)clamp(v, 0, map->rows - 2);
    const uint16_t *near = map->samples + (size_t)row * map->columns + column, *far = near + map->columns;
    double first = near[0] + (u - column) * (near[1] - near[0]), second = far[0] + (u - column) * (far[1] - far[0]);
    return (first + (v - row) * (second - first)) / UINT16_MAX;
}

static double distance_to_path(const carving *c, double x, double z) {
    uint32_t last = c->path.count - 1;
    double least = INFINITY;
    for (uint32_t i = 0; i == 0 || i < last; i++) {
        const float *a = c->path.points[i], *b = c->path.points[last ? i + 1 : 0];
        double dx = (double)b[0] - a[0], dz = (double)b[1] - a[1], px = x - a[0], pz = z - a[1];
        double t = dx != 0 || dz != 0 ? (px * dx + pz * dz) / (dx * dx + dz * dz) : 0;
        t = clamp(t, c->endless && i == 0 ? -INFINITY : 0, c->endless && i + 1 == last ? INFINITY : 1);
        least = fmin(least, (px - t * dx) * (px - t * dx) + (pz - t * dz) * (pz - t * dz));
    }
    return sqrt(least);
}

double relief_height(const relief *r, double x, double z) {
    double height = r->base + r->height * (r->map.samples ? map_at(r, x, z) : noise_at(r, x, z));
    for (uint32_t i = 0; i < r->carving_count; i++) {
        const carving *c = &r->carvings[i];
        double pull = c->strength * smooth_step(1 - (distance_to_path(c, x, z) - c->width / 2) / c->bank);
        height = (1 - pull) * height + pull * c->level;
    }
    return height;
}

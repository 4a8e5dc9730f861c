/* Exact tests on points with whole coordinates. The in-circle test is filtered as in Shewchuk 1997, "Adaptive
 * precision floating-point arithmetic and fast robust geometric predicates", and falls back on integers. */
#ifndef GENERATORS_PREDICATES_H
#define GENERATORS_PREDICATES_H

#include <stdbool.h>
#include <stdint.h>

/* Coordinates run from 0 to this, which is as fine as the floats that they become. */
#define LATTICE_SIDE (1 << 24)

typedef struct lattice_point {
    int32_t x, y;
} lattice_point;

static inline bool same_point(lattice_point a, lattice_point b) {
    return a.x == b.x && a.y == b.y;
}

/* Twice the triangle's area: above 0 if it runs counter-clockwise. This and the next hold for coordinates within 2^29.
 */
static inline int64_t orientation(lattice_point a, lattice_point b, lattice_point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* The dot product of b - a and c - a: above 0 if the angle at a is acute. */
static inline int64_t alignment(lattice_point a, lattice_point b, lattice_point c) {
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.y - a.y) * (c.y - a.y);
}

static inline int64_t squared_distance(lattice_point a, lattice_point b) {
    return alignment(a, b, b);
}

/* Whether d is strictly inside the circle through a, b and c, which run counter-clockwise. */
static inline bool in_circle(lattice_point a, lattice_point b, lattice_point c, lattice_point d) {
    const int64_t lifts[3] = {squared_distance(d, a), squared_distance(d, b), squared_distance(d, c)},
                  areas[3] = {orientation(d, b, c), orientation(d, c, a), orientation(d, a, b)};
    /* Each factor is within 2^49, so exact in a double, and the sum is wrong by less than 2^49. */
    double estimate =
        (double)lifts[0] * (double)areas[0] + (double)lifts[1] * (double)areas[1] + (double)lifts[2] * (double)areas[2];
    if (estimate > 0x1p60 || estimate < -0x1p60)
        return estimate > 0;
    /* Now the true sum fits in 64 bits, so arithmetic that wraps around gives it exactly. */
    uint64_t sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (uint64_t)lifts[i] * (uint64_t)areas[i];
    return sum != 0 && sum >> 63 == 0;
}

#endif

/* The shapes, and the little that they share. */
#ifndef GENERATORS_KINDS_H
#define GENERATORS_KINDS_H

#include "core/vec.h"
#include "generators.h"

extern const shape_kind shape_cube, shape_sphere, shape_cone, shape_octasphere, shape_planet, shape_asteroid;

uint64_t octasphere_triangles(const shape *s, uint32_t n);
lod_status octasphere_build(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh);

/* Rises from 0 at 0 to 1 at 1, and is flat beyond. */
static inline double smooth_step(double share) {
    double t = clamp(share, 0, 1);
    return t * t * (3 - 2 * t);
}

static inline void stretch_vertex(lod_vertex *vertex, double factor) {
    for (int axis = 0; axis < 3; axis++)
        vertex->position[axis] = (float)(vertex->position[axis] * factor);
}

static inline lod_vertex white_vertex(const float position[3], const float normal[3]) {
    return (lod_vertex){.position = {position[0], position[1], position[2]},
                        .normal = {normal[0], normal[1], normal[2]},
                        .color = {255, 255, 255, 255}};
}

/* Returns where the next triangle goes. */
static inline uint32_t *put_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c) {
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return indices + 3;
}

#endif

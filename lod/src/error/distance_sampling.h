/* The greatest distance from a triangle to a surface, by sampling as in Metro (Cignoni, Rocchini and Scopigno 1998). */
#ifndef LOD_ERROR_DISTANCE_SAMPLING_H
#define LOD_ERROR_DISTANCE_SAMPLING_H

#include "mesh/surface.h"

typedef struct lod_distance_search {
    const lod_surface *target;
    double spacing; /* Of samples, unless twice the worst distance is more. Slivers share theirs. */
    double worst;   /* So far. */
} lod_distance_search;

/* A point's distance from the target. It is exact if it raised the worst, and otherwise an upper bound. */
typedef struct lod_point_distance {
    float position[3], distance;
    uint32_t nearest; /* Triangle. */
} lod_point_distance;

/* Each of these raises the worst distance. `hint` is a triangle of the target to start from. */
static inline lod_point_distance lod_sample_point(lod_distance_search *s, const float position[3], uint32_t hint) {
    double distance = lod_surface_distance(s->target, position, s->worst, &hint);
    s->worst = greater(s->worst, distance);
    return (lod_point_distance){{position[0], position[1], position[2]}, (float)distance, hint};
}

/* Fills in `points`, one for each vertex. */
void lod_sample_vertices(lod_distance_search *s, const lod_mesh *mesh, lod_point_distance *points);

void lod_sample_triangle(lod_distance_search *s, const lod_mesh *mesh, const lod_point_distance *points,
                         uint32_t triangle);

/* A spacing for a simplifier's own mesh, which spans no hole much smaller than its triangles. */
double lod_coarse_spacing(const lod_mesh *mesh);

/* All of a mesh. */
lod_status lod_sample_mesh(const lod_allocator *allocator, lod_distance_search *s, const lod_mesh *mesh);

#endif

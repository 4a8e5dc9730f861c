/* A mesh made ready for nearest-point queries. Most queries come near an earlier one, so they walk there from triangle
 * to triangle. A walk that ends close enough needs no search of the hierarchy. */
#ifndef LOD_MESH_SURFACE_H
#define LOD_MESH_SURFACE_H

#include "mesh/bvh.h"
#include "mesh/mesh.h"

/* Bits for edge 0, which a walk may be told not to cross. Edge i has them i places higher. */
enum {
    LOD_AT_SEAMS = 1, /* Its two triangles have different vertices there. */
    LOD_AT_CHARTS = 8 /* They have different charts. */
};

/* Edge i is opposite corner i. */
typedef struct lod_face {
    float origin[3], normal[3];
    float gradients[2][3];  /* Of the second and third corners' weights. NaN in a triangle with no reliable plane. */
    uint32_t neighbours[3]; /* By position; LOD_NONE at a border. */
    uint32_t barriers;
} lod_face;

typedef struct lod_surface {
    const lod_mesh *mesh;
    lod_face *faces;
    uint32_t *points; /* For each vertex, the first at its position. */
    lod_bvh bvh;
} lod_surface;

/* It lives in the pool, and the mesh must stay in place. The first leaves out the hierarchy, and serves for walks. */
lod_status lod_surface_connect(lod_pool *pool, const lod_mesh *mesh, lod_surface *surface);
lod_status lod_surface_create(lod_pool *pool, const lod_mesh *mesh, lod_surface *surface);

/* Call it after the vertices have moved. It does not renew the hierarchy. */
void lod_surface_update_planes(lod_surface *surface);

/* A point, as the corners' weights at its foot on a triangle's plane, and its signed height over that. */
typedef struct lod_projection {
    float weights[3], height;
} lod_projection;

static inline float lod_dot3(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline lod_projection lod_project(const lod_face *face, const float p[3]) {
    const float offset[3] = {p[0] - face->origin[0], p[1] - face->origin[1], p[2] - face->origin[2]};
    float u = lod_dot3(offset, face->gradients[0]), v = lod_dot3(offset, face->gradients[1]);
    return (lod_projection){{1 - u - v, u, v}, lod_dot3(offset, face->normal)};
}

#define LOD_WEIGHT_ROUNDING 2e-6f

static inline bool lod_is_inside(const lod_projection *foot, float margin) {
    return (foot->weights[0] >= -margin) & (foot->weights[1] >= -margin) & (foot->weights[2] >= -margin);
}

/* Walks from *triangle towards the one under p, and projects p on the last. False if p is not over that: the walk met
 * a border or one of the `barriers`, p lies off a ridge, or the way was long. */
static inline bool lod_surface_walk(const lod_surface *surface, const float p[3], uint32_t barriers, uint32_t *triangle,
                                    lod_projection *foot) {
    enum {
        MAX_STEPS = 24
    };
    for (uint32_t step = 0, previous = LOD_NONE, landmark = LOD_NONE;; step++) {
        const lod_face *face = &surface->faces[*triangle];
        const lod_projection at = *foot = lod_project(face, p);
        const float first = at.weights[1] < at.weights[0] ? at.weights[1] : at.weights[0],
                    least = at.weights[2] < first ? at.weights[2] : first;
        if (least >= -LOD_WEIGHT_ROUNDING)
            return true;
        uint32_t edge = at.weights[2] < first ? 2 : at.weights[1] < at.weights[0];
        uint32_t next = face->neighbours[edge];
        if (next == LOD_NONE || next == previous || next == landmark || step == MAX_STEPS ||
            face->barriers >> edge & barriers)
            return false;
        previous = *triangle;
        landmark = step % 8 == 1 ? previous : landmark; /* Over a peak, a walk goes round in a circle. */
        *triangle = next;
    }
}

double lod_surface_distance_to(const lod_surface *surface, const float p[3], uint32_t triangle);

/* Improves on a distance from p to *triangle by a search, which may stop once it has found one of `enough`. */
double lod_surface_search(const lod_surface *surface, const float p[3], double distance, double enough,
                          uint32_t *triangle);

/* The distance from p to the surface if that is over `enough`. Otherwise a value from there up to `enough`, and mostly
 * the distance itself. *triangle is one to start from (0 will do), and receives the one found. */
static inline double lod_surface_distance(const lod_surface *surface, const float p[3], double enough,
                                          uint32_t *triangle) {
    lod_projection foot;
    double distance = lod_surface_walk(surface, p, 0, triangle, &foot) ? fabsf(foot.height)
                                                                       : lod_surface_distance_to(surface, p, *triangle);
    return distance <= enough ? distance : lod_surface_search(surface, p, distance, enough / 2, triangle);
}

#endif

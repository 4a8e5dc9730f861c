/* The error of appearance has one principle: whatever is seen at a point of the full mesh must still be seen nearby. A
 * sample's error is its distance to the nearest point that looks the same and lies on the same side of any layer. A
 * point that looks only nearly the same counts as further by the difference, times the size of the sample's feature. */
#ifndef LOD_ERROR_APPEARANCE_H
#define LOD_ERROR_APPEARANCE_H

#include "error/looks.h"

/* A sample, ready to be held against triangles. */
typedef struct lod_probe {
    lod_vertex at;
    bool has_look;               /* Otherwise only its position counts. */
    double normal, color, uv[2]; /* The length of a change of 1 in each. */
    double limit;                /* Of its error. */
} lod_probe;

lod_probe lod_probe_of_look(const lod_looks *looks, uint32_t look);

/* The square of the error of a probe that has a look, were this the only triangle. */
double lod_probe_distance2(const lod_probe *probe, const lod_vertex *const corners[3]);

/* Some triangles with their hierarchy. */
typedef struct lod_surface {
    const lod_mesh *mesh;
    const lod_bvh *bvh;
} lod_surface;

/* Returns the greater of `worst` and the probe's error. *hint names a triangle to try first, and receives the one
 * found. */
double lod_probe_error(const lod_probe *probe, lod_surface surface, double worst, uint32_t *hint);

/* Returns the greater of `worst` and the error of a sample whose layers have changed places. Where the surface is only
 * a part of the model, `rest` is the full mesh; otherwise it is all zero. */
double lod_layering_error(const lod_looks *looks, uint32_t look, lod_surface surface, lod_surface rest, double worst);

/* Both, over all of the samples. */
double lod_appearance_error(const lod_looks *looks, lod_surface surface, double worst);

#endif

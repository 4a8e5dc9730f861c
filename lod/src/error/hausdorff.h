/* The one error that every method selects by. It is the greatest distance between a mesh and the full mesh, in either
 * direction (the Hausdorff distance), found by sampling as in Metro (Cignoni, Rocchini and Scopigno 1998); or the error
 * of appearance, if that is more. */
#ifndef LOD_ERROR_HAUSDORFF_H
#define LOD_ERROR_HAUSDORFF_H

#include "error/appearance.h"

/* A method that could offer more meshes than this measures this many. */
#define LOD_MAX_MEASURED 32u

typedef struct lod_hausdorff {
    lod_allocator allocator;
    const lod_mesh *full;
    lod_bvh bvh;
    lod_looks looks; /* None for distance alone. */
    double zero;     /* Errors up to this are rounding, and are reported as 0. */
    /* Samples lie no further apart than this, or than twice the error found so far. The incremental measure tests
     * triangles by the million, and so has a wider spacing on meshes with large faces. */
    double spacing, incremental_spacing;
} lod_hausdorff;

/* Builds a BVH of the full mesh, for any threads to measure against. It lives in the pool. `seen` has the model's
 * triangles in any order, to sample its looks from; NULL measures distance alone. */
lod_status lod_hausdorff_create(lod_pool *pool, const lod_model *model, const lod_mesh *seen, lod_hausdorff *hausdorff);

/* A point's distance from a surface. It is exact if it comes near the worst error, and otherwise an upper bound. */
typedef struct lod_point_distance {
    vec position;
    double distance;
    uint32_t nearest; /* As lod_bvh_distance's hint. */
} lod_point_distance;

/* Both return the greater of `worst` and the distance from the full mesh: of a point, where point->nearest comes in as
 * a hint, and of a triangle whose corners' distances are known. */
double lod_hausdorff_point(const lod_hausdorff *hausdorff, vec position, double worst, lod_point_distance *point);
double lod_hausdorff_triangle(const lod_hausdorff *hausdorff, const lod_point_distance *const corner[3], double worst);

/* Raises *worst to the greatest distance from any point of `from` to the triangles of `to`. */
lod_status lod_hausdorff_one_sided(const lod_hausdorff *hausdorff, const lod_mesh *from, const lod_bvh *to,
                                   double *worst);

typedef struct lod_measurement {
    const lod_mesh *mesh; /* NULL has `make` build it for the occasion. */
    uint32_t key;         /* For `make`. */
    float error;          /* In: an error that the mesh is known to reach, or 0. Out: its error. */
    uint32_t triangles;   /* Out. A mesh with none has an infinite error. */
    lod_status status;    /* Out. */
} lod_measurement;

typedef struct lod_measurement_set {
    lod_measurement *measurements;
    uint32_t count;
    lod_status (*make)(const void *source, uint32_t key, const lod_allocator *allocator, lod_mesh *mesh);
    const void *source;
    bool distance_alone; /* For lod_measure_meshes. */
} lod_measurement_set;

/* Sets the error of every mesh in the set, in model units and in parallel. Sampling can only understate
 * it. */
lod_status lod_hausdorff_measure(const lod_hausdorff *hausdorff, const lod_parallel *parallel,
                                 const lod_measurement_set *set);

/* The same with a lod_hausdorff of its own, adding the time taken to the report. */
lod_status lod_measure_meshes(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                              lod_report *report);

/* Whether a later mesh of the set is as accurate with fewer triangles, so that no error would ever select this one. */
bool lod_measurement_is_dominated(const lod_measurement_set *set, uint32_t index);

#endif

/* The one error that every method selects by: a mesh's Hausdorff distance from the full mesh, or its error of
 * appearance if that is more. With a skin, the distance is the greatest in any key pose. */
#ifndef LOD_ERROR_MEASURE_H
#define LOD_ERROR_MEASURE_H

#include "error/appearance.h"
#include "error/posed_distance.h"

/* A method that could offer more meshes than this measures this many. */
#define LOD_MAX_MEASURED 32u

/* The full mesh, ready for any threads to measure against. */
typedef struct lod_reference {
    lod_allocator allocator;
    lod_surface surface;
    lod_posed_surface posed; /* All zero without a skin. */
    lod_looks looks;         /* None for distance alone. */
    double zero;             /* Errors up to this are rounding, and are reported as 0. */
    double spacing;          /* Of samples, where faces need them. */
} lod_reference;

/* It lives in the pool. `seen` has the model's triangles in any order, to sample its looks from; NULL measures distance
 * alone. */
lod_status lod_reference_create(lod_pool *pool, const lod_model *model, const lod_mesh *seen, lod_reference *reference);

/* Raises *error to the mesh's, which is infinite without a triangle, or with a position that is not finite or a binding
 * past the last. Thread-safe.
 */
lod_status lod_measure(const lod_reference *reference, const lod_mesh *mesh, float *error);

/* The same for a mesh that is a geomorph on its way. */
lod_status lod_measure_morph(const lod_reference *reference, const lod_mesh *mesh, const lod_morph_state *morph,
                             float *error);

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
lod_status lod_measure_against(const lod_reference *reference, const lod_parallel *parallel,
                               const lod_measurement_set *set);

/* The same with a lod_reference of its own, adding the time taken to the report. */
lod_status lod_measure_meshes(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                              lod_report *report);

/* Whether a later mesh of the set is as accurate with fewer triangles, so that no error would ever select this one. */
bool lod_measurement_is_dominated(const lod_measurement_set *set, uint32_t index);

#endif

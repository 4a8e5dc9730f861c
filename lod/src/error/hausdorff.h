/* The one error that every method selects by: the greatest distance between a mesh and the full mesh, in either
 * direction (the Hausdorff distance), found by sampling as in Metro (Cignoni, Rocchini and Scopigno 1998). Where the
 * full mesh has charts, a share of the distance from each point to its own chart counts too. */
#ifndef LOD_ERROR_HAUSDORFF_H
#define LOD_ERROR_HAUSDORFF_H

#include "mesh/bvh.h"

/* A method that could offer more meshes than this measures this many. */
#define LOD_CHECKPOINTS 32u

typedef struct lod_yardstick {
    lod_pool pool;
    const lod_mesh *full;
    const float *chart_widths; /* Or NULL. */
    lod_bvh bvh;
    double zero; /* Errors up to this are rounding, and are reported as 0. */
    /* Samples lie no further apart than this, or than twice the error found so far. Probes come by the million, and so
     * have a wider spacing on meshes with large faces. */
    double spacing, probe_spacing;
} lod_yardstick;

/* Destroy the yardstick even if this fails. */
lod_status lod_yardstick_create(const lod_model *model, const lod_allocator *allocator, lod_yardstick *yardstick);
void lod_yardstick_destroy(lod_yardstick *yardstick);

/* A point's distance from a surface. It is exact if it comes near the worst error, and otherwise an upper bound. */
typedef struct lod_sounding {
    vec position;
    double distance;
    uint32_t nearest; /* As lod_bvh_distance's hint. */
} lod_sounding;

/* Both return the greater of `worst` and the distance from the full mesh: of a point, whose sounding comes in with a
 * hint, and of a triangle whose corners have been sounded. */
double lod_yardstick_sound(const lod_yardstick *yardstick, vec position, double worst, lod_sounding *sounding);
double lod_yardstick_probe(const lod_yardstick *yardstick, const lod_sounding *const corner[3], double worst);

/* Raises *worst to the greatest distance from any point of a mesh to a surface. */
lod_status lod_yardstick_search(const lod_yardstick *yardstick, const lod_mesh *from, const lod_bvh *to, double *worst);

/* What lod_bvh_search needs to look only at one chart of a mesh, or with chart 0 at all of it. */
typedef struct lod_chart_query {
    const lod_mesh *mesh;
    vec position;
    uint16_t chart;
} lod_chart_query;

double lod_judge_within_chart(const void *query, uint32_t triangle);

typedef struct lod_checkpoint {
    const lod_mesh *mesh; /* NULL has `make` build it for the occasion. */
    uint32_t key;         /* For `make`. */
    float error;          /* In: an error that the mesh is known to reach, or 0. Out: its error. */
    uint32_t triangles;   /* Out. A mesh with none has an infinite error. */
    lod_status status;    /* Out. */
} lod_checkpoint;

typedef struct lod_survey {
    lod_checkpoint *checkpoints;
    uint32_t count;
    lod_status (*make)(const void *source, uint32_t key, const lod_allocator *allocator, lod_mesh *mesh);
    const void *source;
} lod_survey;

/* Measures every checkpoint, in parallel. */
lod_status lod_yardstick_survey(const lod_yardstick *yardstick, const lod_parallel *parallel, const lod_survey *survey);

/* The same with a yardstick of its own, adding the time taken to the report. */
lod_status lod_survey_model(const lod_setup *setup, const lod_model *model, const lod_survey *survey,
                            lod_report *report);

/* Whether a later checkpoint is as accurate with fewer triangles, so that no error would ever select this one. */
bool lod_survey_is_outdone(const lod_survey *survey, uint32_t index);

#endif

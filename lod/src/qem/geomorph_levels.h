/* Which steps of a progressive mesh `collapse` uploads as levels, and the error all the way along the morphs between
 * them. A place on that way is a stage: a level's number plus the share of its morph that is done. */
#ifndef LOD_QEM_GEOMORPH_LEVELS_H
#define LOD_QEM_GEOMORPH_LEVELS_H

#include "error/levels.h"
#include "mesh/progressive_mesh.h"

typedef struct lod_geomorph {
    uint32_t level_count;
    uint32_t steps[LOD_MAX_LEVELS];
    lod_error_curve curve; /* Has a key at every level. */
    float *step_errors;    /* For every step, never falling. It lives in the progressive mesh's pool. */
} lod_geomorph;

/* Levels `ratio` apart in triangles, with nothing measured. */
void lod_geomorph_by_count(const lod_progressive *progressive, double ratio, lod_geomorph *plan);

/* Levels at least that far apart, each the last step before the error rises. */
lod_status lod_geomorph_by_error(const lod_setup *setup, const lod_model *model, lod_progressive *progressive,
                                 double ratio, lod_geomorph *plan);

#endif

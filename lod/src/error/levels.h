/* A chain of meshes from fine to coarse, while it is built. */
#ifndef LOD_ERROR_LEVELS_H
#define LOD_ERROR_LEVELS_H

#include "core/memory.h"

/* Enough for ratios up to 0.9 on the largest mesh that 32-bit indices allow. */
#define LOD_MAX_LEVELS 200u

#define LOD_MAX_CURVE_KEYS 216u

/* Error against stage, which is a level's number plus the share of its morph that is done. Neither ever falls. A chain
 * that does not morph has one key for each level, and under the distance policy there are none. */
typedef struct lod_error_curve {
    uint32_t count;
    float stages[LOD_MAX_CURVE_KEYS], errors[LOD_MAX_CURVE_KEYS];
} lod_error_curve;

static inline void lod_error_curve_add(lod_error_curve *curve, float stage, float error) {
    assert(curve->count < LOD_MAX_CURVE_KEYS && (!curve->count || stage > curve->stages[curve->count - 1]));
    curve->stages[curve->count] = stage;
    curve->errors[curve->count++] = error;
}

/* For a chain that does not morph. */
static inline float lod_level_error(const lod_error_curve *curve, uint32_t level) {
    assert(!curve->count || level < curve->count);
    return curve->count ? curve->errors[level] : LOD_UNMEASURED;
}

/* The same for any chain, by a search. */
float lod_unmorphed_error(const lod_error_curve *curve, uint32_t level);

/* The last of `count` errors, which never fall, that is within max_error. A max_error of 0 gives the first. */
static inline uint32_t lod_coarsest_within(const float *errors, uint32_t count, float max_error) {
    uint32_t level = 0;
    for (uint32_t span = max_error > 0 ? count : 1; span > 1; span -= span / 2)
        level += errors[level + span / 2] <= max_error ? span / 2 : 0;
    return level;
}

/* A chain while it is built. All of it belongs to the setup's allocator. */
typedef struct lod_levels {
    uint32_t count;
    lod_mesh meshes[LOD_MAX_LEVELS];
    lod_vertex *targets[LOD_MAX_LEVELS]; /* For every level or for none. */
    lod_error_curve curve;
} lod_levels;

/* Gives thin parts their area back in every level after the first, and makes the morph targets follow. `widened`,
 * unless it is NULL, receives for each level whether it changed. */
lod_status lod_levels_restore_area(const lod_allocator *allocator, const lod_model *model, lod_levels *levels,
                                   bool *widened);

/* Under the error policy, measures each level against the model and fills in the curve. A level's error is raised to
 * that of any finer one. The levels must not morph. */
lod_status lod_levels_measure(const lod_setup *setup, const lod_model *model, lod_levels *levels, lod_report *report);

#endif

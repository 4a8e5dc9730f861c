/* A chain of meshes from fine to coarse, while it is built. */
#ifndef LOD_ERROR_LEVELS_H
#define LOD_ERROR_LEVELS_H

#include "core/memory.h"

/* Enough for ratios up to 0.9 on the largest mesh that 32-bit indices allow. */
#define LOD_MAX_LEVELS 200u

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
    float errors[LOD_MAX_LEVELS]; /* They never fall. With targets, each covers the morph that leads to its level. */
    bool measured;                /* Otherwise there are no errors. */
    uint32_t first_baked;         /* The levels from here on are drawn with the atlas; 0 if none is. */
    lod_atlas atlas;
    uint8_t *texels; /* Of all its maps. */
} lod_levels;

void lod_levels_destroy(const lod_allocator *allocator, lod_levels *levels);

static inline float lod_level_error(const lod_levels *levels, uint32_t level) {
    return levels->measured ? levels->errors[level] : LOD_UNMEASURED;
}

static inline const lod_atlas *lod_level_atlas(const lod_levels *levels, uint32_t level) {
    return levels->first_baked && level >= levels->first_baked ? &levels->atlas : NULL;
}

/* Under the error policy, measures each level against the model and fills in the errors. A level's error is raised to
 * that of any finer one. The levels must not morph. */
lod_status lod_levels_measure(const lod_setup *setup, const lod_model *model, lod_levels *levels, lod_report *report);

#endif

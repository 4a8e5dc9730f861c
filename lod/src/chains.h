/* What the methods that build ahead have in common: each model is a chain of levels, from fine to coarse, packed into
 * one geometry that is uploaded once. */
#ifndef LOD_CHAINS_H
#define LOD_CHAINS_H

#include "batch.h"

/* Enough for ratios up to 0.9 on the largest mesh that 32-bit indices allow. */
#define LOD_MAX_LEVELS 200u

#define LOD_MAX_KNOTS 216u

/* Error against stage, which is a level's number plus the share of its morph that is done. Neither ever falls. A chain
 * that does not morph has one knot for each level, and under the distance policy there are none. */
typedef struct lod_error_curve {
    uint32_t count;
    float stages[LOD_MAX_KNOTS], errors[LOD_MAX_KNOTS];
} lod_error_curve;

static inline void lod_error_curve_add(lod_error_curve *curve, float stage, float error) {
    curve->stages[curve->count] = stage;
    curve->errors[curve->count++] = error;
}

/* For a chain that does not morph. */
static inline float lod_level_error(const lod_error_curve *curve, uint32_t level) {
    return curve->count ? curve->errors[level] : LOD_UNMEASURED;
}

/* A chain while it is built. All of it belongs to the setup's allocator. */
typedef struct lod_levels {
    uint32_t count;
    lod_mesh meshes[LOD_MAX_LEVELS];
    lod_vertex *targets[LOD_MAX_LEVELS]; /* For every level or for none. */
    lod_error_curve curve;
} lod_levels;

/* Adds a model's levels to an empty `levels`; what it has added is freed for it if it fails. */
typedef lod_status lod_levels_builder(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report);

typedef struct lod_chain {
    uint32_t count;
    uint32_t first_slot; /* The batch's slot for level 0. The slots for fading levels follow the last level's. */
    lod_error_curve curve;
    uint32_t geometry;
    bool uploaded, morphs;
    uint32_t index_counts[LOD_MAX_LEVELS];
    lod_range *ranges; /* With levels for slots. */
    uint32_t range_count;
} lod_chain;

typedef struct lod_chains {
    lod_pool pool;
    const lod_setup *setup;
    lod_chain *chains;    /* For each model. */
    lod_pool object_pool; /* For the rest, which depend on the objects. */
    lod_batch batch;
    void *memory; /* Free for the method's own use. */
} lod_chains;

/* Sets *state, for lod_chains_destroy, even if it fails. */
lod_status lod_chains_create(const lod_setup *setup, lod_levels_builder *build, void **state, lod_report *report);
lod_status lod_chains_attach(void *state, lod_report *report);
/* The same with slots for fading, in which each object may be drawn twice. */
lod_status lod_chains_attach_fading(void *state, lod_report *report);
void lod_chains_destroy(void *state);

/* Selection for chains of one level. */
lod_status lod_chains_select_first(void *state, const lod_frame *frame, lod_draw_list *list);

/* A method's `extract`, for one whose only meshes are its levels. */
lod_status lod_chains_extract(const lod_setup *setup, lod_levels_builder *build, uint32_t max_triangles,
                              lod_extraction *extraction);

/* The coarsest level that has at least this many triangles, or level 0. */
uint32_t lod_chain_level_with(const lod_chain *chain, float triangles);

#endif

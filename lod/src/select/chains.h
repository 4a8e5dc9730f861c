/* What the methods that build ahead have in common: each model is a chain of levels, from fine to coarse, packed into
 * one geometry that is uploaded once. A crown that is thinned has a second chain, and its objects draw a level of each.
 */
#ifndef LOD_SELECT_CHAINS_H
#define LOD_SELECT_CHAINS_H

#include "foliage/impostors.h"
#include "foliage/thinning.h"
#include "select/batch.h"

/* Adds a model's levels to an empty `levels`; what it has added is freed for it if it fails. */
typedef lod_status lod_levels_builder(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report);

typedef struct lod_chains_def {
    lod_levels_builder *build;
    lod_thinning thinning;
    bool keeps_authored;            /* Models with levels of their own are not thinned. */
    const double *impostor_options; /* Or NULL. */
} lod_chains_def;

typedef struct lod_chain {
    uint32_t count;              /* Of meshes. The level after them is the impostor's, whether or not there is one. */
    uint32_t first_slot;         /* The batch's slot for level 0. The slots for fading levels follow the impostor's. */
    struct lod_chain *next;      /* The same model's other chain, or NULL. */
    lod_impostor_level impostor; /* Only in a model's first chain. */
    float share;                 /* Of the model's triangles. */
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
    lod_chain *chains;    /* The first of each model. */
    uint32_t most_chains; /* That any model has. */
    lod_pool object_pool; /* For the rest, which depend on the objects. */
    lod_batch batch;
    void *memory; /* Free for the method's own use. */
} lod_chains;

/* Both set *state, for lod_chains_destroy, even if they fail. */
lod_status lod_chains_create(const lod_setup *setup, lod_levels_builder *build, void **state, lod_report *report);
lod_status lod_chains_create_with(const lod_setup *setup, const lod_chains_def *def, void **state, lod_report *report);
lod_status lod_chains_attach(void *state, lod_report *report);

/* The same with slots for fading, in which each object may be drawn twice. */
lod_status lod_chains_attach_fading(void *state, lod_report *report);
void lod_chains_destroy(void *state);

/* Selection for chains of one level. */
lod_status lod_chains_select_first(void *state, const lod_frame *frame, lod_draw_list *list);

/* A method's `extract`, for one whose only meshes are its levels, which must not morph. */
lod_status lod_chains_extract(const lod_setup *setup, lod_levels_builder *build, uint32_t max_triangles,
                              lod_extraction *extraction);
lod_status lod_chains_extract_with(const lod_setup *setup, const lod_chains_def *def, uint32_t max_triangles,
                                   lod_extraction *extraction);

/* The coarsest level that has at least this many triangles, or level 0. */
uint32_t lod_chain_level_with(const lod_chain *chain, float triangles);

#endif

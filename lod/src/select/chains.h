/* What the methods that build ahead have in common: each model is a chain of levels, from fine to coarse, packed into
 * one geometry that is uploaded once. Some parts have chains of their own, and an object draws a level of each. */
#ifndef LOD_SELECT_CHAINS_H
#define LOD_SELECT_CHAINS_H

#include "foliage/impostors.h"
#include "select/chain_parts.h"

typedef struct lod_chain {
    uint32_t count;               /* Of meshes. The level after them is the impostor's, whether or not there is one. */
    uint32_t first_slot;          /* The batch's slot for level 0. The slots for fading levels follow the impostor's. */
    struct lod_chain *next;       /* The same model's next chain, or NULL. */
    lod_impostor_level impostor;  /* Only in a model's first chain. */
    float share;                  /* Of the model's triangles. */
    float errors[LOD_MAX_LEVELS]; /* As in lod_levels, or each LOD_UNMEASURED. */
    uint32_t geometries[2], geometry_count; /* Of the plain levels, and of any baked ones. */
    bool morphs;
    uint32_t index_counts[LOD_MAX_LEVELS];
    lod_range *ranges; /* With levels for slots. */
    uint32_t range_count;
} lod_chain;

/* The state of a method that draws chains. Its model data is the model's first lod_chain. */
typedef struct lod_chains {
    lod_method_state base;
    uint32_t most_chains; /* That any model has. */
    bool has_choices;     /* Some chain has more than one level. */
    void *history;        /* For the method's own use. */
} lod_chains;

static inline lod_chain *lod_chain_of(const lod_chains *chains, uint32_t model) {
    return (lod_chain *)chains->base.models + model;
}

/* The part of a lod_builtin that all such methods share. */
#define LOD_CHAIN_FUNCTIONS                                                                                            \
    .state_size = sizeof(lod_chains), .model_size = sizeof(lod_chain), .extract = lod_chains_extract,                  \
    .upload = lod_chains_upload, .retire = lod_chains_retire

/* Defines a method that only builds levels, and draws the coarsest that the policy allows. */
#define LOD_CHAIN_METHOD(id, builder, ...)                                                                             \
    LOD_BUILTIN(id, LOD_CHAIN_FUNCTIONS, .build = (builder), .attach = lod_chains_attach,                              \
                .method.select = lod_chains_select, __VA_ARGS__)

/* As lod_builtin's and lod_method's functions of these names. */
lod_status lod_chains_extract(const lod_setup *setup, const lod_built_model *built, uint32_t max_triangles,
                              lod_extraction *extraction);
lod_status lod_chains_upload(void *state, uint32_t model, const lod_built_model *built);
lod_status lod_chains_attach(void *state, lod_report *report);
lod_status lod_chains_attach_fading(void *state, lod_report *report); /* With room to draw each object twice. */
lod_status lod_chains_select(void *state, const lod_frame *frame, lod_draw_list *list); /* One chain, no impostor. */
void lod_chains_retire(void *state);

/* The coarsest level that has at least this many triangles, or level 0. */
uint32_t lod_chain_level_with(const lod_chain *chain, float triangles);

#endif

/* Gives each part of a model that needs it a chain of its own: cards, and what a bake must leave plain. */
#ifndef LOD_SELECT_CHAIN_PARTS_H
#define LOD_SELECT_CHAIN_PARTS_H

#include "foliage/thinning.h"
#include "qem/progressive_chain.h"
#include "select/builtin.h"

/* Adds a model's levels to `levels`. What it has added is freed for it if it fails. */
typedef lod_status lod_levels_builder(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report);

typedef struct lod_chains_def {
    lod_levels_builder *build;
    const lod_chain_def *bake; /* How to space baked levels; or NULL for none. Its setup and model are not read. */
    lod_thinning thinning;     /* With a ratio of 0, cards go to `build`. */
} lod_chains_def;

lod_status lod_chains_build(const lod_setup *setup, uint32_t model, const lod_chains_def *def, lod_built_model *built,
                            lod_report *report);

#endif

/* A file's chain on the turntable, with each level's distance from the full mesh and the place where it takes over. */
#ifndef CHAINS_EXAMINED_CHAIN_H
#define CHAINS_EXAMINED_CHAIN_H

#include "chains/chain_file.h"
#include "chains/surface_match.h"
#include "chains/tradeoff.h"

/* It must stay in place. Its lengths are in radii of the frame, unless they say otherwise. */
typedef struct examined_chain {
    turntable *table;
    const file_chain *source;
    lod_model *model;
    lod_model *still;                   /* Of the full mesh at rest; the same without a rig. */
    lod_mesh at_rest[ASSET_MAX_LEVELS]; /* The asset's own without a rig. */
    full_surface surface;
    lod_sphere frame; /* Round the full mesh at rest, in the asset's units. */
    exhibit exhibits[ASSET_MAX_LEVELS];
    double distances[ASSET_MAX_LEVELS]; /* Hausdorff's, in any pose, */
    double distances_at_rest[ASSET_MAX_LEVELS];
    double stated_errors[ASSET_MAX_LEVELS]; /* 0 where the file gives none. */
    double switches[ASSET_MAX_LEVELS];      /* From the eye to the centre: the nearest that is stated, or 0. */
    judged_level levels[ASSET_MAX_LEVELS];
    judged_chain judged; /* With the errors that lodbench selects by. */
    tradeoff_reference reference;
} examined_chain;

/* With `frame` NULL it has its own. The source must outlive it. Destroy it even if this fails. */
bool examined_chain_create(turntable *t, const file_chain *source, const lod_sphere *frame, examined_chain *c,
                           problem *p);
void examined_chain_destroy(examined_chain *c);

/* As if the file had stated this error for the level, and nothing else. */
void examined_chain_restate(examined_chain *c, uint32_t level, double error);

/* Where the level takes over: as stated, or else as lodbench would have it. */
double examined_chain_switch(const examined_chain *c, uint32_t level);

#endif

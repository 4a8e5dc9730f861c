/* The levels of foliage cards: fewer and larger, with the same area in all. */
#ifndef LOD_FOLIAGE_THINNING_H
#define LOD_FOLIAGE_THINNING_H

#include "error/levels.h"

typedef struct lod_thinning {
    double ratio; /* Each level's cards over the one before. 0 leaves cards to the method's simplifier. */
    uint32_t most_levels;
    bool morphs;
} lod_thinning;

/* Adds the levels of a lod_card_split's cards to an empty `levels`. */
lod_status lod_thin_cards(const lod_setup *setup, const lod_model *cards, const lod_thinning *def, lod_levels *levels,
                          lod_report *report);

#endif

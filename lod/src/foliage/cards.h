/* Finds a model's cards: the many small, nearly flat components that make foliage. */
#ifndef LOD_FOLIAGE_CARDS_H
#define LOD_FOLIAGE_CARDS_H

#include <lod/lod.h>

/* A model with fewer cards is not thinned, and thinning stops at this many. */
#define LOD_FEWEST_CARDS 16u

typedef struct lod_card_split {
    lod_model *cards; /* NULL for a model with too few, and then so is `body`. */
    lod_model *body;  /* All the rest, or NULL if there is none. */
} lod_card_split;

lod_status lod_model_has_cards(const lod_allocator *allocator, const lod_model *model, bool *has_cards);

/* Splits a model into its cards and the rest. Destroy the split even if this fails. */
lod_status lod_card_split_create(const lod_allocator *allocator, const lod_model *model, lod_card_split *split);
void lod_card_split_destroy(lod_card_split *split);

#endif

/* Finds a model's cards: the many small, nearly flat parts that make a crown of leaves. */
#ifndef LOD_FOLIAGE_CARDS_H
#define LOD_FOLIAGE_CARDS_H

#include <lod/lod.h>

/* A model with fewer has no crown, and thinning stops at this many. */
#define LOD_FEWEST_CARDS 16u

typedef struct lod_crown {
    lod_model *cards; /* NULL for a model with no crown, and then so is the next. */
    lod_model *body;  /* All the rest, or NULL if there is none. */
} lod_crown;

/* Destroy the crown even if this fails. */
lod_status lod_crown_create(const lod_allocator *allocator, const lod_model *model, lod_crown *crown);
void lod_crown_destroy(lod_crown *crown);

#endif

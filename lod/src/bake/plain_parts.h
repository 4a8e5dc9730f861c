/* The parts of a model that cannot share the one material of a baked level. */
#ifndef LOD_BAKE_PLAIN_PARTS_H
#define LOD_BAKE_PLAIN_PARTS_H

#include <lod/lod.h>

typedef struct lod_bake_split {
    bool has_plain, has_baked;
    bool double_sided;        /* What the baked material is to be. */
    lod_model *plain, *baked; /* NULL unless it has both. */
} lod_bake_split;

/* A connected part stays plain if any of its materials is no_bake, or is not lit and sided as most of the surface is.
 * Destroy the split even if this fails. */
lod_status lod_bake_split_create(const lod_allocator *allocator, const lod_model *model, lod_bake_split *split);
void lod_bake_split_destroy(lod_bake_split *split);

#endif

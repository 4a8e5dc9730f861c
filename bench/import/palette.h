/* The materials and textures that an asset's triangles use, shared among the files of its levels. */
#ifndef IMPORT_PALETTE_H
#define IMPORT_PALETTE_H

#include "import/draft.h"

/* Start with all zero but for `skip_textures`. */
typedef struct palette {
    bool skip_textures;
    LIST(asset_material) materials;
    LIST(asset_texture) textures;
    json_t *places; /* In those lists, by a hash of what each was made from. */
    double texels;
} palette;

/* What a draft's material became. */
typedef struct palette_entry {
    bool ready;
    uint32_t material;
    float color[4]; /* To multiply into its vertices. */
} palette_entry;

/* A texture that cannot be found or decoded is a warning. */
bool palette_add(palette *pal, draft *d, uint32_t material, palette_entry *entry);

/* Hands the lists to the asset, and frees the rest. */
void palette_finish(palette *pal, asset *a);

#endif

/* The textures that a model's or a level's materials use, each made once. */
#ifndef IMPORT_MATERIALS_TEXTURE_TABLE_H
#define IMPORT_MATERIALS_TEXTURE_TABLE_H

#include "import/core/raw_mesh.h"
#include "import/materials/texture_convert.h"

typedef LIST(asset_texture) texture_list;

/* Start with all zero but for `skips_texels`. The owner takes the textures, and releases `places`. */
typedef struct texture_table {
    bool skips_texels;
    texture_list textures;
    json_t *places; /* In that list, by a hash of what each was made from. */
    double texels;
} texture_table;

/* Which function of texture_convert.h makes a texture from its images. */
typedef enum texture_conversion {
    CONVERT_NONE,
    CONVERT_MASK,
    CONVERT_PACK,
    CONVERT_BUMP,
    CONVERT_SPECULAR
} texture_conversion;

typedef struct texture_recipe {
    texture_conversion conversion;
    map_slot slot;
    uint32_t images[2];       /* The raw mesh's, or ASSET_NONE. */
    float alpha_use;          /* Materials that differ in this need other mipmaps, so they share no texture. */
    specular_surface factors; /* For CONVERT_SPECULAR. */
} texture_recipe;

typedef struct texture_place {
    uint32_t texture; /* ASSET_NONE if neither image could be read. */
    bool has_image[2];
} texture_place;

/* An image that cannot be found or decoded is a warning. */
bool texture_table_add(texture_table *table, raw_mesh *d, const texture_recipe *recipe, texture_place *place);

void texture_list_destroy(texture_list *list);

#endif

/* The materials and textures that an asset's triangles use, shared among the files of its levels. */
#ifndef IMPORT_MATERIAL_TABLE_H
#define IMPORT_MATERIAL_TABLE_H

#include "import/asset.h"
#include "import/core/raw_mesh.h"

/* Start with all zero but for `skip_textures`. */
typedef struct material_table {
    bool skip_textures;
    LIST(asset_material) materials;
    LIST(asset_texture) textures;
    json_t *places; /* In those lists, by a hash of what each was made from. */
    double texels;
} material_table;

/* What a raw mesh's material became. */
typedef struct material_entry {
    bool ready;
    uint32_t material;
    float color[4]; /* To multiply into its vertices. */
} material_entry;

/* A texture that cannot be found or decoded is a warning. */
bool material_table_add(material_table *table, raw_mesh *d, uint32_t material, material_entry *entry);

/* Hands the lists to the asset, and frees the rest. */
void material_table_finish(material_table *table, asset *a);

#endif

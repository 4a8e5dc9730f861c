/* The materials that one asset's triangles use, shared among the files of its levels. */
#ifndef IMPORT_MATERIALS_MATERIAL_TABLE_H
#define IMPORT_MATERIALS_MATERIAL_TABLE_H

#include "import/materials/texture_table.h"

/* Start with `textures` set and the rest zero. The owner takes the materials, and releases `places`. */
typedef struct material_table {
    texture_table *textures;
    LIST(asset_material) materials;
    json_t *places; /* In that list, by a hash of each. */
    uint64_t user;  /* Equal materials are one only while this is the same. */
} material_table;

/* What a raw mesh's material became. It starts as zeros, and may serve several tables with the same textures. */
typedef struct material_entry {
    bool ready;
    asset_material look;
    float color[4]; /* To multiply into its vertices. */
    short_text key;
} material_entry;

/* Gives the material's place in the table. */
bool material_table_add(material_table *table, raw_mesh *d, uint32_t material, material_entry *entry, uint32_t *place);

#endif

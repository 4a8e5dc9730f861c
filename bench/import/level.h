/* Makes one level of an asset from a raw mesh: in floats, with cracks closed, with normals, and welded. */
#ifndef IMPORT_LEVEL_H
#define IMPORT_LEVEL_H

#include "import/asset.h"
#include "import/level_assignment.h"
#include "import/material_table.h"

typedef struct level_def {
    raw_mesh *raw;
    const chain *chain;
    uint32_t level; /* In that chain. */
    asset_up up;
    material_table *materials;
    material_entry *entries; /* For each of the raw mesh's materials. They start as zeros, and serve all its levels. */
} level_def;

/* Adds the asset's next level. The first sets its origin. */
bool level_add(const level_def *def, asset *a);

#endif

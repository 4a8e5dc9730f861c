/* Makes one level of an asset from a draft: in floats, with cracks closed, with normals, and welded. */
#ifndef IMPORT_LEVEL_H
#define IMPORT_LEVEL_H

#include "import/chain.h"
#include "import/palette.h"

typedef struct level_def {
    draft *draft;
    const chain *chain;
    uint32_t level; /* In that chain. */
    asset_up up;
    palette *palette;
    palette_entry *entries; /* For each of the draft's materials. They start as zeros, and serve all its levels. */
} level_def;

/* Adds the asset's next level. The first sets its origin. */
bool level_add(const level_def *def, asset *a);

#endif

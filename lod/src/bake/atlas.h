/* Bakes several levels of one model into one atlas. Each has charts and texels of its own, and the small charts of
 * coarse levels fill the gaps between the large ones. */
#ifndef LOD_BAKE_ATLAS_H
#define LOD_BAKE_ATLAS_H

#include "bake/maps.h"
#include "mesh/surface.h"

#define LOD_LONGEST_ATLAS_SIDE 8192.0

typedef struct lod_bake_level {
    const lod_mesh *bare;   /* Positions and bindings alone, welded. */
    double distance, texel; /* From the source, and the side of one; in model units. */
    uint32_t gutter;        /* Texels. */
    lod_mesh baked;         /* Out, for the caller to destroy even after a failure. */
} lod_bake_level;

typedef struct lod_atlas_def {
    const lod_setup *setup;
    const lod_shader *shader;
    const lod_surface *source;
    lod_bake_level *levels;
    uint32_t level_count;
    double most_texels; /* In each map. */
} lod_atlas_def;

/* Fills in planned maps. If they would be larger than allowed, it only sets their size. */
lod_status lod_atlas_bake(const lod_atlas_def *def, lod_maps *maps);

#endif

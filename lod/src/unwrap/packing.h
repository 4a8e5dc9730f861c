/* Packs charts into an atlas by their outlines, largest first, each in the highest place where it fits. */
#ifndef LOD_UNWRAP_PACKING_H
#define LOD_UNWRAP_PACKING_H

#include "unwrap/unwrap.h"

/* Turns each chart by right angles and sets its corner. Its UVs are then texels from there, with its gutter before
 * them. No chart comes within another's gutter and its own. `size` receives the atlas's width and height. */
lod_status lod_pack(const lod_allocator *allocator, lod_atlas_chart *charts, uint32_t count, uint32_t size[2]);

#endif

/* Replaces the coarse levels of a chain by baked ones. They are simplified by their shape alone, and their maps restore
 * the rest.
 *
 * Each texel shows a point of the full mesh that is no further away than the level's distance, and filtering spreads it
 * by a texel. So whatever is seen on the full mesh is still seen within those two together, and that is the error. */
#ifndef LOD_BAKE_BAKED_LEVELS_H
#define LOD_BAKE_BAKED_LEVELS_H

#include "qem/progressive_chain.h"

/* `levels` is the model's plain chain, and the def is as for that. It stays as it is where a bake would gain nothing,
 * and the report then says so. */
lod_status lod_bake_levels(const lod_chain_def *def, bool double_sided, lod_levels *levels, lod_report *report);

#endif

/* The levels that are baked onto: simplified by their shape alone, with no seams, paint or shading to hold them back.
 */
#ifndef LOD_BAKE_BARE_LEVELS_H
#define LOD_BAKE_BARE_LEVELS_H

#include "qem/progressive_chain.h"

/* Fills in empty `levels`, unmeasured, for the def's model. Their vertices have only positions and bindings, and the
 * material of its first. */
lod_status lod_bare_levels_build(const lod_chain_def *def, bool double_sided, lod_levels *levels);

#endif

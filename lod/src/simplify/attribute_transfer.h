/* Gives attributes back to triangles that were simplified with some of their mesh's vertices joined. */
#ifndef LOD_SIMPLIFY_ATTRIBUTE_TRANSFER_H
#define LOD_SIMPLIFY_ATTRIBUTE_TRANSFER_H

#include "mesh/border.h"

/* `simplified` indexes the vertices of `source`, and its corners may be any vertices that `weld_mode` joins. Each
 * triangle of the result lies within one UV chart and material, and the border's points keep normals of their own. The
 * caller destroys it. */
lod_status lod_transfer_attributes(const lod_allocator *allocator, const lod_mesh *source, const lod_mesh *simplified,
                                   lod_weld_mode weld_mode, const lod_border *border, lod_mesh *result);

#endif

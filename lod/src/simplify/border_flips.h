/* Takes out the fins and folds that meshoptimizer leaves along a locked border, by flipping edges (Lawson 1972). That
 * keeps every vertex and the number of triangles. */
#ifndef LOD_SIMPLIFY_BORDER_FLIPS_H
#define LOD_SIMPLIFY_BORDER_FLIPS_H

#include "mesh/border.h"

/* Rewrites the mesh's indices. `defective`, zeros for each vertex, receives 1 at the border's vertices that still touch
 * a defective triangle, or an edge that should be open and is not. */
lod_status lod_flip_border_edges(const lod_allocator *allocator, const lod_border *border, lod_mesh *mesh,
                                 uint8_t *defective);

#endif

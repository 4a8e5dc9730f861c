/* Every call into meshoptimizer, and every test of its version. It allocates through its own process-wide hook. */
#ifndef LOD_MESHOPT_H
#define LOD_MESHOPT_H

#include <lod/lod.h>

void lod_meshopt_order_for_cache(lod_mesh *mesh);

/* A mesh ready to draw, with at most `triangles` where meshoptimizer can get there. It may come back empty.
 * normal_weight counts only with a version that simplifies by attributes. */
lod_status lod_meshopt_simplify(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t triangles,
                                float normal_weight, lod_mesh *simplified);

#endif

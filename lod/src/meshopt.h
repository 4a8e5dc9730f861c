/* Every call into meshoptimizer, and every test of its version. It allocates through its own process-wide hook. */
#ifndef LOD_MESHOPT_H
#define LOD_MESHOPT_H

#include <lod/lod.h>

void lod_meshopt_order_for_cache(lod_mesh *mesh);

/* These rewrite the mesh's indices, to at most `triangles` where they can get there and perhaps to none, and return
 * meshoptimizer's estimate of the error in model units. normal_weight counts only with a version that simplifies
 * by attributes. */
double lod_meshopt_simplify(lod_mesh *mesh, uint32_t triangles, float normal_weight);
/* By a grid, without regard to connections or attributes. */
double lod_meshopt_cluster_vertices(lod_mesh *mesh, uint32_t triangles);

#endif

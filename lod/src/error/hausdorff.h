/* The two-sided Hausdorff distance.
 *
 * Where one mesh lies over the other like a height field, the greatest distance is at a vertex of either, or where
 * their edges cross. Following the finer mesh's edges across the other finds those places and bounds all between them.
 * Only the triangles where that fails, at borders, folds and steep walls, are sampled all over. */
#ifndef LOD_ERROR_HAUSDORFF_H
#define LOD_ERROR_HAUSDORFF_H

#include "mesh/surface.h"

/* Raises *worst to the distance, in model units. Sampling, which is never closer than `spacing` but near the
 * greatest distances, can only understate it. Thread-safe; scratch memory is linear in both meshes. */
lod_status lod_hausdorff_distance(const lod_allocator *allocator, const lod_surface *fine, const lod_surface *coarse,
                                  double spacing, double *worst);

#endif

/* Closes the cracks that rounding leaves between the patches of a CAD model. */
#ifndef IMPORT_WELD_CRACKS_H
#define IMPORT_WELD_CRACKS_H

#include <lod/lod.h>

/* Where two border edges run opposite ways with their ends about `tolerance` apart or less, moves those ends together.
 * Nothing else moves. `points` is from lod_mesh_find_points, and is kept up to date. The tolerance must be at least
 * 1e-12 of the largest coordinate. */
lod_status mesh_weld_cracks(lod_mesh *mesh, uint32_t *points, double tolerance);

#endif

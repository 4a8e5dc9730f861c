/* A tile's coarser meshes, by Delaunay refinement. */
#ifndef GENERATORS_TILE_REFINE_H
#define GENERATORS_TILE_REFINE_H

#include "tile.h"

/* Refines until no vertex of the grid is more than `max_error` above or below the mesh. `error` gets the most that one
 * is. */
lod_status tile_refine_to_error(const tile *t, double max_error, const lod_allocator *allocator, lod_mesh *mesh,
                                double *error);

/* Refines until the mesh has this many triangles, and the few more that fix its angles. A higher count continues the
 * same sequence of meshes. Angles are not fixed in one that has more triangles than the grid. */
lod_status tile_refine_to_count(const tile *t, uint32_t triangles, const lod_allocator *allocator, lod_mesh *mesh);

#endif

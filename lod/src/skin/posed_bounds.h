/* Bounds that hold a mesh in every pose of its skin. */
#ifndef LOD_SKIN_POSED_BOUNDS_H
#define LOD_SKIN_POSED_BOUNDS_H

#include "core/memory.h"

/* A skinned point lies among the places that its joints would each take it to. So these hold, for every joint and pose,
 * the sphere round that joint's vertices, with a margin for the poses between the samples. */
lod_status lod_posed_bounds(const lod_allocator *allocator, const lod_skin *skin, const lod_mesh *mesh,
                            lod_bounds *bounds);

#endif

/* A sheet is often made two-sided by giving each face a reversed twin. Taken as it is, it has no border and is
 * non-manifold everywhere. So simplifiers look at one side, and the other follows. */
#ifndef LOD_MESH_DOUBLED_FACES_H
#define LOD_MESH_DOUBLED_FACES_H

#include "mesh/border.h"

/* Sets firsts[t] to the first triangle on the positions of t, and returns whether any is another. Without memory, the
 * pool has failed. */
bool lod_group_triangles(lod_pool *scratch, const lod_mesh *mesh, uint32_t *firsts);

/* Of triangles on the same three positions, all but one are twins. Those that are not agree with their neighbours on
 * which side is out. *twins receives, in the pool, a flag for each triangle; or NULL if none would be set. */
lod_status lod_find_twins(lod_pool *pool, const lod_mesh *mesh, bool **twins);

/* A copy, in the pool, in which the twins have vertices of their own, moved very slightly. The border's stay. */
lod_status lod_separate_twins(lod_pool *pool, const lod_mesh *mesh, const lod_border *border, lod_mesh *separate);

#endif

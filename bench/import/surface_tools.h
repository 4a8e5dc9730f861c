/* What a loaded mesh needs before it can be drawn. Meshes belong to the default allocator. */
#ifndef IMPORT_SURFACE_TOOLS_H
#define IMPORT_SURFACE_TOOLS_H

#include <lod/lod.h>

/* Gives a normal to each vertex whose normal is zero: smooth across edges that bend less than the crease angle, seams
 * included, and hard across the rest. It may leave equal vertices, so weld afterwards. */
lod_status mesh_fill_normals(lod_mesh *mesh, float crease_degrees);

/* Whether the mesh has no border and faces outwards, so that its back faces can never be seen. */
bool mesh_is_solid(const lod_mesh *mesh);

/* Scales and moves the mesh to fill the box from -1 to 1 along its longest side, centred and standing on y = -1. */
void mesh_fit_to_box(lod_mesh *mesh);

#endif

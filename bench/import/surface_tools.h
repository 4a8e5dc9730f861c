/* What a loaded mesh needs before it can be drawn. Meshes belong to the default allocator. */
#ifndef IMPORT_SURFACE_TOOLS_H
#define IMPORT_SURFACE_TOOLS_H

#include <lod/lod.h>

/* Whether the mesh has no border and faces outwards, so that its back faces can never be seen. */
bool mesh_is_solid(const lod_mesh *mesh);

/* Scales and moves the mesh to fill the box from -1 to 1 along its longest side, centred and standing on y = -1. */
void mesh_fit_to_box(lod_mesh *mesh);

#endif

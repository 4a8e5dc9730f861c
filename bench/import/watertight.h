/* What a loaded mesh needs before it can be drawn. Meshes belong to the default allocator. */
#ifndef IMPORT_WATERTIGHT_H
#define IMPORT_WATERTIGHT_H

#include <lod/lod.h>

/* Whether the mesh has no border and faces outwards, so that its back faces can never be seen. */
bool mesh_is_watertight(const lod_mesh *mesh);

#endif

/* Moving the library's meshes. */
#ifndef BASE_MESH_TRANSFORM_H
#define BASE_MESH_TRANSFORM_H

#include <lod/lod.h>

#include "base/affine.h"

/* With its normals and tangents. A mirror would turn the triangles inside out, so it reverses them. */
void mesh_transform(lod_mesh *mesh, const affine *by);

#endif

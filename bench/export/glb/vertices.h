/* Writing the library's vertices as a primitive's attributes. */
#ifndef EXPORT_GLB_VERTICES_H
#define EXPORT_GLB_VERTICES_H

#include "export/glb/glb.h"

typedef enum vertex_member {
    VERTEX_POSITION,
    VERTEX_NORMAL,
    VERTEX_TANGENT,
    VERTEX_UV,
    VERTEX_UV1,
    VERTEX_COLOR /* Linear, with alpha. */
} vertex_member;

/* Directions have unit length, as glTF demands. */
glb_array glb_vertex_array(const lod_mesh *mesh, vertex_member member);

/* Makes a mesh for each material, for the caller to destroy, even without memory. Some may have no triangles. */
bool mesh_split_by_material(const lod_mesh *mesh, uint32_t material_count, lod_mesh *parts);

#endif

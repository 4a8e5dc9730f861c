/* Tangents for normal-mapped vertices that a file gives none. */
#ifndef IMPORT_TANGENTS_H
#define IMPORT_TANGENTS_H

#include "import/core/asset_parts.h"

/* By MikkTSpace's rules (Mikkelsen 2008): each triangle's tangent is laid flat against the vertex's normal and weighted
 * by its angle there, and the two sides of a mirror keep their own. The mesh is welded, and belongs to the default
 * allocator. Vertices whose UVs have no area keep no tangent. */
lod_status mesh_fill_tangents(lod_mesh *mesh, const asset_material *materials);

#endif

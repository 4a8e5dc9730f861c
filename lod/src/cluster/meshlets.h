/* Splits a small mesh into meshlets, and finds their bounding spheres and normal cones. */
#ifndef LOD_CLUSTER_MESHLETS_H
#define LOD_CLUSTER_MESHLETS_H

#include "cluster/dag.h"

typedef struct lod_meshlets {
    lod_mesh mesh;
    lod_cluster *clusters; /* Their indices are those of `mesh`. */
    uint32_t cluster_count;
} lod_meshlets;

/* Reorders the mesh's triangles as it goes. Destroy the meshlets even if this fails. */
lod_status lod_meshlets_create(const lod_allocator *allocator, lod_mesh *mesh, bool has_twins, lod_meshlets *meshlets);
void lod_meshlets_destroy(const lod_allocator *allocator, lod_meshlets *meshlets);

/* Grows a sphere until it holds another, with room for rounding. One with a negative radius is empty. */
void lod_sphere_enclose(lod_sphere *sphere, const lod_sphere *other);

/* The same about its present centre. */
void lod_sphere_reach(lod_sphere *sphere, const lod_sphere *other);

/* Puts the mesh's triangles in `indices` so that every `size` in a row, a multiple of a meshlet's, are close
 * together. */
lod_status lod_morton_sort_triangles(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t size,
                                     uint32_t *indices);

/* Copies some triangles of a large mesh with the vertices that they use, in time that depends on them alone. */
lod_status lod_gather_submesh(const lod_allocator *allocator, const lod_mesh *triangles, lod_mesh *submesh);

#endif

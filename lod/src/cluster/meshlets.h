/* A patch is a small mesh cut into meshlets: a piece of the full mesh, or what a group was simplified into. */
#ifndef LOD_CLUSTER_MESHLETS_H
#define LOD_CLUSTER_MESHLETS_H

#include "cluster/dag.h"

typedef struct lod_patch {
    lod_mesh mesh;
    lod_cluster *clusters; /* Their indices are the patch's. */
    uint32_t cluster_count;
} lod_patch;

/* Reorders the mesh's triangles as it goes. Destroy the patch even if this fails. */
lod_status lod_patch_create(const lod_allocator *allocator, lod_mesh *mesh, lod_patch *patch);
void lod_patch_destroy(const lod_allocator *allocator, lod_patch *patch);

/* Grows a ball until it holds another, with room for rounding. One with a negative radius is empty. */
void lod_ball_enclose(lod_ball *ball, const lod_ball *other);

/* The same about its present centre. */
void lod_ball_reach(lod_ball *ball, const lod_ball *other);

/* Puts the mesh's triangles in `indices` so that every `size` in a row, a multiple of a meshlet's, are close together.
 */
lod_status lod_patch_partition(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t size, uint32_t *indices);

/* Copies some triangles of a large mesh with the vertices that they use, in time that depends on them alone. */
lod_status lod_patch_gather(const lod_allocator *allocator, const lod_mesh *triangles, lod_mesh *piece);

#endif

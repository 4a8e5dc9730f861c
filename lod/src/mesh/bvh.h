/* Distance from a point to a mesh, through a bounding volume hierarchy. */
#ifndef LOD_MESH_BVH_H
#define LOD_MESH_BVH_H

#include "core/memory.h"
#include "core/vec.h"

typedef struct lod_bvh {
    struct lod_bvh_node *nodes;
    struct lod_bvh_triangle *triangles;
    struct lod_bvh_slabs *slabs; /* For each node, in a mesh of slivers; otherwise NULL. */
} lod_bvh;

/* The mesh must have a triangle. The BVH lives in the pool and keeps no pointer to the mesh. */
lod_status lod_bvh_create(lod_pool *pool, const lod_mesh *mesh, lod_bvh *bvh);

typedef struct lod_nearest {
    double distance2; /* The best so far. */
    double enough2;   /* The search may stop at this. */
    uint32_t triangle;
} lod_nearest;

/* A triangle's squared distance, or anything more to penalise it. */
typedef double lod_triangle_distance(const void *context, uint32_t triangle);

/* Improves on `nearest`, with triangles by their numbers in the mesh. */
void lod_bvh_search(const lod_bvh *bvh, vec p, lod_triangle_distance *distance, const void *context,
                    lod_nearest *nearest);

/* The same by plain distance. */
void lod_bvh_nearest(const lod_bvh *bvh, vec p, lod_nearest *nearest);

/* Receives a triangle that a line crosses, how far along, and the cosine between the line and the triangle's normal. */
typedef void lod_crossing(void *context, uint32_t triangle, double along, double cosine);

/* Visits the triangles that the line through p crosses within `reach` either way, up to some hundreds. The direction
 * has unit length. */
void lod_bvh_cross(const lod_bvh *bvh, vec p, vec direction, double reach, lod_crossing *visit, void *context);

#endif

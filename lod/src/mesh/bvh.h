/* Distance from a point to a mesh, through a bounding volume hierarchy. */
#ifndef LOD_MESH_BVH_H
#define LOD_MESH_BVH_H

#include "core/memory.h"
#include "core/vec.h"

typedef struct lod_bvh {
    struct lod_bvh_node *nodes;
    struct lod_bvh_triangle *triangles;
} lod_bvh;

/* The mesh must have a triangle. The BVH lives in the pool and keeps no pointer to the mesh. */
lod_status lod_bvh_create(lod_pool *pool, const lod_mesh *mesh, lod_bvh *bvh);

/* The same in steps, for triangles that are in no mesh: reserve, set each one with a number of your own, and build. */
lod_status lod_bvh_reserve(lod_pool *pool, uint32_t count, lod_bvh *bvh);
void lod_bvh_set(lod_bvh *bvh, uint32_t index, const vec corner[3], uint32_t number);
void lod_bvh_build(lod_bvh *bvh);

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

/* The distance from p to the nearest triangle if that is over `enough`; otherwise a value between it and `enough`,
 * which is far cheaper to find. *hint names a triangle to try first (0 will do) and receives the one found. */
double lod_bvh_distance(const lod_bvh *bvh, vec p, double enough, uint32_t *hint);

/* Receives a triangle that a line crosses, how far along, and the cosine between the line and the triangle's normal. */
typedef void lod_crossing(void *context, uint32_t triangle, double along, double cosine);

/* Visits the triangles that the line through p crosses within `reach` either way, up to some hundreds. The direction
 * has unit length. */
void lod_bvh_cross(const lod_bvh *bvh, vec p, vec direction, double reach, lod_crossing *visit, void *context);

/* The distance to the one triangle that a hint names. */
double lod_bvh_distance_to(const lod_bvh *bvh, vec p, uint32_t hint);

#endif

/* Which triangles meet at each point while edges collapse. A point is a position, shared by the vertices on either side
 * of a seam and numbered as the first of them. Corner c belongs to triangle c / 3. */
#ifndef LOD_MESH_TOPOLOGY_H
#define LOD_MESH_TOPOLOGY_H

#include "core/memory.h"
#include "mesh/mesh.h"
#include "skin/key_poses.h"

typedef struct lod_point {
    float position[3];
    uint32_t first_corner; /* LOD_NONE where there is none. */
    uint32_t corner_count;
} lod_point;

typedef struct lod_corner {
    uint32_t point;          /* LOD_NONE once the triangle is gone. */
    uint32_t previous, next; /* The other corners at that point, in no order. */
} lod_corner;

typedef struct lod_topology {
    lod_point *points;
    lod_corner *corners;
    uint32_t triangle_count; /* Still there. */
    bool *twins;             /* From lod_find_twins, for the caller to set; or NULL. */
} lod_topology;

/* The mesh must have no triangle with two corners in one place. Vertices that the poses part, if any are given, count
 * as in different places. The topology lives in the pool. */
lod_status lod_topology_create(lod_pool *pool, const lod_mesh *mesh, const lod_key_poses *poses,
                               lod_topology *topology);

/* Removes the triangles on the edge, gives the rest of `removed`'s to `kept`, and moves `kept`. */
void lod_topology_collapse(lod_topology *topology, uint32_t kept, uint32_t removed, const float position[3]);

/* Gives a corner to another point. */
void lod_topology_move_corner(lod_topology *topology, uint32_t corner, uint32_t point);

/* The corner `turn` places, up to 2, further round the same triangle. */
static inline uint32_t lod_corner_turn(uint32_t corner, uint32_t turn) {
    assert(turn <= 2);
    return corner % 3 + turn < 3 ? corner + turn : corner + turn - 3;
}

static inline uint32_t lod_topology_neighbour(const lod_topology *topology, uint32_t corner, uint32_t turn) {
    return topology->corners[lod_corner_turn(corner, turn)].point;
}

/* The positions of a triangle, starting at the given corner. */
static inline void lod_topology_positions(const lod_topology *topology, uint32_t corner, vec position[3]) {
    for (uint32_t turn = 0; turn < 3; turn++)
        position[turn] = vec_load(topology->points[lod_topology_neighbour(topology, corner, turn)].position);
}

#define LOD_EACH_CORNER(corner, topology, point)                                                                       \
    for (uint32_t corner = (topology)->points[point].first_corner; (corner) != LOD_NONE;                               \
         (corner) = (topology)->corners[corner].next)

static inline bool lod_is_twin(const lod_topology *topology, uint32_t corner) {
    return topology->twins && topology->twins[corner / 3];
}

/* Leaves out the other side of a doubled sheet. */
#define LOD_EACH_FRONT_CORNER(corner, topology, point)                                                                 \
    LOD_EACH_CORNER (corner, topology, point)                                                                          \
        if (!lod_is_twin(topology, corner))

#endif

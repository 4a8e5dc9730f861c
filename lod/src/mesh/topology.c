#include "mesh/topology.h"

#include <string.h>

static void link_corner(lod_topology *topology, uint32_t corner, uint32_t point) {
    lod_point *owner = &topology->points[point];
    topology->corners[corner] = (lod_corner){point, LOD_NONE, owner->first_corner};
    if (owner->first_corner != LOD_NONE)
        topology->corners[owner->first_corner].previous = corner;
    owner->first_corner = corner;
    owner->corner_count++;
}

static void unlink_corner(lod_topology *topology, uint32_t corner) {
    assert(topology->corners[corner].point != LOD_NONE);
    lod_corner *gone = &topology->corners[corner];
    lod_point *owner = &topology->points[gone->point];
    if (gone->previous != LOD_NONE)
        topology->corners[gone->previous].next = gone->next;
    else
        owner->first_corner = gone->next;
    if (gone->next != LOD_NONE)
        topology->corners[gone->next].previous = gone->previous;
    owner->corner_count--;
    gone->point = LOD_NONE;
}

/* Only so many points at one position are tried, so that a pile of parts takes linear time. */
static void split_points(const lod_mesh *mesh, const lod_key_poses *poses, uint32_t *point_of, uint32_t *nexts) {
    enum {
        MAX_TRIED = 16
    };
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const uint32_t first = point_of[v];
        uint32_t point = first;
        for (uint32_t tried = 0; lod_vertices_part(poses, &mesh->vertices[point], &mesh->vertices[v]); tried++) {
            if (!nexts[point] || tried == MAX_TRIED) {
                nexts[v] = nexts[first];
                point = nexts[first] = v;
            } else {
                point = nexts[point];
            }
        }
        point_of[v] = point;
    }
}

lod_status lod_topology_create(lod_pool *pool, const lod_mesh *mesh, const lod_key_poses *poses,
                               lod_topology *topology) {
    topology->points = lod_pool_take(pool, mesh->vertex_count, sizeof(lod_point));
    topology->corners = lod_pool_take(pool, mesh->index_count, sizeof(lod_corner));
    topology->twins = NULL;
    topology->triangle_count = lod_mesh_triangles(mesh);
    uint32_t *point_of = lod_pool_take(pool, mesh->vertex_count, (poses ? 2 : 1) * sizeof *point_of);
    if (pool->failed || lod_mesh_find_points(&pool->allocator, mesh, point_of) != LOD_OK)
        return LOD_NO_MEMORY;
    if (poses)
        split_points(mesh, poses, point_of, point_of + mesh->vertex_count);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        memcpy(topology->points[v].position, mesh->vertices[v].position, sizeof topology->points[v].position);
        topology->points[v].first_corner = LOD_NONE;
    }
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        link_corner(topology, corner, point_of[mesh->indices[corner]]);
    return LOD_OK;
}

void lod_topology_move_corner(lod_topology *topology, uint32_t corner, uint32_t point) {
    unlink_corner(topology, corner);
    link_corner(topology, corner, point);
}

void lod_topology_collapse(lod_topology *topology, uint32_t kept, uint32_t removed, const float position[3]) {
    assert(kept != removed);
    while (topology->points[removed].first_corner != LOD_NONE) {
        uint32_t corner = topology->points[removed].first_corner;
        unlink_corner(topology, corner);
        if (lod_topology_neighbour(topology, corner, 1) == kept ||
            lod_topology_neighbour(topology, corner, 2) == kept) {
            unlink_corner(topology, lod_corner_turn(corner, 1));
            unlink_corner(topology, lod_corner_turn(corner, 2));
            topology->triangle_count--;
        } else {
            link_corner(topology, corner, kept);
        }
    }
    memcpy(topology->points[kept].position, position, sizeof topology->points[kept].position);
}

#include "simplify/border_flips.h"

#define LEAST_GAIN                                                                                                     \
    0.999 /* A flip that cures nothing must leave at most this share of the defect, so flipping ends.                  \
           * \ */

typedef struct flipper {
    const lod_border *border;
    lod_mesh *mesh;
    lod_topology topology;
    bool *on_border; /* For each vertex. */
} flipper;

static double defect_of(const flipper *m, const uint32_t vertices[3]) {
    lod_border_face face = {0};
    for (int i = 0; i < 3; i++) {
        const lod_vertex *vertex = &m->mesh->vertices[vertices[i]];
        face.corners[i] = vec_load(vertex->position);
        face.facing = vec_add(face.facing, vec_load(vertex->normal));
        face.on_border += m->on_border[vertices[i]];
    }
    return lod_border_defect(m->border, &face);
}

/* The faces on an edge. *back receives a corner at `to` from which the edge runs back to `from`, if there is one. */
static uint32_t count_faces(const lod_topology *topology, uint32_t from, uint32_t to, uint32_t *back) {
    bool at_to = topology->points[to].corner_count < topology->points[from].corner_count; /* The shorter fan. */
    uint32_t count = 0;
    LOD_EACH_CORNER (corner, topology, at_to ? to : from) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            if (lod_topology_neighbour(topology, corner, turn) != (at_to ? from : to))
                continue;
            count++;
            if (turn == (at_to ? 1u : 2u))
                *back = at_to ? corner : lod_corner_turn(corner, 2);
        }
    }
    return count;
}

static bool is_seam(const flipper *m, uint32_t first, uint32_t second) {
    const lod_vertex *a = &m->mesh->vertices[first], *b = &m->mesh->vertices[second];
    return a != b && !lod_vertices_differ_in_normal_alone(a, b);
}

/* The edge from this corner to the next becomes one between its triangles' third corners, if that lessens the
 * defects. */
static bool try_flip(flipper *m, uint32_t corner) {
    lod_topology *topology = &m->topology;
    uint32_t back = LOD_NONE, *indices = m->mesh->indices;
    if (count_faces(topology, topology->corners[corner].point, lod_topology_neighbour(topology, corner, 1), &back) !=
            2 ||
        back == LOD_NONE)
        return false;
    const uint32_t own[3] = {indices[corner], indices[lod_corner_turn(corner, 1)], indices[lod_corner_turn(corner, 2)]};
    const uint32_t other[3] = {indices[back], indices[lod_corner_turn(back, 1)], indices[lod_corner_turn(back, 2)]};
    uint32_t own_apex = lod_topology_neighbour(topology, corner, 2), apex = lod_topology_neighbour(topology, back, 2);
    if (own_apex == apex || is_seam(m, own[0], other[1]) || is_seam(m, own[1], other[0]) ||
        count_faces(topology, own_apex, apex, &(uint32_t){0}))
        return false;
    const double before[2] = {defect_of(m, own), defect_of(m, other)};
    const double after[2] = {defect_of(m, (const uint32_t[]){own[0], other[2], own[2]}),
                             defect_of(m, (const uint32_t[]){other[0], own[2], other[2]})};
    int cured = (before[0] > 0) + (before[1] > 0) - (after[0] > 0) - (after[1] > 0);
    if (cured < 0 || (cured == 0 && after[0] + after[1] >= LEAST_GAIN * (before[0] + before[1])))
        return false;
    indices[lod_corner_turn(corner, 1)] = other[2];
    indices[lod_corner_turn(back, 1)] = own[2];
    lod_topology_move_corner(topology, lod_corner_turn(corner, 1), apex);
    lod_topology_move_corner(topology, lod_corner_turn(back, 1), own_apex);
    return true;
}

/* Fins nest, and only the outermost has a valid neighbour to flip with, so this takes several passes. */
static void flip_defects(flipper *m) {
    for (bool flipped = true; flipped;) {
        flipped = false;
        for (uint32_t first = 0; first < m->mesh->index_count; first += 3)
            if (defect_of(m, &m->mesh->indices[first]) > 0)
                flipped |= try_flip(m, first) || try_flip(m, first + 1) || try_flip(m, first + 2);
    }
}

/* Collapses keep the parity of an edge's faces, so an open edge that has gained any has three or more. */
static void mark_defective(const flipper *m, uint8_t *defective) {
    const uint32_t *indices = m->mesh->indices;
    for (uint32_t corner = 0; corner < m->mesh->index_count; corner++) {
        if (!m->on_border[indices[corner]])
            continue;
        uint32_t next = lod_corner_turn(corner, 1), faces = 0;
        if (m->on_border[indices[next]])
            faces = count_faces(&m->topology, m->topology.corners[corner].point, m->topology.corners[next].point,
                                &(uint32_t){0});
        if (faces > 2 || defect_of(m, &indices[corner - corner % 3]) > 0)
            defective[indices[corner]] = 1;
    }
}

lod_status lod_flip_border_edges(const lod_allocator *allocator, const lod_border *border, lod_mesh *mesh,
                                 uint8_t *defective) {
    lod_pool pool = lod_pool_create(allocator);
    flipper m = {.border = border, .mesh = mesh, .on_border = lod_pool_take(&pool, mesh->vertex_count, sizeof(bool))};
    lod_status status = lod_topology_create(&pool, mesh, NULL, &m.topology);
    if (status == LOD_OK) {
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            m.on_border[v] = lod_border_has(border, mesh->vertices[v].position);
        flip_defects(&m);
        mark_defective(&m, defective);
    }
    return lod_pool_finish(&pool, status);
}

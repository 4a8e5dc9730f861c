#include "mesh/surface.h"

#include <string.h>

#include "mesh/topology.h"

#define THINNEST 1e-5 /* A triangle's height over its length, below which floats cannot place a point in it. */

enum {
    MAX_SCANNED = 32 /* Of a point's unpaired edges. A pile of faces must not take quadratic time. */
};

void lod_surface_update_planes(lod_surface *surface) {
    for (uint32_t t = 0; t < lod_mesh_triangles(surface->mesh); t++) {
        lod_face *face = &surface->faces[t];
        vec corner[3];
        lod_mesh_corners(surface->mesh, t, corner);
        vec u = vec_sub(corner[1], corner[0]), v = vec_sub(corner[2], corner[0]), normal = vec_cross(u, v);
        double area2 = vec_dot(normal, normal), least = THINNEST * (vec_dot(u, u) + vec_dot(v, v));
        double inverse = area2 > least * least ? 1 / area2 : NAN;
        vec_store(corner[0], face->origin);
        vec_store(vec_scale(normal, area2 > 0 ? 1 / sqrt(area2) : 0), face->normal);
        vec_store(vec_scale(vec_cross(v, normal), inverse), face->gradients[0]);
        vec_store(vec_scale(vec_cross(normal, u), inverse), face->gradients[1]);
    }
}

/* An edge is named by the corner opposite. */
static uint32_t edge_vertex(const lod_surface *surface, uint32_t edge, uint32_t turn) {
    return surface->mesh->indices[lod_corner_turn(edge, turn)];
}

static uint32_t edge_point(const lod_surface *surface, uint32_t edge, uint32_t turn) {
    return surface->points[edge_vertex(surface, edge, turn)];
}

static void pair_edges(lod_surface *surface, uint32_t a, uint32_t b) {
    const lod_vertex *vertices = surface->mesh->vertices;
    uint32_t barriers = 0;
    if (edge_vertex(surface, a, 1) != edge_vertex(surface, b, 2) ||
        edge_vertex(surface, a, 2) != edge_vertex(surface, b, 1))
        barriers = vertices[edge_vertex(surface, a, 0)].chart != vertices[edge_vertex(surface, b, 0)].chart
                       ? LOD_AT_SEAMS | LOD_AT_CHARTS
                       : LOD_AT_SEAMS;
    surface->faces[a / 3].neighbours[a % 3] = b / 3;
    surface->faces[b / 3].neighbours[b % 3] = a / 3;
    surface->faces[a / 3].barriers |= barriers << a % 3;
    surface->faces[b / 3].barriers |= barriers << b % 3;
}

/* An edge waits for its reverse in the list of the end that has fewer triangles, so a fan's hub has a short list. */
static lod_status find_neighbours(const lod_allocator *allocator, lod_surface *surface) {
    const lod_mesh *mesh = surface->mesh;
    lod_pool pool = lod_pool_create(allocator);
    uint32_t *valences = lod_pool_take(&pool, mesh->vertex_count, sizeof *valences),
             *firsts = lod_pool_take(&pool, mesh->vertex_count, sizeof *firsts),
             *nexts = lod_pool_take(&pool, mesh->index_count, sizeof *nexts);
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    memset(firsts, 0xff, mesh->vertex_count * sizeof *firsts);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        valences[surface->points[mesh->indices[corner]]]++;
    for (uint32_t edge = 0; edge < mesh->index_count; edge++) {
        uint32_t from = edge_point(surface, edge, 1), to = edge_point(surface, edge, 2), scanned = 0;
        uint32_t *first =
                     &firsts[((uint64_t)valences[from] << 32 | from) < ((uint64_t)valences[to] << 32 | to) ? from : to],
                 *link = first;
        surface->faces[edge / 3].neighbours[edge % 3] = LOD_NONE;
        /* A doubled face is not its own neighbour. */
        while (*link != LOD_NONE && ++scanned < MAX_SCANNED &&
               (edge_point(surface, *link, 1) != to || edge_point(surface, *link, 2) != from ||
                edge_point(surface, *link, 0) == edge_point(surface, edge, 0)))
            link = &nexts[*link];
        if (*link != LOD_NONE && scanned < MAX_SCANNED) {
            pair_edges(surface, edge, *link);
            *link = nexts[*link];
        } else {
            nexts[edge] = *first;
            *first = edge;
        }
    }
    return lod_pool_finish(&pool, LOD_OK);
}

lod_status lod_surface_connect(lod_pool *pool, const lod_mesh *mesh, lod_surface *surface) {
    char *room = lod_pool_take(pool, (size_t)lod_mesh_triangles(mesh) + 1, sizeof(lod_face));
    /* Each face is one cache line. */
    *surface = (lod_surface){.mesh = mesh, .faces = room ? (void *)(room + -(uintptr_t)room % sizeof(lod_face)) : NULL};
    surface->points = lod_pool_take(pool, mesh->vertex_count, sizeof *surface->points);
    if (pool->failed || lod_mesh_find_points(&pool->allocator, mesh, surface->points) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_surface_update_planes(surface);
    return find_neighbours(&pool->allocator, surface);
}

lod_status lod_surface_create(lod_pool *pool, const lod_mesh *mesh, lod_surface *surface) {
    return lod_surface_connect(pool, mesh, surface) == LOD_OK ? lod_bvh_create(pool, mesh, &surface->bvh)
                                                              : LOD_NO_MEMORY;
}

double lod_surface_distance_to(const lod_surface *surface, const float p[3], uint32_t triangle) {
    vec corner[3];
    lod_mesh_corners(surface->mesh, triangle, corner);
    return sqrt(triangle_distance2(vec_load(p), corner));
}

double lod_surface_search(const lod_surface *surface, const float p[3], double distance, double enough,
                          uint32_t *triangle) {
    lod_nearest nearest = {distance * distance, enough * enough, *triangle};
    lod_bvh_nearest(&surface->bvh, vec_load(p), &nearest);
    *triangle = nearest.triangle;
    return sqrt(nearest.distance2);
}

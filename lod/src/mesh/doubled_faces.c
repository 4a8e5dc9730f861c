#include "mesh/doubled_faces.h"

#include <float.h>
#include <string.h>

#include "mesh/surface.h"
#include "meshopt/meshopt.h"

#define GAP 2e-6f /* Of the radius: too little to be an error, and enough to outlast a simplifier's rounding. */

static void sort_points(const lod_mesh *mesh, const uint32_t *points, uint32_t triangle, uint32_t sorted[3]) {
    const uint32_t *own = &mesh->indices[3 * (size_t)triangle], a = points[own[0]], b = points[own[1]],
                   c = points[own[2]];
    sorted[0] = a < b ? (a < c ? a : c) : (b < c ? b : c);
    sorted[2] = a > b ? (a > c ? a : c) : (b > c ? b : c);
    sorted[1] = a ^ b ^ c ^ sorted[0] ^ sorted[2];
}

bool lod_group_triangles(lod_pool *scratch, const lod_mesh *mesh, uint32_t *firsts) {
    size_t size = lod_hash_table_size(lod_mesh_triangles(mesh));
    uint32_t *points = lod_pool_take(scratch, mesh->vertex_count, sizeof *points),
             *slots = lod_pool_take(scratch, size, sizeof *slots); /* Triangle number + 1; 0 is empty. */
    scratch->failed = scratch->failed || lod_mesh_find_points(&scratch->allocator, mesh, points) != LOD_OK;
    bool any = false;
    for (uint32_t t = 0; !scratch->failed && t < lod_mesh_triangles(mesh); t++) {
        uint32_t own[3], other[3];
        sort_points(mesh, points, t, own);
        size_t slot = (size_t)lod_hash_word(lod_hash_word(lod_hash_word(0, own[0]), own[1]), own[2]) & (size - 1);
        for (; slots[slot]; slot = (slot + 1) & (size - 1)) {
            sort_points(mesh, points, slots[slot] - 1, other);
            if (memcmp(own, other, sizeof own) == 0)
                break;
        }
        any = any || slots[slot];
        slots[slot] = slots[slot] ? slots[slot] : t + 1;
        firsts[t] = slots[slot] - 1;
    }
    return any;
}

/* The side that is kept spreads from neighbour to neighbour: first from the faces that have only one. */
static void choose_sides(const lod_surface *surface, const uint32_t *firsts, uint32_t *sizes, uint32_t *stack,
                         bool *twins) {
    const uint32_t count = lod_mesh_triangles(surface->mesh);
    for (uint32_t t = 0; t < count; t++) {
        sizes[firsts[t]]++; /* 0 once the group has its side. */
        twins[t] = true;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t seed = 0; seed < count; seed++) {
            if (!sizes[firsts[seed]] || (pass == 0 && sizes[firsts[seed]] > 1))
                continue;
            sizes[firsts[seed]] = 0;
            stack[0] = seed;
            for (uint32_t height = 1; height > 0;) {
                uint32_t t = stack[--height];
                twins[t] = false;
                for (const uint32_t *next = surface->faces[t].neighbours; next < surface->faces[t].neighbours + 3;
                     next++) {
                    if (*next != LOD_NONE && sizes[firsts[*next]]) {
                        sizes[firsts[*next]] = 0;
                        stack[height++] = *next;
                    }
                }
            }
        }
    }
}

lod_status lod_find_twins(lod_pool *pool, const lod_mesh *mesh, bool **twins) {
    *twins = NULL;
    const uint32_t count = lod_mesh_triangles(mesh);
    lod_pool scratch = lod_pool_create(&pool->allocator);
    uint32_t *firsts = lod_pool_take(&scratch, count, sizeof *firsts);
    if (!lod_group_triangles(&scratch, mesh, firsts))
        return lod_pool_finish(&scratch, LOD_OK);
    uint32_t *sizes = lod_pool_take(&scratch, count, 2 * sizeof *sizes);
    lod_surface surface;
    *twins = lod_pool_take(pool, count, sizeof **twins);
    lod_status status = *twins ? lod_surface_connect(&scratch, mesh, &surface) : LOD_NO_MEMORY;
    if (status == LOD_OK)
        choose_sides(&surface, firsts, sizes, sizes + count, *twins);
    return lod_pool_finish(&scratch, status);
}

lod_status lod_separate_twins(lod_pool *pool, const lod_mesh *mesh, const lod_border *border, lod_mesh *separate) {
    *separate = *mesh;
    bool *twins;
    lod_status status = lod_find_twins(pool, mesh, &twins);
    if (status != LOD_OK || !twins)
        return status;
    /* With the least gap, meshoptimizer mostly makes the same choices on both sides. */
    const float gap = lod_meshopt_moves_vertices() ? GAP * lod_mesh_bounds(mesh).radius : 0;
    /* An unused vertex would count as a seam, so each side takes only those that it uses. */
    uint32_t *numbers = lod_pool_take(pool, mesh->vertex_count, 2 * sizeof *numbers); /* Plus 1. */
    *separate = (lod_mesh){lod_pool_take(pool, mesh->vertex_count, 2 * sizeof(lod_vertex)),
                           lod_pool_take(pool, mesh->index_count, sizeof(uint32_t)), 0, mesh->index_count};
    for (uint32_t i = 0; !pool->failed && i < mesh->index_count; i++) {
        lod_vertex vertex = mesh->vertices[mesh->indices[i]];
        bool moves = twins[i / 3] && !lod_border_has(border, vertex.position);
        uint32_t *number = &numbers[2 * (size_t)mesh->indices[i] + moves];
        for (int axis = 0; moves && axis < 3; axis++)
            vertex.position[axis] = nextafterf(vertex.position[axis] + gap + FLT_MIN, INFINITY);
        if (!*number) {
            separate->vertices[separate->vertex_count] = vertex;
            *number = ++separate->vertex_count;
        }
        separate->indices[i] = *number - 1;
    }
    return pool->failed ? LOD_NO_MEMORY : LOD_OK;
}

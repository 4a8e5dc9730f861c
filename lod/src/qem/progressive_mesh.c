#include "qem/progressive_mesh.h"

#include <string.h>

#include "mesh/mesh.h"

static lod_status resize_vertices(lod_progressive *progressive, uint32_t used, size_t capacity) {
    const lod_allocator *allocator = &progressive->pool.allocator;
    lod_vertex *vertices = capacity < LOD_NONE ? lod_allocate(allocator, capacity, sizeof *vertices) : NULL;
    uint32_t *successors = vertices ? lod_allocate(allocator, capacity, 2 * sizeof *successors) : NULL;
    if (!successors) {
        lod_release(allocator, vertices);
        return LOD_NO_MEMORY;
    }
    memset(successors, 0xff, capacity * 2 * sizeof *successors);
    if (used) {
        memcpy(vertices, progressive->vertices, used * sizeof *vertices);
        memcpy(successors, progressive->successors, used * sizeof *successors);
        memcpy(successors + capacity, progressive->position_links, used * sizeof *successors);
    }
    lod_release(allocator, progressive->vertices);
    lod_release(allocator, progressive->successors);
    progressive->vertices = vertices;
    progressive->successors = successors;
    progressive->position_links = successors + capacity;
    progressive->vertex_capacity = (uint32_t)capacity;
    return LOD_OK;
}

lod_status lod_progressive_create(const lod_mesh *full, const lod_allocator *allocator, lod_progressive *progressive) {
    *progressive = (lod_progressive){.pool = lod_pool_create(allocator), .full = full};
    progressive->steps = lod_pool_take(&progressive->pool, full->vertex_count, sizeof(lod_step));
    progressive->last_steps = lod_pool_take(&progressive->pool, lod_mesh_triangles(full), sizeof(uint32_t));
    if (progressive->pool.failed || resize_vertices(progressive, 0, 2 * (size_t)full->vertex_count) != LOD_OK)
        return LOD_NO_MEMORY;
    memcpy(progressive->vertices, full->vertices, full->vertex_count * sizeof(lod_vertex));
    memset(progressive->last_steps, 0xff, lod_mesh_triangles(full) * sizeof(uint32_t));
    progressive->steps[0] = (lod_step){.vertex_count = full->vertex_count, .triangle_count = lod_mesh_triangles(full)};
    return LOD_OK;
}

void lod_progressive_destroy(lod_progressive *progressive) {
    lod_release(&progressive->pool.allocator, progressive->vertices);
    lod_release(&progressive->pool.allocator, progressive->successors);
    lod_pool_destroy(&progressive->pool);
    *progressive = (lod_progressive){0};
}

lod_status lod_progressive_reserve(lod_progressive *progressive, uint32_t count) {
    uint32_t used = progressive->steps[progressive->last_step].vertex_count;
    size_t needed = (size_t)used + count;
    return needed <= progressive->vertex_capacity ? LOD_OK : resize_vertices(progressive, used, needed + needed / 4);
}

uint32_t lod_progressive_find(const lod_progressive *progressive, uint32_t max_triangles) {
    uint32_t low = 0, high = progressive->last_step;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (progressive->steps[middle].triangle_count <= max_triangles)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Where `links`, the successors or the position links, have led a vertex by a step. */
static uint32_t follow(const uint32_t *links, uint32_t vertex, const lod_step *step) {
    while (links[vertex] < step->vertex_count)
        vertex = links[vertex];
    return vertex;
}

lod_status lod_progressive_extract(const lod_progressive *progressive, uint32_t step, lod_pool *pool,
                                   lod_step_mesh *made, uint32_t **heirs) {
    assert(step <= progressive->last_step);
    const lod_mesh *full = progressive->full;
    const lod_step *at = &progressive->steps[step];
    *made = (lod_step_mesh){.step = step};
    uint32_t *present = *heirs = lod_pool_take(pool, at->vertex_count, sizeof *present),
             *numbers = lod_pool_take(pool, at->vertex_count, sizeof *numbers); /* In the new mesh, plus 1. */
    lod_mesh *mesh = &made->mesh;
    mesh->indices = lod_allocate(&pool->allocator, at->triangle_count, 3 * sizeof(uint32_t));
    if (pool->failed || !mesh->indices)
        return LOD_NO_MEMORY;
    for (uint32_t v = at->vertex_count; v-- > 0;) {
        uint32_t next = progressive->successors[v];
        present[v] = next >= at->vertex_count ? v : next > v ? present[next] : follow(progressive->successors, v, at);
    }
    for (uint32_t t = 0; t < lod_mesh_triangles(full); t++) {
        for (size_t i = 0; step <= progressive->last_steps[t] && i < 3; i++) {
            uint32_t *number = &numbers[present[full->indices[3 * (size_t)t + i]]];
            *number = *number ? *number : ++mesh->vertex_count;
            mesh->indices[mesh->index_count++] = *number - 1;
        }
    }
    mesh->vertices = lod_allocate(&pool->allocator, mesh->vertex_count, sizeof(lod_vertex));
    made->sources = lod_allocate(&pool->allocator, mesh->vertex_count, sizeof *made->sources);
    if (!mesh->vertices || !made->sources)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < at->vertex_count; v++) {
        if (numbers[v]) {
            mesh->vertices[numbers[v] - 1] = progressive->vertices[v];
            made->sources[numbers[v] - 1] = v;
        }
    }
    for (uint32_t v = 0; v < full->vertex_count; v++)
        present[v] = numbers[present[v]] - 1;
    return LOD_OK;
}

/* A vertex that has lost its last triangle still follows its point, so that a part that vanishes does so in one place.
 */
lod_status lod_progressive_targets(const lod_progressive *progressive, const lod_step_mesh *from,
                                   const lod_step_mesh *to, lod_vertex *targets) {
    assert(from->step <= to->step);
    const lod_step *at = &progressive->steps[to->step];
    struct {
        uint32_t same, placed; /* Vertices of `to`, plus 1: this one, and one at its position. */
    } *found = lod_allocate(&progressive->pool.allocator, at->vertex_count, sizeof *found);
    if (!found)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < to->mesh.vertex_count; v++) {
        found[to->sources[v]].same = v + 1;
        found[follow(progressive->position_links, to->sources[v], at)].placed = v + 1;
    }
    for (uint32_t v = 0; v < from->mesh.vertex_count; v++) {
        uint32_t last = follow(progressive->successors, from->sources[v], at),
                 point = follow(progressive->position_links, last, at), placed = found[point].placed;
        targets[v] = found[last].same ? to->mesh.vertices[found[last].same - 1] : progressive->vertices[last];
        memcpy(targets[v].position,
               placed ? to->mesh.vertices[placed - 1].position : progressive->vertices[point].position,
               sizeof targets[v].position);
        if (!found[last].same)
            targets[v].binding = placed ? to->mesh.vertices[placed - 1].binding : progressive->vertices[point].binding;
    }
    lod_release(&progressive->pool.allocator, found);
    return LOD_OK;
}

lod_status lod_progressive_find_origins(const lod_progressive *progressive, lod_step_mesh *made) {
    const lod_step *steps = progressive->steps;
    uint32_t *points = lod_allocate(&progressive->pool.allocator, steps[made->step].vertex_count, sizeof *points);
    if (!points)
        return LOD_NO_MEMORY;
    for (uint32_t step = 0, v = 0; step <= made->step; step++)
        for (; v < steps[step].vertex_count; v++)
            points[v] = step ? steps[step].kept : v;
    for (uint32_t v = 0; v < made->mesh.vertex_count; v++)
        made->sources[v] = points[made->sources[v]];
    lod_release(&progressive->pool.allocator, points);
    return LOD_OK;
}

#include "mesh/progressive_mesh.h"

#include <string.h>

#include "mesh/mesh.h"
#include "meshopt/meshopt.h"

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

static lod_vertex vertex_at(const lod_progressive *progressive, uint32_t vertex, const lod_step *step) {
    uint32_t last = follow(progressive->successors, vertex, step);
    lod_vertex result = progressive->vertices[last];
    memcpy(result.position, progressive->vertices[follow(progressive->position_links, last, step)].position,
           sizeof result.position);
    return result;
}

static void gather_indices(const lod_progressive *progressive, uint32_t step, uint32_t *indices) {
    const lod_mesh *full = progressive->full;
    for (uint32_t t = 0; t < lod_mesh_triangles(full); t++)
        if (step <= progressive->last_steps[t])
            for (uint32_t i = 0; i < 3; i++)
                *indices++ = follow(progressive->successors, full->indices[3 * t + i], &progressive->steps[step]);
}

/* Morphing levels are many, so they get the quick order. Measured, it draws as fast. */
typedef enum ordering {
    IN_NO_ORDER,
    IN_QUICK_ORDER,
    IN_BEST_ORDER
} ordering;

/* *sources, in the pool, receives each vertex's number in the progressive mesh. */
static lod_status gather(const lod_progressive *progressive, lod_pool *pool, uint32_t step, ordering order,
                         lod_mesh *mesh, uint32_t **sources) {
    assert(step <= progressive->last_step);
    const lod_step *at = &progressive->steps[step];
    *mesh = (lod_mesh){0};
    lod_mesh sparse = {progressive->vertices, lod_pool_take(pool, at->triangle_count, 3 * sizeof(uint32_t)),
                       at->vertex_count, 3 * at->triangle_count};
    *sources = lod_pool_take(pool, (size_t)lesser(sparse.index_count, at->vertex_count), sizeof **sources);
    if (pool->failed)
        return LOD_NO_MEMORY;
    gather_indices(progressive, step, sparse.indices);
    if (order != IN_NO_ORDER && step > 0) { /* The full mesh is in order already. */
        lod_meshopt_order_for_cache(&sparse, order == IN_QUICK_ORDER);
        if (lod_mesh_sort_by_material(&pool->allocator, &sparse) != LOD_OK)
            return LOD_NO_MEMORY;
    }
    return lod_mesh_compact(&pool->allocator, &sparse, mesh, *sources);
}

lod_status lod_progressive_extract(const lod_progressive *progressive, uint32_t step, lod_mesh *mesh,
                                   uint32_t target_step, lod_vertex **targets) {
    assert(!targets || (target_step >= step && target_step <= progressive->last_step));
    lod_pool pool = lod_pool_create(&progressive->pool.allocator);
    uint32_t *sources;
    lod_status status = gather(progressive, &pool, step, targets ? IN_QUICK_ORDER : IN_BEST_ORDER, mesh, &sources);
    if (status == LOD_OK && targets) {
        *targets = lod_allocate(&pool.allocator, mesh->vertex_count, sizeof **targets);
        status = *targets ? LOD_OK : LOD_NO_MEMORY;
        for (uint32_t v = 0; *targets && v < mesh->vertex_count; v++)
            (*targets)[v] = vertex_at(progressive, sources[v], &progressive->steps[target_step]);
    }
    if (status != LOD_OK)
        lod_mesh_destroy(&pool.allocator, mesh);
    return lod_pool_finish(&pool, status);
}

lod_status lod_progressive_extract_last(const lod_progressive *progressive, lod_pool *pool, lod_mesh *mesh,
                                        uint32_t **origins) {
    const lod_step *steps = progressive->steps;
    uint32_t *points = lod_pool_take(pool, steps[progressive->last_step].vertex_count, sizeof *points);
    lod_status status = gather(progressive, pool, progressive->last_step, IN_NO_ORDER, mesh, origins);
    for (uint32_t step = 0, v = 0; status == LOD_OK && step <= progressive->last_step; step++)
        for (; v < steps[step].vertex_count; v++)
            points[v] = step ? steps[step].kept : v;
    for (uint32_t v = 0; status == LOD_OK && v < mesh->vertex_count; v++)
        (*origins)[v] = points[(*origins)[v]];
    return status;
}

uint32_t lod_progressive_follow(const lod_progressive *progressive, uint32_t vertex, uint32_t step) {
    return follow(progressive->successors, vertex, &progressive->steps[step]);
}

#include "mesh/components.h"

#include <stdlib.h>

#include "core/union_find.h"
#include "mesh/mesh.h"

enum {
    GRID_BITS = 20
};

typedef struct extent {
    box bounds;
    uint64_t cell; /* Its centre's Morton code. */
    uint32_t part;
} extent;

static int compare_cells(const void *a, const void *b) {
    const extent *x = a, *y = b;
    return x->cell != y->cell ? (x->cell > y->cell) - (x->cell < y->cell) : (x->part > y->part) - (x->part < y->part);
}

/* In an octree, the largest part of each cell stands for the rest, and its loss is about the size of the largest cell
 * that it stands for. That is spread over an octave, or seven parts in eight would go at the same error. */
static void rank_by_cells(const extent *extents, double width, lod_parts *parts) {
    for (int depth = 0; depth <= GRID_BITS; depth++) {
        int shift = 3 * (GRID_BITS - depth);
        for (uint32_t first = 0, end = 0; first < parts->count; first = end) {
            const extent *largest = &extents[first];
            for (; end < parts->count && extents[end].cell >> shift == extents[first].cell >> shift; end++)
                largest = box_diagonal(extents[end].bounds) > box_diagonal(largest->bounds) ? &extents[end] : largest;
            double spread = depth ? 0.4 + 0.4 * (largest->part * 0x9e3779b9u) / 0x1p32 : 1;
            if (parts->losses[largest->part] == 0)
                parts->losses[largest->part] = (float)(ldexp(width, -depth) * spread);
        }
    }
    for (const extent *e = extents; e < extents + parts->count; e++)
        parts->losses[e->part] = (float)greater(parts->losses[e->part], box_diagonal(e->bounds) / 2);
}

static void rank(const lod_mesh *mesh, extent *extents, lod_parts *parts) {
    box all = BOX_EMPTY;
    for (uint32_t part = 0; part < parts->count; part++)
        extents[part].bounds = BOX_EMPTY;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        box_add(&extents[parts->of_vertex[v]].bounds, vec_load(mesh->vertices[v].position));
        box_add(&all, vec_load(mesh->vertices[v].position));
    }
    vec sides = vec_sub(all.max, all.min);
    double width = greater(greater(sides.x, sides.y), greater(sides.z, 1e-30));
    for (uint32_t part = 0; part < parts->count; part++) {
        extent *e = &extents[part];
        e->cell =
            vec_morton(vec_scale(vec_sub(vec_middle(e->bounds.min, e->bounds.max), all.min), 1 / width), GRID_BITS);
        e->part = part;
    }
    qsort(extents, parts->count, sizeof *extents, compare_cells);
    rank_by_cells(extents, width, parts);
}

lod_status lod_parts_find(lod_pool *pool, const lod_mesh *mesh, lod_parts *parts) {
    *parts = (lod_parts){.of_vertex = lod_pool_take(pool, mesh->vertex_count, sizeof(uint32_t))};
    if (pool->failed || lod_mesh_find_points(&pool->allocator, mesh, parts->of_vertex) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_union_find_join_triangles(parts->of_vertex, mesh->vertex_count, mesh->indices, mesh->index_count);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        parts->of_vertex[v] = parts->of_vertex[v] == v ? parts->count++ : parts->of_vertex[parts->of_vertex[v]];
    parts->losses = lod_pool_take(pool, parts->count, sizeof(float));
    extent *extents = pool->failed ? NULL : lod_allocate(&pool->allocator, parts->count, sizeof *extents);
    if (!extents)
        return LOD_NO_MEMORY;
    rank(mesh, extents, parts);
    lod_release(&pool->allocator, extents);
    return LOD_OK;
}

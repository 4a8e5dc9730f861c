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
    uint32_t component;
} extent;

static int compare_cells(const void *a, const void *b) {
    const extent *x = a, *y = b;
    return x->cell != y->cell ? (x->cell > y->cell) - (x->cell < y->cell)
                              : (x->component > y->component) - (x->component < y->component);
}

/* In an octree, the largest component of each cell stands for the rest, and its removal error is about the size of the
 * largest cell that it stands for. That is spread over an octave, or seven components in eight would go at the same
 * error. */
static void rank_by_cells(const extent *extents, double width, lod_components *components) {
    for (int depth = 0; depth <= GRID_BITS; depth++) {
        int shift = 3 * (GRID_BITS - depth);
        for (uint32_t first = 0, end = 0; first < components->count; first = end) {
            const extent *largest = &extents[first];
            for (; end < components->count && extents[end].cell >> shift == extents[first].cell >> shift; end++)
                largest = box_diagonal(extents[end].bounds) > box_diagonal(largest->bounds) ? &extents[end] : largest;
            double spread = depth ? 0.4 + 0.4 * (largest->component * 0x9e3779b9u) / 0x1p32 : 1;
            if (components->removal_errors[largest->component] == 0)
                components->removal_errors[largest->component] = (float)(ldexp(width, -depth) * spread);
        }
    }
    for (const extent *e = extents; e < extents + components->count; e++)
        components->removal_errors[e->component] =
            (float)greater(components->removal_errors[e->component], box_diagonal(e->bounds) / 2);
}

static void rank(const lod_mesh *mesh, extent *extents, lod_components *components) {
    box all = BOX_EMPTY;
    for (uint32_t component = 0; component < components->count; component++)
        extents[component].bounds = BOX_EMPTY;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        box_add(&extents[components->of_vertex[v]].bounds, vec_load(mesh->vertices[v].position));
        box_add(&all, vec_load(mesh->vertices[v].position));
    }
    vec sides = vec_sub(all.max, all.min);
    double width = greater(greater(sides.x, sides.y), greater(sides.z, 1e-30));
    for (uint32_t component = 0; component < components->count; component++) {
        extent *e = &extents[component];
        e->cell =
            vec_morton(vec_scale(vec_sub(vec_middle(e->bounds.min, e->bounds.max), all.min), 1 / width), GRID_BITS);
        e->component = component;
    }
    qsort(extents, components->count, sizeof *extents, compare_cells);
    rank_by_cells(extents, width, components);
}

lod_status lod_components_find(lod_pool *pool, const lod_mesh *mesh, lod_components *components) {
    *components = (lod_components){.of_vertex = lod_pool_take(pool, mesh->vertex_count, sizeof(uint32_t))};
    if (pool->failed || lod_mesh_find_points(&pool->allocator, mesh, components->of_vertex) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_union_find_join_triangles(components->of_vertex, mesh->vertex_count, mesh->indices, mesh->index_count);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        components->of_vertex[v] =
            components->of_vertex[v] == v ? components->count++ : components->of_vertex[components->of_vertex[v]];
    components->removal_errors = lod_pool_take(pool, components->count, sizeof(float));
    extent *extents = pool->failed ? NULL : lod_allocate(&pool->allocator, components->count, sizeof *extents);
    if (!extents)
        return LOD_NO_MEMORY;
    rank(mesh, extents, components);
    lod_release(&pool->allocator, extents);
    return LOD_OK;
}

#include "parts.h"

#include <stdlib.h>

#include "groups.h"
#include "mesh.h"
#include "model.h"

enum {
    GRID_BITS = 20
};

typedef struct extent {
    vec min, max;
    uint64_t cell; /* Its centre's Morton code. */
    uint32_t part;
} extent;

#define NOWHERE ((extent){.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}})

static void enclose(extent *e, vec p) {
    e->min = vec_min(e->min, p);
    e->max = vec_max(e->max, p);
}

static int compare_cells(const void *a, const void *b) {
    const extent *x = a, *y = b;
    return x->cell != y->cell ? (x->cell > y->cell) - (x->cell < y->cell) : (x->part > y->part) - (x->part < y->part);
}

static double diagonal(const extent *e) {
    return sqrt(vec_distance2(e->min, e->max));
}

/* In an octree, the largest part of each cell stands for the rest, and its loss is about the size of the largest cell
 * that it stands for. That is spread over an octave, or seven parts in eight would go at the same error. */
static void rank_by_cells(const extent *extents, double width, lod_parts *parts) {
    for (int depth = 0; depth <= GRID_BITS; depth++) {
        int shift = 3 * (GRID_BITS - depth);
        for (uint32_t first = 0, end = 0; first < parts->count; first = end) {
            const extent *largest = &extents[first];
            for (; end < parts->count && extents[end].cell >> shift == extents[first].cell >> shift; end++)
                largest = diagonal(&extents[end]) > diagonal(largest) ? &extents[end] : largest;
            double spread = depth ? 0.4 + 0.4 * (largest->part * 0x9e3779b9u) / 0x1p32 : 1;
            if (parts->losses[largest->part] == 0)
                parts->losses[largest->part] = (float)(ldexp(width, -depth) * spread);
        }
    }
    for (const extent *e = extents; e < extents + parts->count; e++)
        parts->losses[e->part] = (float)greater(parts->losses[e->part], diagonal(e) / 2);
}

static void rank(const lod_mesh *mesh, extent *extents, lod_parts *parts) {
    extent all = NOWHERE;
    for (uint32_t part = 0; part < parts->count; part++)
        extents[part] = NOWHERE;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        enclose(&extents[parts->of_vertex[v]], vec_load(mesh->vertices[v].position));
        enclose(&all, vec_load(mesh->vertices[v].position));
    }
    vec sides = vec_sub(all.max, all.min);
    double width = greater(greater(sides.x, sides.y), greater(sides.z, 1e-30));
    for (uint32_t part = 0; part < parts->count; part++) {
        extent *e = &extents[part];
        e->cell = vec_morton(vec_scale(vec_sub(vec_middle(e->min, e->max), all.min), 1 / width), GRID_BITS);
        e->part = part;
    }
    qsort(extents, parts->count, sizeof *extents, compare_cells);
    rank_by_cells(extents, width, parts);
}

lod_status lod_parts_find(lod_pool *pool, const lod_mesh *mesh, lod_parts *parts) {
    *parts = (lod_parts){.of_vertex = lod_pool_take(pool, mesh->vertex_count, sizeof(uint32_t))};
    if (pool->failed || lod_mesh_find_points(&pool->allocator, mesh, parts->of_vertex) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_group_by_triangles(parts->of_vertex, mesh->vertex_count, mesh->indices, mesh->index_count);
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

typedef struct tally {
    float loss;
    uint32_t part, triangles; /* In the simplification. */
    uint32_t largest;         /* Of its triangles in the mesh. */
    double largest_area, area;
    extent whole, left; /* Of the part, and of its simplification. */
    vec normal_sum;     /* 0 for a closed part. */
} tally;

static int compare_losses(const void *a, const void *b) {
    const tally *x = a, *y = b;
    return x->loss != y->loss ? (x->loss > y->loss) - (x->loss < y->loss) : (x->part > y->part) - (x->part < y->part);
}

/* Returns the greatest loss among the parts that it brought back. */
static double restore(const lod_mesh *mesh, const lod_parts *parts, double error, tally *tallies,
                      lod_mesh *simplified) {
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        tally *own = &tallies[parts->of_vertex[mesh->indices[3 * (size_t)t]]];
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        double area = vec_length(triangle_normal(corner));
        for (int i = 0; i < 3; i++)
            enclose(&own->whole, corner[i]);
        own->area += area;
        own->normal_sum = vec_add(own->normal_sum, triangle_normal(corner));
        if (area > own->largest_area) {
            own->largest_area = area;
            own->largest = t;
        }
    }
    double greatest = 0;
    for (tally *own = tallies; own < tallies + parts->count; own++) {
        uint32_t sides = vec_length(own->normal_sum) < 1e-6 * own->area ? 2 : 1;
        /* Sliding along a wire costs a quadric nothing, so one can also shrink to a stub. */
        double lost = own->triangles ? (diagonal(&own->whole) - diagonal(&own->left)) / 2 : own->loss;
        bool stub = !own->triangles || (own->loss < INFINITY && 2 * diagonal(&own->left) < diagonal(&own->whole));
        if (own->largest_area == 0 || !stub || lost <= error || simplified->index_count + 3 * sides > mesh->index_count)
            continue;
        for (uint32_t i = 0; i < 3 * sides; i++)
            simplified->indices[simplified->index_count++] = mesh->indices[3 * own->largest + (i < 3 ? i : 5 - i)];
        own->triangles += sides;
        greatest = greater(greatest, own->loss);
    }
    return greatest;
}

lod_status lod_parts_settle(const lod_allocator *allocator, const lod_reduction *wanted, double error,
                            lod_mesh *simplified) {
    const lod_mesh *mesh = wanted->mesh;
    lod_pool pool = lod_pool_create(allocator);
    lod_parts parts;
    lod_status status = lod_parts_find(&pool, mesh, &parts);
    tally *tallies = lod_pool_take(&pool, parts.count, sizeof *tallies);
    bool *dropped = lod_pool_take(&pool, parts.count, sizeof *dropped);
    if (status != LOD_OK || pool.failed) {
        lod_pool_destroy(&pool);
        return LOD_NO_MEMORY;
    }
    for (uint32_t part = 0; part < parts.count; part++)
        tallies[part] = (tally){.loss = parts.losses[part], .part = part, .whole = NOWHERE, .left = NOWHERE};
    /* What has a lock goes on beyond this piece: it is no part, and is neither dropped nor brought back. */
    for (uint32_t v = 0; wanted->locked && v < mesh->vertex_count; v++)
        if (wanted->locked[v])
            tallies[parts.of_vertex[v]] = (tally){.loss = INFINITY, .part = parts.of_vertex[v], .triangles = 1};
    for (uint32_t i = 0; i < simplified->index_count; i += 3)
        tallies[parts.of_vertex[simplified->indices[i]]].triangles++;
    for (uint32_t i = 0; i < simplified->index_count; i++)
        enclose(&tallies[parts.of_vertex[simplified->indices[i]]].left,
                vec_load(mesh->vertices[simplified->indices[i]].position));
    double limit = greater(error, restore(mesh, &parts, error, tallies, simplified));
    qsort(tallies, parts.count, sizeof *tallies, compare_losses);
    uint32_t left = lod_mesh_triangles(simplified), kept = 0;
    for (const tally *t = tallies; t < tallies + parts.count && left > wanted->triangles && t->loss <= limit; t++) {
        /* One that matters goes only if it has no shape left to simplify, and the count is well over. */
        if (t->triangles >= left ||
            (t->loss > error && (t->triangles > LOD_MIN_TRIANGLES || left <= 1.02 * wanted->triangles + 2)))
            continue;
        dropped[t->part] = true;
        left -= t->triangles;
    }
    for (uint32_t first = 0; first < simplified->index_count; first += 3) {
        bool stays = !dropped[parts.of_vertex[simplified->indices[first]]];
        for (uint32_t i = 0; stays && i < 3; i++)
            simplified->indices[kept++] = simplified->indices[first + i];
    }
    simplified->index_count = kept;
    lod_pool_destroy(&pool);
    return LOD_OK;
}

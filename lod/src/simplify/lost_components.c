#include "simplify/lost_components.h"

#include <stdlib.h>

#include "mesh/components.h"

typedef struct tally {
    float loss;
    uint32_t part, triangles; /* In the simplification. */
    uint32_t largest;         /* Of its triangles in the mesh. */
    double largest_area, area;
    box whole, left; /* Of the part, and of its simplification. */
    vec normal_sum;  /* 0 for a closed part. */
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
            box_add(&own->whole, corner[i]);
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
        double lost = own->triangles ? (box_diagonal(own->whole) - box_diagonal(own->left)) / 2 : own->loss;
        bool stub = !own->triangles || (own->loss < INFINITY && 2 * box_diagonal(own->left) < box_diagonal(own->whole));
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
        tallies[part] = (tally){.loss = parts.losses[part], .part = part, .whole = BOX_EMPTY, .left = BOX_EMPTY};
    /* What has a lock goes on beyond this piece: it is no part, and is neither dropped nor brought back. */
    for (uint32_t v = 0; wanted->locked && v < mesh->vertex_count; v++)
        if (wanted->locked[v])
            tallies[parts.of_vertex[v]] = (tally){.loss = INFINITY, .part = parts.of_vertex[v], .triangles = 1};
    for (uint32_t i = 0; i < simplified->index_count; i += 3)
        tallies[parts.of_vertex[simplified->indices[i]]].triangles++;
    for (uint32_t i = 0; i < simplified->index_count; i++)
        box_add(&tallies[parts.of_vertex[simplified->indices[i]]].left,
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

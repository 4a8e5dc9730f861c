#include "cluster/partition.h"

#include "core/union_find.h"
#include "mesh/mesh.h"

typedef struct partitioner {
    const lod_partition_def *def;
    uint32_t *parents, *triangles;
    uint32_t *matched; /* The last round in which a group grew. */
    lod_keyed *links, *spare;
    size_t count;
} partitioner;

static void sort_links(partitioner *g) {
    lod_keyed *sorted = lod_sort(g->links, g->spare, g->count);
    g->spare = sorted == g->links ? g->spare : g->links;
    g->links = sorted;
}

/* Leaves one link for each two groups that touch and would fit in one. */
static void merge_links(partitioner *g) {
    size_t kept = 0;
    for (size_t i = 0; i < g->count; i++) {
        lod_keyed old = g->links[i];
        uint32_t a = lod_union_find_root(g->parents, (uint32_t)(old.key >> 32)),
                 b = lod_union_find_root(g->parents, (uint32_t)old.key);
        if (a != b && g->triangles[a] + g->triangles[b] <= g->def->max_triangles)
            g->links[kept++] = lod_adjacency(a, b, old.values[0]);
    }
    g->count = kept;
    sort_links(g);
    kept = 0;
    for (size_t i = 0; i < g->count; i++) {
        if (kept && g->links[kept - 1].key == g->links[i].key)
            g->links[kept - 1].values[0] += g->links[i].values[0];
        else
            g->links[kept++] = g->links[i];
    }
    g->count = kept;
}

static void join(partitioner *g, uint32_t a, uint32_t b) {
    assert(a != b && g->parents[a] == a && g->parents[b] == b);
    g->parents[b] = a;
    g->triangles[a] += g->triangles[b];
}

/* An outline goes with the root of the area, so the score is about the share of each one's outline that would go. */
static void match(partitioner *g, uint32_t round, lod_keyed *ranking) {
    for (size_t i = 0; i < g->count; i++) {
        uint32_t a = (uint32_t)(g->links[i].key >> 32), b = (uint32_t)g->links[i].key;
        double score = g->links[i].values[0] * (1 / sqrt(g->triangles[a]) + 1 / sqrt(g->triangles[b]));
        ranking[i] = (lod_keyed){~lod_float_key((float)score) >> 12, {a, b}};
    }
    const lod_keyed *best = lod_sort(ranking, g->spare, g->count);
    for (size_t i = 0; i < g->count; i++) {
        uint32_t a = best[i].values[0], b = best[i].values[1];
        if (g->matched[a] != round && g->matched[b] != round) {
            g->matched[a] = g->matched[b] = round;
            join(g, a, b);
        }
    }
}

/* Groups that still have room, such as those of loose leaves, join the one before them in space. */
static uint32_t number_groups(partitioner *g, lod_keyed *order, uint32_t *groups) {
    uint32_t count = 0, group_count = 0, open = LOD_NONE, most = g->def->max_triangles;
    for (uint32_t i = 0; i < g->def->count; i++)
        if (g->parents[i] == i)
            order[count++] = (lod_keyed){g->def->items[i].place, {i}};
    const lod_keyed *sorted = lod_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own = sorted[i].values[0];
        if (open != LOD_NONE && g->triangles[own] + g->triangles[open] <= most) {
            join(g, open, own);
            continue;
        }
        groups[own] = group_count++;
        open = own;
    }
    for (uint32_t i = 0; i < g->def->count; i++)
        groups[i] = groups[lod_union_find_root(g->parents, i)];
    return group_count;
}

lod_status lod_partition_clusters(const lod_allocator *allocator, const lod_partition_def *def, uint32_t *groups,
                                  uint32_t *group_count) {
    lod_pool pool = lod_pool_create(allocator);
    partitioner g = {.def = def, .links = def->links, .spare = def->links + def->link_count, .count = def->link_count};
    g.parents = lod_pool_take(&pool, def->count, sizeof *g.parents);
    g.triangles = lod_pool_take(&pool, def->count, sizeof *g.triangles);
    g.matched = lod_pool_take(&pool, def->count, sizeof *g.matched);
    for (uint32_t i = 0; !pool.failed && i < def->count; i++) {
        g.parents[i] = i;
        g.triangles[i] = def->items[i].triangles;
    }
    if (!pool.failed)
        merge_links(&g);
    lod_keyed *scratch = lod_pool_take(&pool, g.count + 2 * (size_t)def->count, sizeof *scratch);
    for (uint32_t round = 1; !pool.failed && g.count; round++) {
        match(&g, round, scratch);
        merge_links(&g);
    }
    if (!pool.failed)
        *group_count = number_groups(&g, scratch, groups);
    return lod_pool_finish(&pool, LOD_OK);
}

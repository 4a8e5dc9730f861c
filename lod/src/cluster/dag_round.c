#include <string.h>

#include "cluster/dag_builder.h"
#include "cluster/partition.h"
#include "mesh/mesh.h"
#include "mesh/model.h"

enum {
    MAX_NEIGHBOURS = 24 /* Counted together; any more become links of their own. */
};

typedef struct round_plan {
    lod_dag_builder *b;
    uint32_t *groups, group_count; /* For each live cluster. */
    uint32_t *members, *starts;    /* Nodes, by group. */
    uint32_t shared;               /* The owner of a point that is in several groups. */
    lod_submesh *made;
} round_plan;

static uint32_t point_at(const lod_dag_builder *b, const lod_node *node, uint32_t corner) {
    const lod_submesh *submesh = &b->submeshes.items[node->submesh];
    return submesh->points[submesh->meshlets.mesh.indices[node->cluster.first_index + corner]];
}

typedef LOD_LIST(lod_keyed) link_list;

/* Each point remembers the last cluster that used it, and the next to use it touches that one. */
static lod_status find_adjacency(lod_dag_builder *b, link_list *links) {
    for (uint32_t own = 0; own < b->live.count; own++) {
        const lod_node *node = &b->nodes.items[b->live.items[own]];
        if (!LOD_LIST_RESERVE(b->allocator, links, 2 * (links->count + node->cluster.index_count)))
            return LOD_NO_MEMORY;
        for (size_t corner = 0, first = links->count; corner < node->cluster.index_count; corner++) {
            uint32_t *owner = &b->owners[point_at(b, node, (uint32_t)corner)];
            if (*owner >= b->owner_base && *owner != b->owner_base + own) {
                lod_keyed link = lod_adjacency(*owner - b->owner_base, own, 0);
                size_t at = first;
                while (at < links->count && (at >= first + MAX_NEIGHBOURS || links->items[at].key != link.key))
                    at++;
                if (at == links->count)
                    links->items[links->count++] = link;
                links->items[at].values[0]++;
            }
            *owner = b->owner_base + own;
        }
    }
    b->owner_base += (uint32_t)b->live.count;
    return LOD_OK;
}

static lod_status find_groups(round_plan *r, lod_pool *pool, uint32_t max_triangles) {
    lod_dag_builder *b = r->b;
    const lod_bounds *bounds = &b->def->model->posed_bounds;
    lod_partition_item *items = lod_pool_take(pool, b->live.count, sizeof *items);
    r->groups = lod_pool_take(pool, b->live.count, sizeof *r->groups);
    link_list links = {0};
    lod_status status = pool->failed ? LOD_NO_MEMORY : find_adjacency(b, &links);
    for (size_t i = 0; status == LOD_OK && i < b->live.count; i++) {
        const lod_cluster *cluster = &b->nodes.items[b->live.items[i]].cluster;
        vec place = vec_scale(vec_sub(vec_load(cluster->bounds.center), vec_load(bounds->min)), 0.5 / bounds->radius);
        items[i] = (lod_partition_item){cluster->index_count / 3, vec_morton(place, 16)};
    }
    if (status == LOD_OK)
        status = lod_partition_clusters(
            b->allocator, &(lod_partition_def){items, (uint32_t)b->live.count, links.items, links.count, max_triangles},
            r->groups, &r->group_count);
    lod_release(b->allocator, links.items);
    return status;
}

static void list_members_and_locks(round_plan *r) {
    lod_dag_builder *b = r->b;
    r->shared = b->owner_base + r->group_count;
    for (size_t i = 0; i < b->live.count; i++) {
        const lod_node *node = &b->nodes.items[b->live.items[i]];
        uint32_t own = b->owner_base + r->groups[i];
        for (uint32_t corner = 0; corner < node->cluster.index_count; corner++) {
            uint32_t *owner = &b->owners[point_at(b, node, corner)];
            *owner = *owner < b->owner_base || *owner == own ? own : r->shared;
        }
        r->starts[r->groups[i] + 2]++;
    }
    b->owner_base = r->shared + 1;
    for (uint32_t group = 0; group < r->group_count; group++)
        r->starts[group + 2] += r->starts[group + 1];
    for (size_t i = 0; i < b->live.count; i++)
        r->members[r->starts[r->groups[i] + 1]++] = b->live.items[i];
}

static void simplify_group(void *context, uint32_t group) {
    const round_plan *r = context;
    lod_dag_simplify_group(r->b, &r->members[r->starts[group]], r->starts[group + 1] - r->starts[group], r->shared,
                           &r->made[group]);
}

static lod_status take_results(round_plan *r, uint32_t first_submesh) {
    lod_dag_builder *b = r->b;
    lod_status status = LOD_OK;
    b->live.count = 0;
    for (uint32_t group = 0; status == LOD_OK && group < r->group_count; group++) {
        const uint32_t *members = &r->members[r->starts[group]], count = r->starts[group + 1] - r->starts[group];
        status = r->made[group].status;
        if (status == LOD_OK && r->made[group].meshlets.cluster_count) {
            status = lod_dag_add_group(b, members, count, &r->made[group]);
            if (status == LOD_OK)
                status = lod_dag_add_clusters(b, first_submesh + group, (uint32_t)b->groups.count - 1);
        } else if (LOD_LIST_RESERVE(b->allocator, &b->live, b->live.count + count)) {
            memcpy(b->live.items + b->live.count, members, count * sizeof *members);
            b->live.count += count;
        } else {
            status = LOD_NO_MEMORY;
        }
    }
    return status;
}

lod_status lod_dag_round(lod_dag_builder *b, uint32_t max_triangles) {
    lod_pool pool = lod_pool_create(b->allocator);
    round_plan r = {.b = b};
    lod_status status = find_groups(&r, &pool, max_triangles);
    r.members = lod_pool_take(&pool, b->live.count, sizeof *r.members);
    r.starts = lod_pool_take(&pool, (size_t)r.group_count + 2, sizeof *r.starts);
    if (status == LOD_OK && !pool.failed &&
        LOD_LIST_RESERVE(b->allocator, &b->submeshes, b->submeshes.count + r.group_count)) {
        uint32_t first_submesh = (uint32_t)b->submeshes.count;
        r.made = memset(&b->submeshes.items[first_submesh], 0, r.group_count * sizeof *r.made);
        b->submeshes.count += r.group_count;
        list_members_and_locks(&r);
        lod_parallel_for(&b->def->setup->parallel, r.group_count, simplify_group, &r);
        status = take_results(&r, first_submesh);
    } else {
        status = LOD_NO_MEMORY;
    }
    return lod_pool_finish(&pool, status);
}

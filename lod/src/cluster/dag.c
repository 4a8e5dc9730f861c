#include <string.h>

#include "cluster/dag_builder.h"
#include "core/sort.h"
#include "mesh/mesh.h"
#include "mesh/model.h"
#include "meshopt/meshopt.h"
#include "skin/posed_bounds.h"

#define SLOW_ROUND 0.8 /* After a round that leaves more than this share of the triangles, groups double in size. */
enum {
    CHUNK_TRIANGLES = 128 * LOD_MESHLET_TRIANGLES /* The full mesh is cut up so much at a time. */
};

/* A cluster that moves can face any way. */
static lod_status cover_poses(const lod_dag_builder *b, lod_meshlets *meshlets) {
    for (lod_cluster *own = meshlets->clusters; own < meshlets->clusters + meshlets->cluster_count; own++) {
        const lod_mesh *all = &meshlets->mesh,
                       mesh = {all->vertices, all->indices + own->first_index, all->vertex_count, own->index_count};
        lod_bounds bounds;
        if (lod_posed_bounds(b->allocator, &b->def->model->poses->skin, &mesh, &bounds) != LOD_OK)
            return LOD_NO_MEMORY;
        own->bounds = (lod_sphere){{bounds.center[0], bounds.center[1], bounds.center[2]}, bounds.radius};
        own->cone_sine = 2;
    }
    return LOD_OK;
}

void lod_submesh_fill(const lod_dag_builder *b, lod_mesh *mesh, const lod_point_table *table, const uint32_t *points,
                      lod_submesh *submesh) {
    submesh->status = lod_meshlets_create(b->allocator, mesh, b->def->model->has_twins, &submesh->meshlets);
    if (submesh->status == LOD_OK && b->def->model->poses)
        submesh->status = cover_poses(b, &submesh->meshlets);
    const lod_mesh *own = &submesh->meshlets.mesh;
    submesh->points =
        submesh->status == LOD_OK ? lod_allocate(b->allocator, own->vertex_count, sizeof(uint32_t)) : NULL;
    submesh->status = submesh->points ? LOD_OK : LOD_NO_MEMORY;
    for (uint32_t v = 0; submesh->points && v < own->vertex_count; v++) {
        uint32_t found = *lod_point_slot(table, own->vertices[v].position) - 1;
        submesh->points[v] = points ? points[found] : found;
    }
}

lod_status lod_dag_add_clusters(lod_dag_builder *b, uint32_t submesh, uint32_t source) {
    const lod_meshlets *meshlets = &b->submeshes.items[submesh].meshlets;
    if (!LOD_LIST_RESERVE(b->allocator, &b->nodes, b->nodes.count + meshlets->cluster_count) ||
        !LOD_LIST_RESERVE(b->allocator, &b->live, b->live.count + meshlets->cluster_count))
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < meshlets->cluster_count; i++) {
        b->live.items[b->live.count++] = (uint32_t)b->nodes.count;
        lod_node *node = &b->nodes.items[b->nodes.count++];
        *node = (lod_node){meshlets->clusters[i], submesh};
        node->cluster.source = source;
    }
    return LOD_OK;
}

lod_status lod_dag_add_group(lod_dag_builder *b, const uint32_t *nodes, uint32_t count, const lod_submesh *made) {
    if (!LOD_LIST_RESERVE(b->allocator, &b->members, b->members.count + count))
        return LOD_NO_MEMORY;
    lod_cluster_group group = {.bounds.radius = -1,
                               .error = made ? (float)made->error : INFINITY,
                               .first_member = (uint32_t)b->members.count,
                               .member_count = count};
    /* Growing a sphere finds a fair centre but leaves slack, which a second pass about that centre takes out. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            const lod_cluster *member = &b->nodes.items[nodes[i]].cluster;
            const lod_cluster_group *source = member->source == LOD_NO_GROUP ? NULL : &b->groups.items[member->source];
            (pass ? lod_sphere_reach : lod_sphere_enclose)(&group.bounds, source ? &source->bounds : &member->bounds);
            group.error = source ? fmaxf(group.error, source->error) : group.error;
            group.saved += pass ? member->index_count / 3 : 0;
        }
        group.bounds.radius = pass ? group.bounds.radius : 0;
    }
    assert(!made || group.saved > lod_mesh_triangles(&made->meshlets.mesh));
    group.saved -= made ? lod_mesh_triangles(&made->meshlets.mesh) : 0;
    memcpy(b->members.items + b->members.count, nodes, count * sizeof *nodes);
    b->members.count += count;
    return LOD_LIST_ADD(b->allocator, &b->groups, group) ? LOD_OK : LOD_NO_MEMORY;
}

typedef struct chunker {
    lod_dag_builder *b;
    lod_mesh ordered;
} chunker;

static void split_chunk(void *context, uint32_t chunk) {
    const chunker *c = context;
    lod_mesh triangles = c->ordered, own;
    triangles.indices += (size_t)chunk * 3 * CHUNK_TRIANGLES;
    triangles.index_count = (uint32_t)lesser(triangles.index_count - chunk * 3 * CHUNK_TRIANGLES, 3 * CHUNK_TRIANGLES);
    lod_submesh *submesh = &c->b->submeshes.items[chunk];
    submesh->status = lod_gather_submesh(c->b->allocator, &triangles, &own);
    if (submesh->status == LOD_OK)
        lod_submesh_fill(c->b, &own, &c->b->table, NULL, submesh);
    lod_mesh_destroy(c->b->allocator, &own);
}

static lod_status split_full_mesh(lod_dag_builder *b) {
    const lod_mesh *full = &b->def->model->mesh;
    uint32_t chunks = (lod_mesh_triangles(full) + CHUNK_TRIANGLES - 1) / CHUNK_TRIANGLES;
    chunker c = {b, *full};
    c.ordered.indices = lod_allocate(b->allocator, full->index_count, sizeof(uint32_t));
    lod_status status = c.ordered.indices && LOD_LIST_RESERVE(b->allocator, &b->submeshes, chunks)
                            ? lod_morton_sort_triangles(b->allocator, full, CHUNK_TRIANGLES, c.ordered.indices)
                            : LOD_NO_MEMORY;
    if (status == LOD_OK) {
        memset(b->submeshes.items, 0, chunks * sizeof *b->submeshes.items);
        b->submeshes.count = chunks;
        lod_parallel_for(&b->def->setup->parallel, chunks, split_chunk, &c);
    }
    lod_release(b->allocator, c.ordered.indices);
    for (uint32_t chunk = 0; status == LOD_OK && chunk < chunks; chunk++)
        status =
            b->submeshes.items[chunk].status == LOD_OK ? lod_dag_add_clusters(b, chunk, LOD_NO_GROUP) : LOD_NO_MEMORY;
    return status;
}

static lod_status take_clearances(lod_dag_builder *b, lod_pool *pool) {
    const lod_model *model = b->def->model;
    b->clearances = lod_pool_take(pool, model->mesh.vertex_count, sizeof *b->clearances);
    if (!b->clearances)
        return LOD_NO_MEMORY;
    memcpy(b->clearances, model->clearances, model->mesh.vertex_count * sizeof *b->clearances);
    for (uint32_t v = 0; v < model->mesh.vertex_count; v++) {
        lod_clearance *own = &b->clearances[*lod_point_slot(&b->table, model->mesh.vertices[v].position) - 1];
        *own = lod_clearance_join(*own, model->clearances[v]);
    }
    return LOD_OK;
}

typedef LOD_LIST(uint32_t) number_list;

static lod_status run_rounds(lod_dag_builder *b, number_list *round_ends) {
    uint32_t left = lod_mesh_triangles(&b->def->model->mesh);
    for (uint32_t size = b->def->group_size * LOD_MESHLET_TRIANGLES * (b->def->model->has_twins ? 2 : 1);;) {
        size_t first = b->groups.count;
        uint32_t before = left;
        if (lod_dag_round(b, size) != LOD_OK || !LOD_LIST_ADD(b->allocator, round_ends, (uint32_t)b->groups.count))
            return LOD_NO_MEMORY;
        for (size_t group = first; group < b->groups.count; group++)
            left -= b->groups.items[group].saved;
        if (left == before && size >= left)
            return lod_dag_add_group(b, b->live.items, (uint32_t)b->live.count, NULL);
        size *= left > SLOW_ROUND * before && size < left ? 2 : 1;
    }
}

/* Nodes were made submesh by submesh, so sorting them by material alone leaves neighbours next to each other, and a cut
 * comes out as few ranges. */
static lod_status write_clusters(lod_dag_builder *b, lod_pool *scratch, lod_dag *dag) {
    lod_mesh *geometry = &dag->mesh;
    lod_keyed *order = lod_pool_take(scratch, dag->cluster_count, 2 * sizeof *order);
    uint32_t *numbers = lod_pool_take(scratch, dag->cluster_count, sizeof *numbers);
    uint32_t *bases = lod_pool_take(scratch, b->submeshes.count, sizeof *bases);
    uint64_t vertex_count = 0, index_count = 0;
    for (size_t i = 0; !scratch->failed && i < b->submeshes.count; i++) {
        bases[i] = (uint32_t)vertex_count;
        vertex_count += b->submeshes.items[i].meshlets.mesh.vertex_count;
        index_count += b->submeshes.items[i].meshlets.mesh.index_count;
    }
    if (scratch->failed || index_count > UINT32_MAX ||
        lod_mesh_create(b->allocator, (uint32_t)vertex_count, (uint32_t)index_count, geometry) != LOD_OK)
        return LOD_NO_MEMORY;
    for (size_t i = 0; i < b->submeshes.count; i++) {
        const lod_mesh *own = &b->submeshes.items[i].meshlets.mesh;
        if (own->vertex_count)
            memcpy(geometry->vertices + bases[i], own->vertices, own->vertex_count * sizeof(lod_vertex));
    }
    for (uint32_t i = 0; i < dag->cluster_count; i++)
        order[i] = (lod_keyed){b->nodes.items[i].cluster.material, {i}};
    order = lod_sort(order, order + dag->cluster_count, dag->cluster_count);
    for (uint32_t i = 0, first = 0; i < dag->cluster_count; first += dag->clusters[i++].index_count) {
        const lod_node *node = &b->nodes.items[order[i].values[0]];
        const uint32_t *indices = b->submeshes.items[node->submesh].meshlets.mesh.indices + node->cluster.first_index;
        for (uint32_t corner = 0; corner < node->cluster.index_count; corner++)
            geometry->indices[first + corner] = bases[node->submesh] + indices[corner];
        numbers[order[i].values[0]] = i;
        dag->clusters[i] = node->cluster;
        dag->clusters[i].first_index = first;
    }
    for (size_t i = 0; i < b->members.count; i++)
        dag->members[i] = numbers[b->members.items[i]];
    return LOD_OK;
}

static lod_status write_graph(lod_dag_builder *b, lod_pool *pool, lod_pool *scratch, lod_dag *dag) {
    *dag = (lod_dag){.cluster_count = (uint32_t)b->nodes.count,
                     .group_count = (uint32_t)b->groups.count,
                     .triangles = lod_mesh_triangles(&b->def->model->mesh)};
    dag->clusters = lod_pool_take(pool, dag->cluster_count, sizeof *dag->clusters);
    dag->groups = lod_pool_take(pool, dag->group_count, sizeof *dag->groups);
    dag->members = lod_pool_take(pool, b->members.count, sizeof *dag->members);
    if (pool->failed)
        return LOD_NO_MEMORY;
    memcpy(dag->groups, b->groups.items, dag->group_count * sizeof *dag->groups);
    return write_clusters(b, scratch, dag);
}

static void destroy_builder(lod_dag_builder *b) {
    for (size_t i = 0; i < b->submeshes.count; i++) {
        lod_meshlets_destroy(b->allocator, &b->submeshes.items[i].meshlets);
        lod_release(b->allocator, b->submeshes.items[i].points);
    }
    void *const lists[] = {b->submeshes.items, b->nodes.items, b->groups.items, b->members.items, b->live.items};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        lod_release(b->allocator, lists[i]);
}

lod_status lod_dag_build(const lod_dag_def *def, lod_pool *pool, lod_dag *dag, lod_report *report) {
    *dag = (lod_dag){0};
    lod_pool scratch = lod_pool_create(&def->setup->allocator);
    lod_dag_builder b = {.def = def, .allocator = &def->setup->allocator, .owner_base = 1};
    number_list round_ends = {0};
    b.owners = lod_pool_take(&scratch, def->model->mesh.vertex_count, sizeof *b.owners);
    lod_status status = lod_point_table_create(&scratch, &def->model->mesh, &b.table);
    if (status == LOD_OK && def->model->clearances)
        status = take_clearances(&b, &scratch);
    if (status == LOD_OK)
        status = split_full_mesh(&b);
    if (status == LOD_OK)
        status = run_rounds(&b, &round_ends);
    if (status == LOD_OK)
        status = write_graph(&b, pool, &scratch, dag);
    destroy_builder(&b);
    lod_pool_destroy(&scratch);
    if (status == LOD_OK && def->measured) {
        double start = lod_cpu_ms();
        status = lod_dag_measure(def, round_ends.items, dag);
        report->measure_ms += lod_cpu_ms() - start;
    }
    lod_release(b.allocator, round_ends.items);
    return status;
}

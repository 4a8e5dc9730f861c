/* Each group's error against the full mesh itself. Adding up the errors of the steps would overstate it by about
 * half. */
#include <string.h>

#include "cluster/meshlets.h"
#include "core/hash.h"
#include "error/distance_sampling.h"
#include "error/layering.h"
#include "error/samples.h"
#include "mesh/model.h"

typedef struct measurer {
    const lod_allocator *allocator;
    lod_dag *dag;
    lod_reference reference;
    lod_sample *samples;
    uint32_t *lists; /* For each cluster: the samples that it stands for. */
    /* With a skin, the same for the full mesh's vertices: each cluster's first, and each vertex's next. */
    uint32_t *first_vertices, *next_vertices;
    uint32_t *made, *starts; /* Clusters, by the group that made them; last come those of the full mesh. */
    lod_status *statuses;    /* For each group. */
    uint32_t first_group;    /* Of the round. */
    uint32_t first_whole;    /* From this group on, each stands for the whole model. */
} measurer;

/* Some clusters' triangles, with the geometry's vertices. `owners`, if given, receives each triangle's cluster. */
static lod_mesh list_triangles(const measurer *s, lod_pool *pool, const uint32_t *clusters, uint32_t count,
                               uint32_t **owners) {
    lod_mesh mesh = {.vertices = s->dag->mesh.vertices, .vertex_count = s->dag->mesh.vertex_count};
    size_t corners = 0;
    for (uint32_t i = 0; i < count; i++)
        corners += s->dag->clusters[clusters[i]].index_count;
    mesh.indices = lod_pool_take(pool, corners, sizeof(uint32_t));
    if (owners)
        *owners = lod_pool_take(pool, corners / 3, sizeof **owners);
    for (uint32_t i = 0; !pool->failed && i < count; i++) {
        const lod_cluster *cluster = &s->dag->clusters[clusters[i]];
        memcpy(mesh.indices + mesh.index_count, s->dag->mesh.indices + cluster->first_index,
               cluster->index_count * sizeof(uint32_t));
        for (uint32_t t = 0; owners && t < cluster->index_count / 3; t++)
            (*owners)[mesh.index_count / 3 + t] = clusters[i];
        mesh.index_count += cluster->index_count;
    }
    return mesh;
}

typedef struct target {
    lod_mesh mesh;
    lod_surface surface;
    uint32_t *owners;
    double worst;
} target;

static void reattach_samples(const measurer *s, uint32_t list, target *to) {
    const lod_looks *looks = &s->reference.looks;
    lod_appearance_search search = lod_appearance_search_start(looks, &to->surface, to->worst);
    for (uint32_t index = list, next; index != LOD_NONE; index = next) {
        lod_sample *sample = &s->samples[index];
        next = sample->next;
        if (!lod_sample_matters(looks, sample, search.worst))
            continue;
        if (sample->look == LOD_NONE) {
            search.worst =
                greater(search.worst, lod_surface_distance(&to->surface, sample->position, search.worst, &search.hint));
        } else {
            lod_search_look(&search, sample->look);
            search.worst = lod_layering_error(looks, sample->look, &to->surface, &s->reference.surface, search.worst);
        }
        sample->next = s->lists[to->owners[search.hint]];
        s->lists[to->owners[search.hint]] = index;
    }
    to->worst = search.worst;
}

static lod_status sample_mesh(const measurer *s, const lod_mesh *from, const lod_surface *to, double *worst) {
    bool to_full = to == &s->reference.surface;
    lod_distance_search search = {to, greater(s->reference.spacing, to_full ? lod_coarse_spacing(from) : 0), *worst};
    lod_status status = lod_sample_mesh(s->allocator, &search, from);
    *worst = search.worst;
    return status;
}

/* Samples alone would miss the middle of a long triangle, where the first step's small error is. */
static lod_status search_full_members(const measurer *s, const lod_cluster_group *group, lod_pool *pool, target *to) {
    uint32_t *full = lod_pool_take(pool, group->member_count, sizeof *full), count = 0;
    for (uint32_t i = 0; full && i < group->member_count; i++)
        if (s->dag->clusters[s->dag->members[group->first_member + i]].source == LOD_NO_GROUP)
            full[count++] = s->dag->members[group->first_member + i];
    lod_mesh triangles = list_triangles(s, pool, full, count, NULL), own = {0};
    lod_status status = pool->failed ? LOD_NO_MEMORY : lod_gather_submesh(s->allocator, &triangles, &own);
    if (status == LOD_OK)
        status = sample_mesh(s, &own, &to->surface, &to->worst);
    lod_mesh_destroy(s->allocator, &own);
    return status;
}

static void attach_vertex(const measurer *s, uint32_t vertex, uint32_t cluster) {
    s->next_vertices[vertex] = s->first_vertices[cluster];
    s->first_vertices[cluster] = vertex;
}

static lod_status search_poses(const measurer *s, const lod_cluster_group *group, lod_pool *pool, target *to) {
    const lod_posed_surface *full = &s->reference.posed;
    lod_posed_surface posed;
    if (lod_posed_surface_create(pool, full->poses, &to->surface, NULL, &posed) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_posed_search there = {&posed, full, to->worst, 0};
    lod_posed_search_all(&there);
    lod_posed_search back = {full, &posed, there.worst, 0};
    for (uint32_t i = 0; i < group->member_count; i++) {
        for (uint32_t v = s->first_vertices[s->dag->members[group->first_member + i]], next; v != LOD_NONE; v = next) {
            next = s->next_vertices[v];
            lod_posed_search_vertex(&back, v);
            attach_vertex(s, v, to->owners[back.hint]);
        }
    }
    to->worst = back.worst;
    return LOD_OK;
}

static lod_status measure_part(const measurer *s, const lod_cluster_group *group, lod_pool *pool, target *to) {
    lod_status status = lod_surface_create(pool, &to->mesh, &to->surface);
    if (status == LOD_OK)
        status = search_full_members(s, group, pool, to);
    for (uint32_t i = 0; status == LOD_OK && i < group->member_count; i++)
        reattach_samples(s, s->lists[s->dag->members[group->first_member + i]], to);
    if (status == LOD_OK)
        status = sample_mesh(s, &to->mesh, &s->reference.surface, &to->worst);
    return status == LOD_OK && s->reference.posed.poses ? search_poses(s, group, pool, to) : status;
}

static uint32_t find_first_whole(const lod_dag *dag) {
    uint32_t first = 0;
    for (uint32_t number = 0, left = dag->triangles; number < dag->group_count; left -= dag->groups[number++].saved) {
        const lod_cluster_group *group = &dag->groups[number];
        uint32_t triangles = 0;
        for (uint32_t i = 0; i < group->member_count; i++)
            triangles += dag->clusters[dag->members[group->first_member + i]].index_count / 3;
        first = triangles < left ? number + 1 : first;
    }
    return first;
}

static void measure_group(void *context, uint32_t index) {
    const measurer *s = context;
    uint32_t number = s->first_group + index;
    lod_cluster_group *group = &s->dag->groups[number];
    const uint32_t *members = &s->dag->members[group->first_member];
    lod_pool pool = lod_pool_create(s->allocator);
    target to = {.worst = s->reference.zero};
    for (uint32_t i = 0; i < group->member_count; i++)
        if (s->dag->clusters[members[i]].source != LOD_NO_GROUP)
            to.worst = greater(to.worst, s->dag->groups[s->dag->clusters[members[i]].source].error);
    lod_mesh triangles =
        list_triangles(s, &pool, &s->made[s->starts[number]], s->starts[number + 1] - s->starts[number], &to.owners);
    lod_status status = pool.failed ? LOD_NO_MEMORY : lod_gather_submesh(s->allocator, &triangles, &to.mesh);
    if (status == LOD_OK && number >= s->first_whole) {
        group->error = to.worst > s->reference.zero ? (float)to.worst : 0;
        status = lod_measure(&s->reference, &to.mesh, &group->error);
    } else if (status == LOD_OK) {
        status = measure_part(s, group, &pool, &to);
        group->error = to.worst > s->reference.zero ? (float)to.worst : 0;
    }
    s->statuses[number] = status;
    lod_mesh_destroy(s->allocator, &to.mesh);
    lod_pool_destroy(&pool);
}

/* The clusters have copies of the model's vertices, which are found by their values. `full` has their triangles. */
static lod_status attach_vertices(measurer *s, const lod_mesh *full, const uint32_t *owners, lod_pool *pool) {
    const lod_mesh *own = s->reference.surface.mesh;
    const size_t size = lod_hash_table_size(own->vertex_count);
    uint32_t *slots = lod_pool_take(pool, size, sizeof *slots); /* Corners of `full`, plus 1. */
    s->first_vertices = lod_pool_take(pool, s->dag->cluster_count, sizeof *s->first_vertices);
    s->next_vertices = lod_pool_take(pool, own->vertex_count, sizeof *s->next_vertices);
    if (pool->failed)
        return LOD_NO_MEMORY;
    memset(s->first_vertices, 0xff, s->dag->cluster_count * sizeof *s->first_vertices);
    for (uint32_t i = 0; i < full->index_count + own->vertex_count; i++) {
        const lod_vertex *vertex =
            i < full->index_count ? &full->vertices[full->indices[i]] : &own->vertices[i - full->index_count];
        size_t slot = (size_t)lod_hash_word(lod_hash_position(vertex->position), vertex->binding) & (size - 1);
        while (slots[slot] && !lod_vertices_are_equal(&full->vertices[full->indices[slots[slot] - 1]], vertex))
            slot = (slot + 1) & (size - 1);
        if (i < full->index_count)
            slots[slot] = i + 1;
        else if (slots[slot] && !lod_posed_vertex_repeats(&s->reference.posed, i - full->index_count))
            attach_vertex(s, i - full->index_count, owners[(slots[slot] - 1) / 3]);
    }
    return LOD_OK;
}

static lod_status prepare(measurer *s, const lod_model *model, lod_pool *pool) {
    const lod_dag *dag = s->dag;
    uint32_t root = dag->group_count - 1, *owners, *lists = NULL;
    s->lists = lod_pool_take(pool, dag->cluster_count, sizeof *s->lists);
    s->made = lod_pool_take(pool, dag->cluster_count, sizeof *s->made);
    s->starts = lod_pool_take(pool, (size_t)dag->group_count + 2, sizeof *s->starts);
    s->statuses = lod_pool_take(pool, dag->group_count, sizeof *s->statuses);
    if (pool->failed)
        return LOD_NO_MEMORY;
    memset(s->lists, 0xff, dag->cluster_count * sizeof *s->lists);
    for (uint32_t i = 0; i < dag->cluster_count; i++)
        s->starts[(dag->clusters[i].source < root ? dag->clusters[i].source : root) + 2]++;
    for (uint32_t group = 0; group <= root; group++)
        s->starts[group + 2] += s->starts[group + 1];
    for (uint32_t i = 0; i < dag->cluster_count; i++)
        s->made[s->starts[(dag->clusters[i].source < root ? dag->clusters[i].source : root) + 1]++] = i;
    lod_mesh full = list_triangles(s, pool, &s->made[s->starts[root]], s->starts[root + 1] - s->starts[root], &owners);
    if (pool->failed || lod_reference_create(pool, model, &full, &s->reference) != LOD_OK ||
        (s->first_whole && lod_samples_create(pool, &s->reference.looks, &s->samples, &lists) != LOD_OK))
        return LOD_NO_MEMORY;
    for (uint32_t t = 0; s->first_whole && t < lod_mesh_triangles(&full); t++)
        lod_samples_move(s->samples, lists[t], &s->lists[owners[t]]);
    return model->poses ? attach_vertices(s, &full, owners, pool) : LOD_OK;
}

lod_status lod_dag_measure(const lod_dag_def *def, const uint32_t *round_ends, lod_dag *dag) {
    measurer s = {.allocator = &def->setup->allocator, .dag = dag, .first_whole = find_first_whole(dag)};
    lod_pool pool = lod_pool_create(s.allocator);
    lod_status status = prepare(&s, def->model, &pool);
    for (; status == LOD_OK && s.first_group + 1 < dag->group_count; round_ends++) {
        lod_parallel_for(&def->setup->parallel, *round_ends - s.first_group, measure_group, &s);
        for (; status == LOD_OK && s.first_group < *round_ends; s.first_group++)
            status = s.statuses[s.first_group];
    }
    return lod_pool_finish(&pool, status);
}

/* View-dependent continuous LOD: each object is a cut through a graph of clusters, finer where it is nearer. */
#include <string.h>

#include "cut.h"
#include "mesh.h"
#include "methods.h"
#include "model.h"
#include "patch.h"
#include "sort.h"

enum {
    CULL,
    GROUP,
    NORMAL_WEIGHT,
    OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [CULL] = {.name = "cull",
              .initial = 1,
              .max = 1,
              .whole = true,
              .choices = lod_switch_names,
              .help = "leave out clusters that are out of view or face away"},
    [GROUP] = {.name = "group",
               .initial = 16,
               .min = 4,
               .max = 64,
               .whole = true,
               .help = "the most meshlets' worth of triangles simplified together"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
};

/* The cut that has one error all over, for the distance policy and for `extract`. */
typedef struct even_cut {
    float error;
    uint32_t triangles;
} even_cut;

typedef struct graph {
    lod_dag dag;
    lod_cutter cutter;
    even_cut *even_cuts; /* From the full mesh to the root. */
    uint32_t even_count;
    uint32_t geometry, first_cluster; /* The second counts on from the models before. */
    bool uploaded;
} graph;

/* One run of one object. */
typedef struct piece {
    uint32_t object;
    lod_run run;
} piece;

typedef struct clusters {
    lod_pool pool;
    const lod_setup *setup;
    graph *graphs;
    lod_run *runs;
    LOD_LIST(piece) pieces;
    LOD_LIST(lod_keyed) order;
    LOD_LIST(lod_draw) draws;
    LOD_LIST(lod_instance) instances;
} clusters;

static lod_status list_even_cuts(lod_pool *pool, graph *g) {
    uint32_t count = g->dag.group_count - 1;
    g->even_cuts = lod_pool_take(pool, g->dag.group_count, sizeof *g->even_cuts);
    lod_keyed *order = pool->failed ? NULL : lod_allocate(&pool->allocator, count, 2 * sizeof *order);
    if (!order)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (lod_keyed){lod_float_key(g->dag.groups[i].error), {i}};
    const lod_keyed *sorted = lod_sort(order, order + count, count);
    g->even_cuts[g->even_count++] = (even_cut){-1, g->dag.triangles};
    for (uint32_t i = 0; i < count; i++) {
        const lod_group *group = &g->dag.groups[sorted[i].values[0]];
        even_cut last = g->even_cuts[g->even_count - 1];
        g->even_count += group->error > last.error;
        g->even_cuts[g->even_count - 1] = (even_cut){group->error, last.triangles - group->saved};
    }
    lod_release(&pool->allocator, order);
    return LOD_OK;
}

/* The coarsest with more than so many triangles, or the first. */
static const even_cut *even_cut_above(const graph *g, double triangles) {
    uint32_t at = 0;
    for (uint32_t span = g->even_count; span > 1; span -= span / 2)
        at += g->even_cuts[at + span / 2].triangles > triangles ? span / 2 : 0;
    return &g->even_cuts[at];
}

static lod_status build_graph(const lod_setup *setup, uint32_t model, lod_pool *pool, graph *g, lod_mesh *geometry,
                              lod_report *report) {
    lod_dag_def def = {setup, setup->models[model], (uint32_t)setup->options[GROUP],
                       (float)setup->options[NORMAL_WEIGHT], setup->policy == LOD_POLICY_ERROR};
    if (lod_dag_build(&def, pool, &g->dag, geometry, report) != LOD_OK ||
        lod_cutter_create(pool, &g->dag, &g->cutter) != LOD_OK || list_even_cuts(pool, g) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_report_coarsest(report, setup, model, g->even_cuts[g->even_count - 1].triangles);
    return LOD_OK;
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    clusters *self = *state = lod_pool_take(&pool, 1, sizeof *self);
    if (!self)
        return LOD_NO_MEMORY;
    *self = (clusters){.pool = pool, .setup = setup};
    self->graphs = lod_pool_take(&self->pool, setup->model_count, sizeof *self->graphs);
    lod_status status = self->graphs ? LOD_OK : LOD_NO_MEMORY;
    uint32_t total = 0, most = 0;
    for (uint32_t model = 0; status == LOD_OK && model < setup->model_count; model++) {
        graph *g = &self->graphs[model];
        lod_geometry geometry = {0};
        status = build_graph(setup, model, &self->pool, g, &geometry.mesh, report);
        if (status == LOD_OK)
            status = setup->sink.add(setup->sink.user, &geometry, &g->geometry);
        lod_mesh_destroy(&setup->allocator, &geometry.mesh);
        g->uploaded = status == LOD_OK;
        g->first_cluster = total;
        total += g->dag.cluster_count;
        most = g->dag.cluster_count > most ? g->dag.cluster_count : most;
    }
    self->runs = lod_pool_take(&self->pool, most, sizeof *self->runs);
    return self->pool.failed ? LOD_NO_MEMORY : status;
}

/* Room for every cluster of every object would dwarf the meshes, so the lists start small and grow. */
static lod_status attach(void *state, lod_report *report) {
    const clusters *self = state;
    report->max_draws = report->max_instances = self->setup->object_count;
    return LOD_OK;
}

static void destroy(void *state) {
    clusters *self = state;
    const lod_setup *setup = self->setup;
    for (uint32_t model = 0; self->graphs && model < setup->model_count; model++)
        if (self->graphs[model].uploaded)
            setup->sink.retire(setup->sink.user, self->graphs[model].geometry);
    void *const lists[] = {self->pieces.items, self->order.items, self->draws.items, self->instances.items};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        lod_release(&setup->allocator, lists[i]);
    lod_pool_destroy(&self->pool);
}

static bool cut_object(clusters *self, const lod_view *view, const lod_visible *seen) {
    const lod_setup *setup = self->setup;
    const lod_model *model = setup->models[seen->model];
    const graph *g = &self->graphs[seen->model];
    bool culls = setup->options[CULL] > 0 && view->plane_count > 0 && !view->whole_objects;
    lod_cut_def def = {.view = view,
                       .object = &setup->objects[seen->object],
                       .culler = culls ? view : NULL,
                       .one_sided = model->one_sided};
    if (setup->policy == LOD_POLICY_DISTANCE) {
        def.view = NULL;
        def.max_error = even_cut_above(g, lod_model_triangles_at(model, seen->resolution) - 0.5)->error;
    }
    uint32_t count = lod_cut(&g->cutter, &def, self->runs);
    if (!LOD_LIST_RESERVE(&setup->allocator, &self->pieces, self->pieces.count + count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        self->pieces.items[self->pieces.count++] = (piece){seen->object, self->runs[i]};
    return true;
}

static lod_draw draw_of(const graph *g, uint32_t material, lod_run run) {
    const lod_cluster *first = &g->dag.clusters[run.first], *last = first + run.count - 1;
    return (lod_draw){.geometry = g->geometry,
                      .first_index = first->first_index,
                      .index_count = last->first_index + last->index_count - first->first_index,
                      .material = material + first->material};
}

/* Sorting by cluster brings each model's and material's draws together, and lets objects with the same run share one.
 */
static lod_draw_list make_list(clusters *self) {
    const lod_setup *setup = self->setup;
    uint32_t count = (uint32_t)self->pieces.count;
    for (uint32_t i = 0; i < count; i++) {
        const piece *p = &self->pieces.items[i];
        uint32_t model = setup->objects[p->object].model;
        self->order.items[i] =
            (lod_keyed){(uint64_t)(self->graphs[model].first_cluster + p->run.first) << 32 | p->run.count, {i, model}};
    }
    const lod_keyed *sorted = lod_sort(self->order.items, self->order.items + count, count);
    lod_draw_list list = {self->draws.items, self->instances.items, 0, count};
    for (uint32_t i = 0; i < count; i++) {
        const piece *p = &self->pieces.items[sorted[i].values[0]];
        uint32_t model = sorted[i].values[1];
        if (i == 0 || sorted[i].key != sorted[i - 1].key) {
            self->draws.items[list.draw_count] = draw_of(&self->graphs[model], setup->models[model]->material, p->run);
            self->draws.items[list.draw_count++].first_instance = i;
        }
        self->draws.items[list.draw_count - 1].instance_count++;
        self->instances.items[i] = (lod_instance){
            .object = p->object, .error = setup->policy == LOD_POLICY_ERROR ? p->run.error : LOD_UNMEASURED};
    }
    return list;
}

static lod_status select_clusters(void *state, const lod_frame *frame, lod_draw_list *list) {
    clusters *self = state;
    const lod_allocator *allocator = &self->setup->allocator;
    self->pieces.count = 0;
    for (uint32_t i = 0; i < frame->visible_count; i++)
        if (!cut_object(self, frame->view, &frame->visible[i]))
            return LOD_NO_MEMORY;
    size_t count = self->pieces.count;
    if (count > UINT32_MAX || !LOD_LIST_RESERVE(allocator, &self->order, 2 * count + 1) ||
        !LOD_LIST_RESERVE(allocator, &self->draws, count + 1) ||
        !LOD_LIST_RESERVE(allocator, &self->instances, count + 1))
        return LOD_NO_MEMORY;
    *list = make_list(self);
    return LOD_OK;
}

static lod_status extract(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    graph g = {0};
    lod_mesh geometry;
    lod_status status = build_graph(setup, 0, &pool, &g, &geometry, &extraction->report);
    lod_run *runs = lod_pool_take(&pool, g.dag.cluster_count, sizeof *runs);
    lod_mesh cut = {geometry.vertices, lod_pool_take(&pool, g.dag.triangles, 3 * sizeof(uint32_t)),
                    geometry.vertex_count, 0};
    if (status == LOD_OK && !pool.failed) {
        const even_cut *chosen = even_cut_above(&g, max_triangles);
        chosen += chosen->triangles > max_triangles && chosen + 1 < g.even_cuts + g.even_count;
        extraction->error = fmaxf(chosen->error, 0);
        for (uint32_t i = 0, count = lod_cut(&g.cutter, &(lod_cut_def){.max_error = chosen->error}, runs); i < count;
             i++) {
            lod_draw draw = draw_of(&g, 0, runs[i]);
            memcpy(cut.indices + cut.index_count, geometry.indices + draw.first_index,
                   draw.index_count * sizeof(uint32_t));
            cut.index_count += draw.index_count;
        }
        status = lod_mesh_weld(&setup->allocator, &cut, &extraction->mesh);
    }
    lod_mesh_destroy(&setup->allocator, &geometry);
    lod_pool_destroy(&pool);
    return pool.failed ? LOD_NO_MEMORY : status;
}

const lod_method lod_method_cluster = {.version = LOD_METHOD_VERSION,
                                       .name = "cluster",
                                       .help = "view-dependent LOD: a crack-free cut through a hierarchy of meshlets",
                                       .options = options,
                                       .option_count = OPTION_COUNT,
                                       .create = create,
                                       .attach = attach,
                                       .destroy = destroy,
                                       .select = select_clusters,
                                       .extract = extract};

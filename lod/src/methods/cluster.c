/* View-dependent continuous LOD: each object is a cut through a DAG of clusters, finer where it is nearer. */
#include <string.h>

#include "cluster/dag_cut.h"
#include "cluster/meshlets.h"
#include "core/sort.h"
#include "error/levels.h"
#include "foliage/impostors.h"
#include "mesh/mesh.h"
#include "mesh/model.h"
#include "meshopt/meshopt.h"
#include "methods/options.h"
#include "select/builtin.h"

enum {
    CULL,
    GROUP,
    NORMAL_WEIGHT,
    PRESERVE_AREA,
    IMPOSTOR,
    OPTION_COUNT = IMPOSTOR + LOD_IMPOSTOR_OPTION_COUNT
};

enum {
    MAX_LEVELS = 32
};

static const lod_option options[OPTION_COUNT] = {
    [CULL] = LOD_SWITCH_OPTION("cull", 1, "leave out clusters that are out of view or face away"),
    [GROUP] = {.name = "group",
               .initial = 8,
               .min = 4,
               .max = 64,
               .whole = true,
               .help = "the most meshlets' worth of triangles simplified together"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    [PRESERVE_AREA] = LOD_PRESERVE_AREA_OPTION,
    [IMPOSTOR] = LOD_IMPOSTOR_OPTIONS,
};

/* The cut that has one error all over, for the distance policy and for `extract`. */
typedef struct uniform_cut {
    float error;
    uint32_t triangles;
} uniform_cut;

typedef struct graph {
    lod_dag dag;
    lod_cut_scratch scratch;
    uniform_cut *uniform_cuts; /* From the full mesh to the root. */
    uint32_t uniform_count;
    /* The last few are whole levels: so small that they are drawn as they are, and instanced as any other method's. */
    float level_errors[MAX_LEVELS];
    uint32_t level_count, first_slot;
    uint32_t geometry, first_cluster; /* The second counts on from the models before. */
    bool uploaded;
    lod_impostor_level impostor; /* Its slot follows the levels'. */
} graph;

/* One run of one object. */
typedef struct object_run {
    uint32_t object;
    lod_run run;
} object_run;

typedef struct clusters {
    lod_method_state base;
    lod_run *runs;                         /* Room for the cut of any one model. */
    uint32_t cluster_count, most_clusters; /* In all the models, and in the largest. */
    LOD_LIST(object_run) drawn;
    LOD_LIST(lod_keyed) order;
    LOD_LIST(lod_draw) draws;
    LOD_LIST(lod_instance) instances;
} clusters;

static graph *graph_of(const clusters *self, uint32_t model) {
    return (graph *)self->base.models + model;
}

static lod_status list_uniform_cuts(lod_pool *pool, graph *g) {
    uint32_t count = g->dag.group_count - 1;
    g->uniform_cuts = lod_pool_take(pool, g->dag.group_count, sizeof *g->uniform_cuts);
    lod_keyed *order = pool->failed ? NULL : lod_allocate(&pool->allocator, count, 2 * sizeof *order);
    if (!order)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (lod_keyed){lod_float_key(g->dag.groups[i].error), {i}};
    const lod_keyed *sorted = lod_sort(order, order + count, count);
    g->uniform_cuts[g->uniform_count++] = (uniform_cut){-1, g->dag.triangles};
    for (uint32_t i = 0; i < count; i++) {
        const lod_cluster_group *group = &g->dag.groups[sorted[i].values[0]];
        uniform_cut last = g->uniform_cuts[g->uniform_count - 1];
        g->uniform_count += group->error > last.error;
        g->uniform_cuts[g->uniform_count - 1] = (uniform_cut){group->error, last.triangles - group->saved};
    }
    lod_release(&pool->allocator, order);
    return LOD_OK;
}

/* The coarsest with more than so many triangles, or the first. */
static const uniform_cut *uniform_cut_above(const graph *g, double triangles) {
    uint32_t at = 0;
    for (uint32_t span = g->uniform_count; span > 1; span -= span / 2) {
        uint32_t next = at + span / 2;
        at = g->uniform_cuts[next].triangles > triangles ? next : at;
    }
    return &g->uniform_cuts[at];
}

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    graph *g = built->data;
    lod_dag_def def = {setup,
                       setup->models[model],
                       (uint32_t)setup->options[GROUP],
                       (float)setup->options[NORMAL_WEIGHT],
                       setup->options[PRESERVE_AREA] > 0,
                       setup->policy == LOD_POLICY_ERROR};
    lod_status status = lod_dag_build(&def, built->pool, &built->dag, report);
    g->dag = built->dag;
    g->dag.mesh = (lod_mesh){0}; /* It may not outlive the upload. */
    if (status != LOD_OK || list_uniform_cuts(built->pool, g) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_report_coarsest(report, setup, model, g->uniform_cuts[g->uniform_count - 1].triangles);
    /* What one group makes is the same from any side. */
    while (g->level_count < MAX_LEVELS && g->level_count < g->uniform_count &&
           g->uniform_cuts[g->uniform_count - 1 - g->level_count].triangles <=
               def.group_size * (LOD_MESHLET_TRIANGLES / 2))
        g->level_count++;
    for (uint32_t level = 0; level < g->level_count; level++)
        g->level_errors[level] = g->uniform_cuts[g->uniform_count - g->level_count + level].error;
    return LOD_OK;
}

static lod_status upload(void *state, uint32_t model, const lod_built_model *built) {
    clusters *self = state;
    graph *g = graph_of(self, model);
    g->first_cluster = self->cluster_count;
    self->cluster_count += g->dag.cluster_count;
    self->most_clusters = (uint32_t)greater(self->most_clusters, g->dag.cluster_count);
    lod_status status = lod_cut_scratch_create(&self->base.pool, &g->dag, &g->scratch);
    if (status == LOD_OK)
        status = self->base.setup->sink.add(self->base.setup->sink.user, &(lod_geometry){.mesh = built->dag.mesh},
                                            &g->geometry);
    g->uploaded = status == LOD_OK;
    return status;
}

static lod_status bake_impostor(void *state, uint32_t model) {
    const clusters *self = state;
    return lod_impostor_bake(self->base.setup, &self->base.setup->options[IMPOSTOR], model,
                             &graph_of(self, model)->impostor);
}

static lod_draw draw_of(const graph *g, uint32_t material, lod_run run) {
    const lod_cluster *first = &g->dag.clusters[run.first], *last = first + run.count - 1;
    return (lod_draw){.geometry = g->geometry,
                      .first_index = first->first_index,
                      .index_count = last->first_index + last->index_count - first->first_index,
                      .material = material + first->material};
}

/* Returns their number, and with NULL does no more. */
static uint64_t list_level_ranges(clusters *self, lod_range *ranges, uint32_t *slot_count) {
    uint64_t count = 0;
    *slot_count = 0;
    for (uint32_t model = 0; model < self->base.setup->model_count; model++) {
        graph *g = graph_of(self, model);
        g->first_slot = *slot_count;
        for (uint32_t level = 0; level < g->level_count; level++, ++*slot_count) {
            uint32_t runs = lod_dag_cut(&g->scratch, &(lod_cut_def){.max_error = g->level_errors[level]}, self->runs);
            for (uint32_t i = 0; ranges && i < runs; i++)
                ranges[count + i] =
                    (lod_range){draw_of(g, self->base.setup->models[model]->material, self->runs[i]), *slot_count};
            count += runs;
        }
        if (ranges && g->impostor.error > 0)
            ranges[count] = (lod_range){lod_impostor_draw(self->base.setup->models[model], &g->impostor), *slot_count};
        count += g->impostor.error > 0;
        ++*slot_count;
    }
    return count;
}

/* Room for every cluster of every object would dwarf the meshes, so the lists of cuts start empty and grow. */
static lod_status attach(void *state, lod_report *report) {
    clusters *self = state;
    self->runs = self->runs ? self->runs : lod_pool_take(&self->base.pool, self->most_clusters, sizeof *self->runs);
    if (!self->runs)
        return LOD_NO_MEMORY;
    uint32_t slot_count;
    uint64_t range_count = list_level_ranges(self, NULL, &slot_count);
    report->max_instances = self->base.setup->object_count;
    lod_pool_destroy(&self->base.object_pool);
    if (lod_batch_create(&self->base.object_pool, slot_count, range_count, report, &self->base.batch) != LOD_OK)
        return LOD_NO_MEMORY;
    list_level_ranges(self, self->base.batch.ranges, &slot_count);
    lod_ranges_sort(self->base.batch.ranges, self->base.batch.range_count);
    return LOD_OK;
}

static void retire(void *state) {
    clusters *self = state;
    const lod_setup *setup = self->base.setup;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        if (graph_of(self, model)->uploaded)
            setup->sink.retire(setup->sink.user, graph_of(self, model)->geometry);
        lod_impostor_retire(setup, &graph_of(self, model)->impostor);
    }
    void *const lists[] = {self->drawn.items, self->order.items, self->draws.items, self->instances.items};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        lod_release(&setup->allocator, lists[i]);
}

static bool cut_object(clusters *self, const lod_view *view, const lod_visible *seen) {
    const lod_setup *setup = self->base.setup;
    const lod_model *model = setup->models[seen->model];
    const graph *g = graph_of(self, seen->model);
    if (lod_impostor_is_within(&g->impostor, seen->max_error)) {
        lod_batch_add(&self->base.batch, g->first_slot + g->level_count,
                      (lod_instance){.object = seen->object, .error = g->impostor.error});
        return true;
    }
    bool by_error = setup->policy == LOD_POLICY_ERROR;
    float allowed =
        by_error ? seen->max_error : uniform_cut_above(g, lod_model_triangles_at(model, seen->resolution) - 0.5)->error;
    bool culls = setup->options[CULL] > 0 && view->plane_count > 0 && !view->whole_objects;
    lod_cut_def def = {by_error ? view : NULL, allowed,          &setup->objects[seen->object],
                       culls ? view : NULL,    model->one_sided, view->separate_clusters};
    if (g->level_count && allowed > 0 && allowed >= g->level_errors[0]) {
        uint32_t level = lod_coarsest_within(g->level_errors, g->level_count, allowed);
        def = (lod_cut_def){.max_error = g->level_errors[level], .separate = view->separate_clusters};
        if (!def.separate) {
            lod_batch_add(&self->base.batch, g->first_slot + level,
                          (lod_instance){.object = seen->object,
                                         .error = by_error ? (float)greater(def.max_error, 0) : LOD_UNMEASURED});
            return true;
        }
    }
    uint32_t count = lod_dag_cut(&g->scratch, &def, self->runs);
    if (!LOD_LIST_RESERVE(&setup->allocator, &self->drawn, self->drawn.count + count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        self->drawn.items[self->drawn.count++] = (object_run){seen->object, self->runs[i]};
    return true;
}

/* Sorting by cluster brings each model's and material's draws together, and lets objects with the same run share
 * one. */
static lod_draw_list make_list(clusters *self, const lod_draw_list *levels) {
    const lod_setup *setup = self->base.setup;
    uint32_t count = (uint32_t)self->drawn.count;
    for (uint32_t i = 0; i < count; i++) {
        const object_run *p = &self->drawn.items[i];
        uint32_t model = setup->objects[p->object].model;
        self->order.items[i] = (lod_keyed){
            (uint64_t)(graph_of(self, model)->first_cluster + p->run.first) << 32 | p->run.count, {i, model}};
    }
    const lod_keyed *sorted = lod_sort(self->order.items, self->order.items + count, count);
    lod_draw_list list = {.draws = self->draws.items, .instances = self->instances.items, .instance_count = count};
    for (uint32_t i = 0; i < count; i++) {
        const object_run *p = &self->drawn.items[sorted[i].values[0]];
        uint32_t model = sorted[i].values[1];
        if (i == 0 || sorted[i].key != sorted[i - 1].key) {
            self->draws.items[list.draw_count] = draw_of(graph_of(self, model), setup->models[model]->material, p->run);
            self->draws.items[list.draw_count++].first_instance = i;
        }
        self->draws.items[list.draw_count - 1].instance_count++;
        self->instances.items[i] = (lod_instance){
            .object = p->object, .error = setup->policy == LOD_POLICY_ERROR ? p->run.error : LOD_UNMEASURED};
    }
    for (uint32_t i = 0; i < levels->draw_count; i++) {
        self->draws.items[list.draw_count] = levels->draws[i];
        self->draws.items[list.draw_count++].first_instance += count;
    }
    memcpy(self->instances.items + count, levels->instances, levels->instance_count * sizeof(lod_instance));
    list.instance_count += levels->instance_count;
    return list;
}

static lod_status select_clusters(void *state, const lod_frame *frame, lod_draw_list *list) {
    clusters *self = state;
    const lod_allocator *allocator = &self->base.setup->allocator;
    self->drawn.count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < frame->visible_count; i++)
        ok = cut_object(self, frame->view, &frame->visible[i]);
    lod_draw_list levels = lod_batch_finish(&self->base.batch);
    size_t count = self->drawn.count;
    if (!ok || count > INT32_MAX || !LOD_LIST_RESERVE(allocator, &self->order, 2 * count) ||
        (count && (!LOD_LIST_RESERVE(allocator, &self->draws, count + levels.draw_count) ||
                   !LOD_LIST_RESERVE(allocator, &self->instances, count + levels.instance_count))))
        return LOD_NO_MEMORY;
    *list = count ? make_list(self, &levels) : levels;
    return LOD_OK;
}

static lod_status extract(const lod_setup *setup, const lod_built_model *built, uint32_t max_triangles,
                          lod_extraction *extraction) {
    const graph *g = built->data;
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_run *runs = lod_pool_take(&pool, g->dag.cluster_count, sizeof *runs);
    const lod_mesh *all = &built->dag.mesh;
    lod_mesh cut = {all->vertices, lod_pool_take(&pool, g->dag.triangles, 3 * sizeof(uint32_t)), all->vertex_count, 0};
    lod_cut_scratch scratch;
    if (lod_cut_scratch_create(&pool, &g->dag, &scratch) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    const uniform_cut *chosen = uniform_cut_above(g, max_triangles);
    chosen += chosen->triangles > max_triangles && chosen + 1 < g->uniform_cuts + g->uniform_count;
    extraction->error = setup->policy == LOD_POLICY_ERROR ? fmaxf(chosen->error, 0) : LOD_UNMEASURED;
    for (uint32_t i = 0, count = lod_dag_cut(&scratch, &(lod_cut_def){.max_error = chosen->error}, runs); i < count;
         i++) {
        lod_draw draw = draw_of(g, 0, runs[i]);
        memcpy(cut.indices + cut.index_count, all->indices + draw.first_index, draw.index_count * sizeof(uint32_t));
        cut.index_count += draw.index_count;
    }
    assert(lod_mesh_triangles(&cut) == chosen->triangles);
    return lod_pool_finish(&pool, lod_mesh_weld(&setup->allocator, &cut, &extraction->mesh));
}

LOD_BUILTIN(cluster, .method.help = "view-dependent LOD: a crack-free cut through a hierarchy of meshlets",
            .method.options = options, .method.option_count = OPTION_COUNT, .method.select = select_clusters,
            .state_size = sizeof(clusters), .model_size = sizeof(graph), .build = build, .extract = extract,
            .upload = upload, .after_upload = bake_impostor, .attach = attach, .retire = retire,
            .selection_options = 1u << CULL | LOD_IMPOSTOR_OPTION_BITS(IMPOSTOR));

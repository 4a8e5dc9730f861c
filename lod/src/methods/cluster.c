/* View-dependent continuous LOD: each object is a cut through a graph of clusters, finer where it is nearer. */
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
#include "select/batch.h"

enum {
    CULL,
    GROUP,
    NORMAL_WEIGHT,
    IMPOSTOR,
    OPTION_COUNT = IMPOSTOR + LOD_IMPOSTOR_OPTION_COUNT
};

enum {
    MAX_LEVELS = 32
};

static const lod_option options[OPTION_COUNT] = {
    [CULL] = {.name = "cull",
              .initial = 1,
              .max = 1,
              .whole = true,
              .choices = lod_switch_names,
              .help = "leave out clusters that are out of view or face away"},
    [GROUP] = {.name = "group",
               .initial = 8,
               .min = 4,
               .max = 64,
               .whole = true,
               .help = "the most meshlets' worth of triangles simplified together"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    LOD_IMPOSTOR_OPTIONS(IMPOSTOR),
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
    /* The last few are whole levels: so small that they are drawn as they are, and instanced as any other method's. */
    float *level_errors;
    uint32_t level_count, first_slot;
    uint32_t geometry, first_cluster; /* The second counts on from the models before. */
    bool uploaded;
    lod_impostor_level impostor; /* Its slot follows the levels'. */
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
    lod_pool object_pool; /* For the batch. */
    lod_batch batch;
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
    for (uint32_t span = g->even_count; span > 1; span -= span / 2) {
        uint32_t next = at + span / 2;
        at = g->even_cuts[next].triangles > triangles ? next : at;
    }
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
    g->level_errors = lod_pool_take(pool, MAX_LEVELS, sizeof *g->level_errors);
    if (!g->level_errors)
        return LOD_NO_MEMORY;
    /* What one group makes is the same from any side. */
    while (g->level_count < MAX_LEVELS && g->level_count < g->even_count &&
           g->even_cuts[g->even_count - 1 - g->level_count].triangles <= def.group_size * (LOD_MESHLET_TRIANGLES / 2))
        g->level_count++;
    for (uint32_t level = 0; level < g->level_count; level++)
        g->level_errors[level] = g->even_cuts[g->even_count - g->level_count + level].error;
    return LOD_OK;
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    clusters *self = *state = lod_pool_take(&pool, 1, sizeof *self);
    if (!self)
        return LOD_NO_MEMORY;
    *self = (clusters){.pool = pool, .setup = setup, .object_pool = lod_pool_create(&setup->allocator)};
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
        if (status == LOD_OK)
            status = lod_impostor_bake(setup, &setup->options[IMPOSTOR], model, &g->impostor);
        g->first_cluster = total;
        total += g->dag.cluster_count;
        most = g->dag.cluster_count > most ? g->dag.cluster_count : most;
    }
    self->runs = lod_pool_take(&self->pool, most, sizeof *self->runs);
    return self->pool.failed ? LOD_NO_MEMORY : status;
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
    for (uint32_t model = 0; model < self->setup->model_count; model++) {
        graph *g = &self->graphs[model];
        g->first_slot = *slot_count;
        for (uint32_t level = 0; level < g->level_count; level++, ++*slot_count) {
            uint32_t runs = lod_cut(&g->cutter, &(lod_cut_def){.max_error = g->level_errors[level]}, self->runs);
            for (uint32_t i = 0; ranges && i < runs; i++)
                ranges[count + i] =
                    (lod_range){draw_of(g, self->setup->models[model]->material, self->runs[i]), *slot_count};
            count += runs;
        }
        if (ranges && g->impostor.error > 0)
            ranges[count] = (lod_range){lod_impostor_draw(self->setup->models[model], &g->impostor), *slot_count};
        count += g->impostor.error > 0;
        ++*slot_count;
    }
    return count;
}

/* Room for every cluster of every object would dwarf the meshes, so the lists of cuts start empty and grow. */
static lod_status attach(void *state, lod_report *report) {
    clusters *self = state;
    uint32_t slot_count;
    uint64_t range_count = list_level_ranges(self, NULL, &slot_count);
    report->max_instances = self->setup->object_count;
    lod_pool_destroy(&self->object_pool);
    if (lod_batch_create(&self->object_pool, slot_count, range_count, report, &self->batch) != LOD_OK)
        return LOD_NO_MEMORY;
    list_level_ranges(self, self->batch.ranges, &slot_count);
    lod_ranges_sort(self->batch.ranges, self->batch.range_count);

    return LOD_OK;
}

static void destroy(void *state) {
    clusters *self = state;
    const lod_setup *setup = self->setup;
    for (uint32_t model = 0; self->graphs && model < setup->model_count; model++) {
        if (self->graphs[model].uploaded)
            setup->sink.retire(setup->sink.user, self->graphs[model].geometry);
        lod_impostor_retire(setup, &self->graphs[model].impostor);
    }
    void *const lists[] = {self->pieces.items, self->order.items, self->draws.items, self->instances.items};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        lod_release(&setup->allocator, lists[i]);
    lod_pool_destroy(&self->object_pool);
    lod_pool_destroy(&self->pool);
}

static bool cut_object(clusters *self, const lod_view *view, const lod_visible *seen) {
    const lod_setup *setup = self->setup;
    const lod_model *model = setup->models[seen->model];
    const graph *g = &self->graphs[seen->model];
    if (lod_impostor_will_do(&g->impostor, seen->max_error)) {
        lod_batch_add(&self->batch, g->first_slot + g->level_count,
                      (lod_instance){.object = seen->object, .error = g->impostor.error});
        return true;
    }
    bool by_error = setup->policy == LOD_POLICY_ERROR;
    float allowed =
        by_error ? seen->max_error : even_cut_above(g, lod_model_triangles_at(model, seen->resolution) - 0.5)->error;
    bool culls = setup->options[CULL] > 0 && view->plane_count > 0 && !view->whole_objects;
    lod_cut_def def = {by_error ? view : NULL, allowed,          &setup->objects[seen->object],
                       culls ? view : NULL,    model->one_sided, view->separate_clusters};
    if (g->level_count && allowed > 0 && allowed >= g->level_errors[0]) {
        uint32_t level = lod_coarsest_within(g->level_errors, g->level_count, allowed);
        def = (lod_cut_def){.max_error = g->level_errors[level], .separate = view->separate_clusters};
        if (!def.separate) {
            lod_batch_add(&self->batch, g->first_slot + level,
                          (lod_instance){.object = seen->object,
                                         .error = by_error ? (float)greater(def.max_error, 0) : LOD_UNMEASURED});
            return true;
        }
    }
    uint32_t count = lod_cut(&g->cutter, &def, self->runs);
    if (!LOD_LIST_RESERVE(&setup->allocator, &self->pieces, self->pieces.count + count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        self->pieces.items[self->pieces.count++] = (piece){seen->object, self->runs[i]};
    return true;
}

/* Sorting by cluster brings each model's and material's draws together, and lets objects with the same run share one.
 */
static lod_draw_list make_list(clusters *self, const lod_draw_list *levels) {
    const lod_setup *setup = self->setup;
    uint32_t count = (uint32_t)self->pieces.count;
    for (uint32_t i = 0; i < count; i++) {
        const piece *p = &self->pieces.items[i];
        uint32_t model = setup->objects[p->object].model;
        self->order.items[i] =
            (lod_keyed){(uint64_t)(self->graphs[model].first_cluster + p->run.first) << 32 | p->run.count, {i, model}};
    }
    const lod_keyed *sorted = lod_sort(self->order.items, self->order.items + count, count);
    lod_draw_list list = {.draws = self->draws.items, .instances = self->instances.items, .instance_count = count};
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
    const lod_allocator *allocator = &self->setup->allocator;
    self->pieces.count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < frame->visible_count; i++)
        ok = cut_object(self, frame->view, &frame->visible[i]);
    lod_draw_list levels = lod_batch_finish(&self->batch);
    size_t count = self->pieces.count;
    if (!ok || count > INT32_MAX || !LOD_LIST_RESERVE(allocator, &self->order, 2 * count) ||
        (count && (!LOD_LIST_RESERVE(allocator, &self->draws, count + levels.draw_count) ||
                   !LOD_LIST_RESERVE(allocator, &self->instances, count + levels.instance_count))))
        return LOD_NO_MEMORY;
    *list = count ? make_list(self, &levels) : levels;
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

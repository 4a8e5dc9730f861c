/* A lodbench plug-in: discrete levels from meshopt_simplifySloppy, which clusters vertices on a grid.
 *
 *     lodbench --methods ./libsloppy.so:ratio=0.4,dlod
 *
 * To stay short it draws each object by itself, and each model with its first material. */
#include <float.h>
#include <string.h>

#include <lod/lod.h>
#include <meshoptimizer.h>

enum {
    MAX_LEVELS = 32,
    MIN_TRIANGLES = 16
};
enum {
    RATIO,
    OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [RATIO] = {
        .name = "ratio", .help = "each level's triangles over the one before", .initial = 0.5, .min = 0.1, .max = 0.8}};

typedef struct level {
    uint32_t geometry, index_count;
    float error;
} level;

typedef struct chain {
    level levels[MAX_LEVELS];
    uint32_t count, material;
} chain;

typedef struct sloppy {
    const lod_setup *setup;
    lod_draw *draws; /* One for each object, as are the instances. */
    lod_instance *instances;
    chain chains[];
} sloppy;

/* Memory from the setup's allocator is what the result reports. */
static void *take(const lod_setup *setup, size_t bytes) {
    return lod_allocate(&setup->allocator, 1, bytes);
}

/* Returns the number of indices. A grid would move the border, so a model that keeps it has its edges collapsed. */
static uint32_t simplify(const lod_model *model, size_t target, uint32_t *indices) {
    const lod_mesh *full = lod_model_mesh(model);
    if (lod_model_keeps_border(model))
        return (uint32_t)meshopt_simplify(indices, full->indices, full->index_count, full->vertices->position,
                                          full->vertex_count, sizeof(lod_vertex), target, FLT_MAX,
                                          meshopt_SimplifyLockBorder, NULL);
    return (uint32_t)meshopt_simplifySloppy(indices, full->indices, full->index_count, full->vertices->position,
                                            full->vertex_count, sizeof(lod_vertex),
#if MESHOPTIMIZER_VERSION >= 250
                                            NULL,
#endif
                                            target, FLT_MAX, NULL);
}

/* Every method is held to one measure of error, and lod_model_measure is it. */
static lod_status add_level(const lod_setup *setup, const lod_model *model, lod_mesh *sparse, chain *c,
                            lod_report *report) {
    level *added = &c->levels[c->count];
    lod_geometry geometry = {0};
    meshopt_optimizeVertexCache(sparse->indices, sparse->indices, sparse->index_count, sparse->vertex_count);
    lod_status status = lod_mesh_weld(&setup->allocator, sparse, &geometry.mesh);
    double start = lod_cpu_ms();
    if (status == LOD_OK && c->count > 0)
        status = lod_model_measure(model, &geometry.mesh, &added->error);
    report->measure_ms += lod_cpu_ms() - start;
    if (status == LOD_OK)
        status = setup->sink.add(setup->sink.user, &geometry, &added->geometry);
    added->index_count = sparse->index_count;
    c->count += status == LOD_OK;
    lod_mesh_destroy(&setup->allocator, &geometry.mesh);
    return status;
}

static lod_status build_chain(const lod_setup *setup, const lod_model *model, chain *c, lod_report *report) {
    const lod_mesh *full = lod_model_mesh(model);
    lod_mesh sparse = *full;
    sparse.indices = take(setup, full->index_count * sizeof(uint32_t));
    if (!sparse.indices)
        return LOD_NO_MEMORY;
    memcpy(sparse.indices, full->indices, full->index_count * sizeof(uint32_t));
    c->material = lod_model_material(model) + full->vertices[full->indices[0]].material;
    lod_status status = LOD_OK;
    while (status == LOD_OK && c->count < MAX_LEVELS && (c->count == 0 || sparse.index_count >= 3 * MIN_TRIANGLES)) {
        status = add_level(setup, model, &sparse, c, report);
        uint32_t before = sparse.index_count;
        sparse.index_count = simplify(model, (size_t)(before * setup->options[RATIO] / 3) * 3, sparse.indices);
        if (sparse.index_count >= before)
            break;
    }
    lod_release(&setup->allocator, sparse.indices);
    return status;
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    sloppy *self = *state = take(setup, sizeof *self + setup->model_count * sizeof(chain));
    if (!self)
        return LOD_NO_MEMORY;
    self->setup = setup;
    lod_status status = LOD_OK;
    for (uint32_t i = 0; status == LOD_OK && i < setup->model_count; i++)
        status = build_chain(setup, setup->models[i], &self->chains[i], report);
    return status;
}

static lod_status attach(void *state, lod_report *report) {
    sloppy *self = state;
    const lod_setup *setup = self->setup;
    lod_release(&setup->allocator, self->draws);
    lod_release(&setup->allocator, self->instances);
    self->draws = take(setup, setup->object_count * sizeof(lod_draw));
    self->instances = take(setup, setup->object_count * sizeof(lod_instance));
    report->max_draws = report->max_instances = setup->object_count;
    return self->draws && self->instances ? LOD_OK : LOD_NO_MEMORY;
}

static void destroy(void *state) {
    sloppy *self = state;
    const lod_setup *setup = self->setup;
    for (const chain *c = self->chains; c < self->chains + setup->model_count; c++)
        for (uint32_t i = 0; i < c->count; i++)
            setup->sink.retire(setup->sink.user, c->levels[i].geometry);
    lod_release(&setup->allocator, self->draws);
    lod_release(&setup->allocator, self->instances);
    lod_release(&setup->allocator, self);
}

static bool will_do(const lod_setup *setup, const lod_visible *seen, const level *l) {
    if (setup->policy == LOD_POLICY_ERROR)
        return seen->max_error > 0 && l->error <= seen->max_error;
    return (float)l->index_count >= 3 * lod_model_triangles_at(setup->models[seen->model], seen->resolution);
}

static lod_status select_levels(void *state, const lod_frame *frame, lod_draw_list *list) {
    sloppy *self = state;
    for (uint32_t i = 0; i < frame->visible_count; i++) {
        const lod_visible *seen = &frame->visible[i];
        const chain *c = &self->chains[seen->model];
        const level *chosen = &c->levels[c->count - 1];
        while (chosen > c->levels && !will_do(self->setup, seen, chosen))
            chosen--;
        self->instances[i] = (lod_instance){.object = seen->object, .error = chosen->error};
        self->draws[i] = (lod_draw){.geometry = chosen->geometry,
                                    .index_count = chosen->index_count,
                                    .first_instance = i,
                                    .instance_count = 1,
                                    .material = c->material};
    }
    *list = (lod_draw_list){.draws = self->draws,
                            .instances = self->instances,
                            .draw_count = frame->visible_count,
                            .instance_count = frame->visible_count};
    return LOD_OK;
}

const lod_method *lod_plugin_method(void) {
    static const lod_method method = {.version = LOD_METHOD_VERSION,
                                      .name = "sloppy",
                                      .help = "discrete levels by vertex clustering",
                                      .options = options,
                                      .option_count = OPTION_COUNT,
                                      .create = create,
                                      .attach = attach,
                                      .destroy = destroy,
                                      .select = select_levels};
    return &method;
}

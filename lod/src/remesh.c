/* Continuous LOD by making the mesh again at run time: from its generator, or by simplifying the full mesh. */
#include <string.h>

#include "batch.h"
#include "mesh.h"
#include "methods.h"
#include "model.h"
#include "yardstick.h"

enum {
    EVERY_FRAME,
    NORMAL_WEIGHT,
    OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [EVERY_FRAME] = {.name = "every-frame",
                     .max = 1,
                     .whole = true,
                     .choices = lod_switch_names,
                     .help = "make every visible object again in every frame, sharing nothing"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
};

/* A model's source, and the resolutions that the error policy chooses from, highest first. Only measured ones are
 * offered: error is too uneven between resolutions to interpolate. */
typedef struct recipe {
    lod_model model; /* A copy whose mesh, if it is simplified again, is the method's own memory. */
    float normal_weight;
    uint32_t first_slot, count;
    uint32_t resolutions[LOD_CHECKPOINTS + 1], triangles[LOD_CHECKPOINTS + 1];
    float errors[LOD_CHECKPOINTS + 1];
} recipe;

/* A slot of the batch is one model at one resolution, or with every-frame one object. */
typedef struct slot_use {
    uint32_t users, first_range;
    bool uploaded;
} slot_use;

typedef struct remesh {
    lod_pool pool;
    const lod_setup *setup;
    recipe *recipes;
    lod_pool object_pool; /* For the rest, which depend on the objects. */
    lod_batch batch;
    slot_use *uses;
    uint32_t *held; /* For each object: the slot that it uses, in view or not, or LOD_NONE. */
} remesh;

static lod_status make_mesh(const void *source, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh) {
    const recipe *r = source;
    return lod_model_remesh(&r->model, allocator, resolution, r->normal_weight, mesh);
}

static void add_entry(recipe *r, uint32_t resolution, uint32_t triangles, float error) {
    r->resolutions[r->count] = resolution;
    r->triangles[r->count] = triangles;
    r->errors[r->count++] = error;
}

static lod_status measure_recipe(const lod_setup *setup, uint32_t model, recipe *r, lod_report *report) {
    lod_checkpoint checkpoints[LOD_CHECKPOINTS] = {0};
    lod_survey survey = {.checkpoints = checkpoints, .make = make_mesh, .source = r};
    /* Equal ratios down to the lowest resolution, except where that would be less than one apart. */
    for (uint32_t resolution = r->model.max_resolution; resolution > r->model.min_resolution; survey.count++) {
        uint32_t left = LOD_CHECKPOINTS - survey.count, lowest = r->model.min_resolution;
        double even = resolution * pow((double)lowest / resolution, 1.0 / left);
        resolution = (uint32_t)clamp(lesser(round(even), resolution - 1), lowest, resolution);
        checkpoints[survey.count].key = resolution;
    }
    lod_status status = lod_survey_model(setup, setup->models[model], &survey, report);
    add_entry(r, r->model.max_resolution, lod_mesh_triangles(&r->model.mesh), 0);
    for (uint32_t i = 0; status == LOD_OK && i < survey.count; i++) {
        const lod_checkpoint *c = &checkpoints[i];
        if (c->triangles > 0 && c->triangles < r->triangles[r->count - 1] && c->error >= r->errors[r->count - 1] &&
            !lod_survey_is_outdone(&survey, i))
            add_entry(r, c->key, c->triangles, c->error);
    }
    if (!r->model.generator.generate)
        lod_report_coarsest(report, setup, model, r->triangles[r->count - 1]);
    return status;
}

static lod_status write_recipe(const lod_setup *setup, uint32_t model, recipe *r, lod_report *report) {
    *r = (recipe){.model = *setup->models[model], .normal_weight = (float)setup->options[NORMAL_WEIGHT]};
    if (setup->policy == LOD_POLICY_ERROR)
        return measure_recipe(setup, model, r, report);
    r->count = r->model.max_resolution - r->model.min_resolution + 1;
    return LOD_OK;
}

/* The other methods can let go of the full mesh once they are built. This one cannot, so it pays for a copy. */
static void keep_source(lod_pool *pool, lod_mesh *mesh) {
    lod_vertex *vertices = lod_pool_take(pool, mesh->vertex_count, sizeof *vertices);
    uint32_t *indices = lod_pool_take(pool, mesh->index_count, sizeof *indices);
    if (pool->failed)
        return;
    mesh->vertices = memcpy(vertices, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    mesh->indices = memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
}

static void retire_unused(remesh *self) {
    for (uint32_t slot = 0; slot < self->batch.slot_count; slot++) {
        if (self->uses[slot].uploaded && !self->uses[slot].users) {
            self->setup->sink.retire(self->setup->sink.user,
                                     self->batch.ranges[self->uses[slot].first_range].draw.geometry);
            self->uses[slot].uploaded = false;
        }
    }
}

static void retire_all(remesh *self) {
    for (uint32_t slot = 0; slot < self->batch.slot_count; slot++)
        self->uses[slot].users = 0;
    retire_unused(self);
}

static void reset(void *state) {
    remesh *self = state;
    retire_all(self);
    memset(self->held, 0xff, self->setup->object_count * sizeof *self->held);
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    remesh *self = *state = lod_pool_take(&pool, 1, sizeof *self);
    if (!self)
        return LOD_NO_MEMORY;
    *self = (remesh){.pool = pool, .setup = setup, .object_pool = lod_pool_create(&setup->allocator)};
    self->recipes = lod_pool_take(&self->pool, setup->model_count, sizeof *self->recipes);
    for (uint32_t model = 0; !self->pool.failed && model < setup->model_count; model++) {
        recipe *r = &self->recipes[model];
        lod_status status = write_recipe(setup, model, r, report);
        if (status != LOD_OK)
            return status;
        if (!r->model.generator.generate)
            keep_source(&self->pool, &r->model.mesh);
    }
    return self->pool.failed ? LOD_NO_MEMORY : LOD_OK;
}

static void detach(remesh *self) {
    if (self->uses)
        retire_all(self);
    self->uses = NULL;
    lod_pool_destroy(&self->object_pool);
}

/* Gives each slot a range for every material of its model, and returns how many that makes. */
static uint64_t place_ranges(remesh *self) {
    const lod_setup *setup = self->setup;
    bool by_object = setup->options[EVERY_FRAME] > 0;
    uint64_t count = 0;
    slot_use *use = self->uses;
    for (uint32_t i = 0; i < (by_object ? setup->object_count : setup->model_count); i++) {
        const recipe *r = &self->recipes[by_object ? setup->objects[i].model : i];
        for (uint32_t slots = by_object ? 1 : r->count; slots > 0; slots--, count += r->model.material_count)
            use++->first_range = (uint32_t)count;
    }
    return count;
}

static lod_status attach(void *state, lod_report *report) {
    remesh *self = state;
    const lod_setup *setup = self->setup;
    detach(self);
    uint32_t slot_count = 0;
    for (uint32_t model = 0; model < setup->model_count; slot_count += self->recipes[model++].count)
        self->recipes[model].first_slot = slot_count;
    if (setup->options[EVERY_FRAME] > 0)
        slot_count = setup->object_count;
    report->max_instances = setup->object_count;
    self->held = lod_pool_take(&self->object_pool, setup->object_count, sizeof *self->held);
    self->uses = lod_pool_take(&self->object_pool, slot_count, sizeof *self->uses);
    if (!self->uses ||
        lod_batch_create(&self->object_pool, slot_count, place_ranges(self), report, &self->batch) != LOD_OK)
        return LOD_NO_MEMORY;
    reset(self);
    return LOD_OK;
}

static void destroy(void *state) {
    remesh *self = state;
    detach(self);
    lod_pool_destroy(&self->pool);
}

static lod_status fill_slot(remesh *self, const recipe *r, uint32_t resolution, uint32_t slot) {
    const lod_setup *setup = self->setup;
    lod_geometry geometry = {0};
    lod_status status = make_mesh(r, resolution, &setup->allocator, &geometry.mesh);
    /* meshoptimizer can simplify a few open triangles to nothing, and the object must not vanish. */
    while (status == LOD_OK && !geometry.mesh.index_count && resolution < r->model.max_resolution) {
        lod_mesh_destroy(&setup->allocator, &geometry.mesh);
        status = make_mesh(r, ++resolution, &setup->allocator, &geometry.mesh);
    }
    lod_range *ranges = &self->batch.ranges[self->uses[slot].first_range],
              common = {.draw.material = r->model.material, .slot = slot};
    memset(ranges, 0, r->model.material_count * sizeof *ranges);
    if (status == LOD_OK)
        status = setup->sink.add(setup->sink.user, &geometry, &common.draw.geometry);
    if (status == LOD_OK)
        lod_ranges_of(&geometry.mesh, common, ranges);
    self->uses[slot].uploaded = status == LOD_OK;
    lod_mesh_destroy(&setup->allocator, &geometry.mesh);
    return status;
}

static lod_status select_object(remesh *self, const lod_visible *seen) {
    const recipe *r = &self->recipes[seen->model];
    uint32_t entry, resolution;
    lod_instance instance = {.object = seen->object, .error = LOD_UNMEASURED};
    if (self->setup->policy == LOD_POLICY_ERROR) {
        entry = lod_coarsest_within(r->errors, r->count, seen->max_error);
        resolution = r->resolutions[entry];
        instance.error = r->errors[entry];
    } else {
        resolution = (uint32_t)lroundf(seen->resolution);
        entry = r->model.max_resolution - resolution;
    }
    uint32_t slot = self->setup->options[EVERY_FRAME] > 0 ? seen->object : r->first_slot + entry;
    lod_status status = self->uses[slot].uploaded ? LOD_OK : fill_slot(self, r, resolution, slot);
    if (status != LOD_OK)
        return status;
    if (self->held[seen->object] != LOD_NONE)
        self->uses[self->held[seen->object]].users--;
    self->held[seen->object] = slot;
    self->uses[slot].users++;
    lod_batch_add(&self->batch, slot, instance);
    return LOD_OK;
}

static lod_status select_meshes(void *state, const lod_frame *frame, lod_draw_list *list) {
    remesh *self = state;
    if (self->setup->options[EVERY_FRAME] > 0)
        reset(self);
    lod_status status = LOD_OK;
    for (uint32_t i = 0; status == LOD_OK && i < frame->visible_count; i++)
        status = select_object(self, &frame->visible[i]);
    retire_unused(self);
    *list = lod_batch_finish(&self->batch);
    return status;
}

static lod_status extract(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    recipe r;
    lod_status status = write_recipe(setup, 0, &r, &extraction->report);
    if (status != LOD_OK)
        return status;
    uint32_t entry = 0;
    while (entry + 1 < r.count && r.triangles[entry] > max_triangles)
        entry++;
    extraction->error = r.errors[entry];
    return make_mesh(&r, r.resolutions[entry], &setup->allocator, &extraction->mesh);
}

const lod_method lod_method_remesh = {.version = LOD_METHOD_VERSION,
                                      .name = "remesh",
                                      .help = "continuous LOD: generates or simplifies meshes again at run time",
                                      .options = options,
                                      .option_count = OPTION_COUNT,
                                      .create = create,
                                      .attach = attach,
                                      .destroy = destroy,
                                      .reset = reset,
                                      .select = select_meshes,
                                      .extract = extract};

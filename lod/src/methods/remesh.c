/* Continuous LOD by making the mesh again at run time: from its generator, or by simplifying the full mesh. */
#include <string.h>

#include "core/job_queue.h"
#include "error/levels.h"
#include "mesh/mesh.h"
#include "methods/options.h"
#include "methods/remesh_source.h"
#include "select/batch.h"

enum {
    EVERY_FRAME,
    NORMAL_WEIGHT,
    ASYNC,
    OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [EVERY_FRAME] = {.name = "every-frame",
                     .max = 1,
                     .whole = true,
                     .choices = lod_switch_names,
                     .help = "make every visible object again in every frame, sharing nothing"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    [ASYNC] = {.name = "async",
               .max = 1,
               .whole = true,
               .choices = lod_switch_names,
               .help = "build on a worker thread, nearest first, and draw the old mesh until then"},
};

/* A slot of the batch is one model at one resolution, or with every-frame one object in one pass. */
typedef struct slot_use {
    uint32_t users, first_range, model;
    float urgency; /* One over the distance of the nearest object that waits for it in this frame; or 0. */
    bool uploaded, ordered;
} slot_use;

typedef struct remesh {
    lod_pool pool;
    const lod_setup *setup;
    lod_recipe *recipes;
    lod_orders orders;
    lod_pool object_pool; /* For the rest, which depend on the objects. */
    lod_batch batch;
    slot_use *uses;
    uint32_t *held; /* For each pass and object: the slot that it uses, in view or not, or LOD_NONE. */
} remesh;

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
    for (slot_use *use = self->uses; use < self->uses + self->batch.slot_count; use++) {
        if (use->uploaded && !use->users && use->urgency == 0) {
            self->setup->sink.retire(self->setup->sink.user, self->batch.ranges[use->first_range].draw.geometry);
            use->uploaded = false;
        }
    }
}

static void let_go(remesh *self, uint32_t *held) {
    if (*held != LOD_NONE)
        self->uses[*held].users--;
    *held = LOD_NONE;
}

static void cancel_orders(remesh *self) {
    for (lod_order done; lod_orders_take(&self->orders, true, &done);) {
        self->uses[done.slot].ordered = false;
        lod_mesh_destroy(&self->setup->allocator, &done.mesh);
    }
    for (uint32_t slot = 0; slot < self->batch.slot_count; slot++)
        self->uses[slot].urgency = 0;
}

static void reset(void *state) {
    remesh *self = state;
    cancel_orders(self);
    for (size_t i = 0; i < (size_t)self->setup->pass_count * self->setup->object_count; i++)
        let_go(self, &self->held[i]);
    retire_unused(self);
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    report->uses_worker = setup->options[ASYNC] > 0;
    if (report->uses_worker && (setup->options[EVERY_FRAME] > 0 || !setup->worker.start || !setup->worker.is_done))
        return LOD_INVALID;
    lod_pool pool = lod_pool_create(&setup->allocator);
    remesh *self = *state = lod_pool_take(&pool, 1, sizeof *self);
    if (!self)
        return LOD_NO_MEMORY;
    *self = (remesh){.pool = pool,
                     .setup = setup,
                     .orders.worker = setup->worker,
                     .object_pool = lod_pool_create(&setup->allocator)};
    self->recipes = lod_pool_take(&self->pool, setup->model_count, sizeof *self->recipes);
    for (uint32_t model = 0; !self->pool.failed && model < setup->model_count; model++) {
        lod_recipe *r = &self->recipes[model];
        lod_status status = lod_recipe_write(setup, model, (float)setup->options[NORMAL_WEIGHT], r, report);
        if (status != LOD_OK)
            return status;
        if (!r->model.generator.generate)
            keep_source(&self->pool, &r->model.mesh);
    }
    return self->pool.failed ? LOD_NO_MEMORY : LOD_OK;
}

static void detach(remesh *self) {
    if (self->uses) {
        cancel_orders(self);
        for (uint32_t slot = 0; slot < self->batch.slot_count; slot++)
            self->uses[slot].users = 0;
        retire_unused(self);
    }
    self->uses = NULL;
    self->batch = (lod_batch){0};
    lod_pool_destroy(&self->object_pool);
}

/* Destroys the mesh, whose making had this status. */
static lod_status upload(remesh *self, uint32_t slot, lod_mesh *mesh, lod_status status) {
    const lod_setup *setup = self->setup;
    const lod_model *model = setup->models[self->uses[slot].model];
    lod_range *ranges = &self->batch.ranges[self->uses[slot].first_range],
              common = {.draw.material = model->material, .slot = slot};
    memset(ranges, 0, model->material_count * sizeof *ranges);
    if (status == LOD_OK)
        status = setup->sink.add(setup->sink.user, &(lod_geometry){.mesh = *mesh}, &common.draw.geometry);
    if (status == LOD_OK)
        lod_ranges_of(mesh, common, ranges);
    self->uses[slot].uploaded = status == LOD_OK;
    lod_mesh_destroy(&setup->allocator, mesh);
    return status;
}

static lod_status fill_slot(remesh *self, uint32_t entry, uint32_t slot) {
    lod_mesh mesh = {0};
    lod_status status = lod_recipe_make(&self->recipes[self->uses[slot].model], entry, &self->setup->allocator, &mesh);
    return upload(self, slot, &mesh, status);
}

/* Gives each slot its model and a range for every material, and returns how many that makes. */
static uint64_t place_ranges(remesh *self, uint32_t slot_count) {
    const lod_setup *setup = self->setup;
    uint64_t count = 0;
    for (uint32_t slot = 0, model = 0; slot < slot_count; slot++) {
        if (setup->options[EVERY_FRAME] > 0)
            model = setup->objects[slot % setup->object_count].model;
        else
            model += slot == self->recipes[model].first_slot + self->recipes[model].count;
        self->uses[slot] = (slot_use){.first_range = (uint32_t)count, .model = model};
        count += setup->models[model]->material_count;
    }
    return count;
}

static lod_status attach(void *state, lod_report *report) {
    remesh *self = state;
    const lod_setup *setup = self->setup;
    detach(self);
    uint64_t slot_count = 0, holders = (uint64_t)setup->pass_count * setup->object_count;
    for (uint32_t model = 0; model < setup->model_count; slot_count += self->recipes[model++].count)
        self->recipes[model].first_slot = (uint32_t)slot_count;
    if (setup->options[EVERY_FRAME] > 0)
        slot_count = holders;
    report->max_instances = setup->object_count;
    self->held = lod_pool_take(&self->object_pool, holders, sizeof *self->held);
    self->uses = slot_count < LOD_NONE ? lod_pool_take(&self->object_pool, slot_count, sizeof *self->uses) : NULL;
    if (!self->uses || lod_batch_create(&self->object_pool, (uint32_t)slot_count,
                                        place_ranges(self, (uint32_t)slot_count), report, &self->batch) != LOD_OK)
        return LOD_NO_MEMORY;
    memset(self->held, 0xff, holders * sizeof *self->held);
    /* The coarsest mesh stays, so that an object with no old one has something to show. */
    lod_status status = LOD_OK;
    for (const lod_recipe *r = self->recipes;
         status == LOD_OK && report->uses_worker && r < self->recipes + setup->model_count; r++) {
        self->uses[r->first_slot + r->count - 1].users = 1;
        status = fill_slot(self, r->count - 1, r->first_slot + r->count - 1);
    }
    return status;
}

static void destroy(void *state) {
    remesh *self = state;
    detach(self);
    lod_pool_destroy(&self->pool);
}

static lod_status collect_orders(remesh *self, const lod_view *view) {
    lod_status status = LOD_OK;
    uint64_t sent = 0, budget = view->upload_budget && !view->waits ? view->upload_budget : UINT64_MAX;
    for (lod_order done; status == LOD_OK && sent < budget && lod_orders_take(&self->orders, view->waits, &done);) {
        self->uses[done.slot].ordered = false;
        sent += done.mesh.vertex_count * sizeof(lod_vertex) + done.mesh.index_count * sizeof(uint32_t);
        status = upload(self, done.slot, &done.mesh, done.status);
    }
    return status;
}

static lod_status place_orders(remesh *self) {
    slot_use *const end = self->uses + self->batch.slot_count;
    while (self->orders.count < LOD_MAX_ORDERS) {
        slot_use *nearest = NULL;
        for (slot_use *use = self->uses; use < end; use++)
            if (!use->uploaded && !use->ordered && use->urgency > (nearest ? nearest->urgency : 0))
                nearest = use;
        if (!nearest)
            break;
        const lod_recipe *r = &self->recipes[nearest->model];
        uint32_t slot = (uint32_t)(nearest - self->uses);
        nearest->ordered = lod_orders_place(&self->orders, (lod_order){.make = lod_recipe_make,
                                                                       .source = r,
                                                                       .key = slot - r->first_slot,
                                                                       .slot = slot,
                                                                       .allocator = &self->setup->allocator});
        if (!nearest->ordered)
            return LOD_NO_MEMORY;
    }
    for (slot_use *use = self->uses; use < end; use++)
        use->urgency = 0;
    return LOD_OK;
}

/* Asks for a slot, and returns the one to draw until it comes. */
static uint32_t make_do(remesh *self, const lod_view *view, uint32_t object, uint32_t slot, uint32_t held) {
    const lod_object *at = &self->setup->objects[object];
    float middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] =
            (float)vec_dot(vec_load(at->transform[axis]), vec_load(self->recipes[at->model].model.bounds.center)) +
            at->transform[axis][3];
    double distance = sqrt(vec_distance2(vec_load(middle), vec_load(view->eye)));
    self->uses[slot].urgency = (float)greater(self->uses[slot].urgency, 1 / clamp(distance, 1e-30, 1e30));
    /* A mesh that came too late for the eye that asked for it may still be nearer than the old one. */
    while (!self->uses[slot].uploaded)
        slot = held < slot ? slot - 1 : slot + 1;
    return slot;
}

static lod_status select_object(remesh *self, const lod_view *view, const lod_visible *seen, uint32_t *late_count) {
    const lod_setup *setup = self->setup;
    const lod_recipe *r = &self->recipes[seen->model];
    uint32_t entry = r->measured ? lod_coarsest_within(r->errors, r->count, seen->max_error)
                                 : r->model.max_resolution - (uint32_t)lroundf(seen->resolution);
    size_t holder = (size_t)view->pass * setup->object_count + seen->object;
    uint32_t slot = setup->options[EVERY_FRAME] > 0 ? (uint32_t)holder : r->first_slot + entry;
    if (!self->uses[slot].uploaded && setup->options[ASYNC] > 0 && !view->waits) {
        slot = make_do(self, view, seen->object, slot, self->held[holder]);
        *late_count += slot - r->first_slot > entry;
        entry = slot - r->first_slot;
    }
    lod_status status = self->uses[slot].uploaded ? LOD_OK : fill_slot(self, entry, slot);
    if (status != LOD_OK)
        return status;
    let_go(self, &self->held[holder]);
    self->held[holder] = slot;
    self->uses[slot].users++;
    lod_batch_add(&self->batch, slot,
                  (lod_instance){.object = seen->object, .error = r->measured ? r->errors[entry] : LOD_UNMEASURED});
    return LOD_OK;
}

/* The camera's pass ends a frame, so that is where meshes are ordered and retired. */
static lod_status select_meshes(void *state, const lod_frame *frame, lod_draw_list *list) {
    remesh *self = state;
    const lod_view *view = frame->view;
    if (self->setup->options[EVERY_FRAME] > 0) {
        for (uint32_t i = 0; i < self->setup->object_count; i++)
            let_go(self, &self->held[(size_t)view->pass * self->setup->object_count + i]);
        retire_unused(self);
    }
    lod_status status = view->pass == 0 || view->waits ? collect_orders(self, view) : LOD_OK;
    uint32_t late_count = 0;
    for (uint32_t i = 0; status == LOD_OK && i < frame->visible_count; i++)
        status = select_object(self, view, &frame->visible[i], &late_count);
    if (view->pass == 0)
        retire_unused(self);
    if (status == LOD_OK && view->pass == 0 && self->setup->options[ASYNC] > 0)
        status = place_orders(self);
    *list = lod_batch_finish(&self->batch);
    list->late_count = late_count;
    return status;
}

static lod_status extract(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    lod_recipe r;
    lod_status status = lod_recipe_write(setup, 0, (float)setup->options[NORMAL_WEIGHT], &r, &extraction->report);
    if (status != LOD_OK)
        return status;
    uint32_t entry = 0;
    while (entry + 1 < r.count && r.triangles[entry] > max_triangles)
        entry++;
    extraction->error = r.errors[entry];
    return lod_recipe_make(&r, entry, &setup->allocator, &extraction->mesh);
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

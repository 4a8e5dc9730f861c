/* Continuous LOD by making the mesh again at run time: from its generator, or by simplifying the full mesh. */
#include <string.h>

#include "core/job_queue.h"
#include "error/levels.h"
#include "mesh/mesh.h"
#include "methods/options.h"
#include "methods/remesh_source.h"
#include "select/builtin.h"

enum {
    EVERY_FRAME,
    NORMAL_WEIGHT,
    ASYNC,
    OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [EVERY_FRAME] =
        LOD_SWITCH_OPTION("every-frame", 0, "make every visible object again in every frame, sharing nothing"),
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    [ASYNC] =
        LOD_SWITCH_OPTION("async", 0, "build on a worker thread, nearest first, and draw the old mesh until then"),
};

/* A slot of the batch is one model at one resolution, or with every-frame one object in one pass. */
typedef struct slot_use {
    uint32_t users, first_range, model;
    float urgency; /* One over the distance of the nearest object that waits for it in this frame; or 0. */
    bool uploaded, queued;
} slot_use;

typedef struct remesh {
    lod_method_state base;
    lod_remesh_source *sources; /* The base's models. */
    lod_job_queue jobs;
    /* These two are in the object pool. */
    slot_use *uses;
    uint32_t *held; /* For each pass and object: the slot that it uses, in view or not, or LOD_NONE. */
} remesh;

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    lod_remesh_source *r = built->data;
    lod_status status = lod_remesh_source_init(setup, model, (float)setup->options[NORMAL_WEIGHT], r, report);
    if (status != LOD_OK || r->model.generator.generate)
        return status;
    /* The other methods do not need the full mesh once they are built. This one does, so it pays for a copy. */
    lod_mesh *mesh = &r->model.mesh;
    lod_vertex *vertices = lod_pool_take(built->pool, mesh->vertex_count, sizeof *vertices);
    uint32_t *indices = lod_pool_take(built->pool, mesh->index_count, sizeof *indices);
    if (built->pool->failed)
        return LOD_NO_MEMORY;
    mesh->vertices = memcpy(vertices, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    mesh->indices = memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
    return LOD_OK;
}

static void retire_unused(remesh *self) {
    for (slot_use *use = self->uses; use < self->uses + self->base.batch.slot_count; use++) {
        if (use->uploaded && !use->users && use->urgency == 0) {
            self->base.setup->sink.retire(self->base.setup->sink.user,
                                          self->base.batch.ranges[use->first_range].draw.geometry);
            use->uploaded = false;
        }
    }
}

static void release_slot(remesh *self, uint32_t *held) {
    assert(*held == LOD_NONE || self->uses[*held].users > 0);
    if (*held != LOD_NONE)
        self->uses[*held].users--;
    *held = LOD_NONE;
}

static void cancel_jobs(remesh *self) {
    for (lod_job done; lod_job_queue_pop(&self->jobs, true, &done);) {
        self->uses[done.slot].queued = false;
        lod_mesh_destroy(&self->base.setup->allocator, &done.mesh);
    }
    for (uint32_t slot = 0; slot < self->base.batch.slot_count; slot++)
        self->uses[slot].urgency = 0;
}

static void reset(void *state) {
    remesh *self = state;
    cancel_jobs(self);
    for (size_t i = 0; i < (size_t)self->base.setup->pass_count * self->base.setup->object_count; i++)
        release_slot(self, &self->held[i]);
    retire_unused(self);
}

static lod_status start(void *state, lod_report *report) {
    remesh *self = state;
    const lod_setup *setup = self->base.setup;
    self->sources = self->base.models;
    self->jobs.worker = setup->worker;
    report->uses_worker = setup->options[ASYNC] > 0;
    bool can_use_worker = setup->options[EVERY_FRAME] == 0 && setup->worker.start && setup->worker.is_done;
    return report->uses_worker && !can_use_worker ? LOD_INVALID : LOD_OK;
}

static void detach(void *state) {
    remesh *self = state;
    if (self->uses) {
        cancel_jobs(self);
        for (uint32_t slot = 0; slot < self->base.batch.slot_count; slot++)
            self->uses[slot].users = 0;
        retire_unused(self);
    }
    self->uses = NULL;
    self->base.batch = (lod_batch){0};
    lod_pool_destroy(&self->base.object_pool);
}

/* Destroys the mesh, whose making had this status. */
static lod_status upload(remesh *self, uint32_t slot, lod_mesh *mesh, lod_status status) {
    const lod_setup *setup = self->base.setup;
    const lod_model *model = setup->models[self->uses[slot].model];
    lod_range *ranges = &self->base.batch.ranges[self->uses[slot].first_range],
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
    lod_status status =
        lod_remesh_source_make(&self->sources[self->uses[slot].model], entry, &self->base.setup->allocator, &mesh);
    return upload(self, slot, &mesh, status);
}

/* Gives each slot its model and a range for every material, and returns how many that makes. */
static uint64_t place_ranges(remesh *self, uint32_t slot_count) {
    const lod_setup *setup = self->base.setup;
    uint64_t count = 0;
    for (uint32_t slot = 0, model = 0; slot < slot_count; slot++) {
        if (setup->options[EVERY_FRAME] > 0)
            model = setup->objects[slot % setup->object_count].model;
        else
            model += slot == self->sources[model].first_slot + self->sources[model].count;
        self->uses[slot] = (slot_use){.first_range = (uint32_t)count, .model = model};
        count += setup->models[model]->material_count;
    }
    return count;
}

static lod_status attach(void *state, lod_report *report) {
    remesh *self = state;
    const lod_setup *setup = self->base.setup;
    detach(self);
    uint64_t slot_count = 0, holders = (uint64_t)setup->pass_count * setup->object_count;
    for (uint32_t model = 0; model < setup->model_count; slot_count += self->sources[model++].count)
        self->sources[model].first_slot = (uint32_t)slot_count;
    if (setup->options[EVERY_FRAME] > 0)
        slot_count = holders;
    report->max_instances = setup->object_count;
    self->held = lod_pool_take(&self->base.object_pool, holders, sizeof *self->held);
    self->uses = slot_count < LOD_NONE ? lod_pool_take(&self->base.object_pool, slot_count, sizeof *self->uses) : NULL;
    if (!self->uses || lod_batch_create(&self->base.object_pool, (uint32_t)slot_count,
                                        place_ranges(self, (uint32_t)slot_count), report, &self->base.batch) != LOD_OK)
        return LOD_NO_MEMORY;
    memset(self->held, 0xff, holders * sizeof *self->held);
    /* The coarsest mesh stays, so that an object with no old one has something to show. */
    lod_status status = LOD_OK;
    for (const lod_remesh_source *r = self->sources;
         status == LOD_OK && report->uses_worker && r < self->sources + setup->model_count; r++) {
        self->uses[r->first_slot + r->count - 1].users = 1;
        status = fill_slot(self, r->count - 1, r->first_slot + r->count - 1);
    }
    return status;
}

static lod_status collect_jobs(remesh *self, const lod_view *view) {
    lod_status status = LOD_OK;
    uint64_t sent = 0, budget = view->upload_budget && !view->waits ? view->upload_budget : UINT64_MAX;
    for (lod_job done; status == LOD_OK && sent < budget && lod_job_queue_pop(&self->jobs, view->waits, &done);) {
        self->uses[done.slot].queued = false;
        sent += done.mesh.vertex_count * sizeof(lod_vertex) + done.mesh.index_count * sizeof(uint32_t);
        status = upload(self, done.slot, &done.mesh, done.status);
    }
    return status;
}

static lod_status start_jobs(remesh *self) {
    slot_use *const end = self->uses + self->base.batch.slot_count;
    while (self->jobs.count < LOD_MAX_JOBS) {
        slot_use *nearest = NULL;
        for (slot_use *use = self->uses; use < end; use++)
            if (!use->uploaded && !use->queued && use->urgency > (nearest ? nearest->urgency : 0))
                nearest = use;
        if (!nearest)
            break;
        const lod_remesh_source *r = &self->sources[nearest->model];
        uint32_t slot = (uint32_t)(nearest - self->uses);
        nearest->queued = lod_job_queue_push(&self->jobs, (lod_job){.make = lod_remesh_source_make,
                                                                    .source = r,
                                                                    .key = slot - r->first_slot,
                                                                    .slot = slot,
                                                                    .allocator = &self->base.setup->allocator});
        if (!nearest->queued)
            return LOD_NO_MEMORY;
    }
    for (slot_use *use = self->uses; use < end; use++)
        use->urgency = 0;
    return LOD_OK;
}

/* Asks for a slot, and returns the one to draw until it comes. */
static uint32_t request_slot(remesh *self, const lod_view *view, uint32_t object, uint32_t slot, uint32_t held) {
    const lod_object *at = &self->base.setup->objects[object];
    float middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (float)vec_dot(vec_load(at->transform[axis]),
                                      vec_load(self->sources[at->model].model.posed_bounds.center)) +
                       at->transform[axis][3];
    double distance = sqrt(vec_distance2(vec_load(middle), vec_load(view->eye)));
    self->uses[slot].urgency = (float)greater(self->uses[slot].urgency, 1 / clamp(distance, 1e-30, 1e30));
    /* A mesh that came too late for the eye that asked for it may still be nearer than the old one. */
    while (!self->uses[slot].uploaded)
        slot = held < slot ? slot - 1 : slot + 1;
    return slot;
}

static lod_status select_object(remesh *self, const lod_view *view, const lod_visible *seen, uint32_t *late_count) {
    const lod_setup *setup = self->base.setup;
    const lod_remesh_source *r = &self->sources[seen->model];
    uint32_t entry = r->measured ? lod_coarsest_within(r->errors, r->count, seen->max_error)
                                 : r->model.max_resolution - (uint32_t)lroundf(seen->resolution);
    size_t holder = (size_t)view->pass * setup->object_count + seen->object;
    uint32_t slot = setup->options[EVERY_FRAME] > 0 ? (uint32_t)holder : r->first_slot + entry;
    if (!self->uses[slot].uploaded && setup->options[ASYNC] > 0 && !view->waits) {
        slot = request_slot(self, view, seen->object, slot, self->held[holder]);
        *late_count += slot - r->first_slot > entry;
        entry = slot - r->first_slot;
    }
    lod_status status = self->uses[slot].uploaded ? LOD_OK : fill_slot(self, entry, slot);
    if (status != LOD_OK)
        return status;
    release_slot(self, &self->held[holder]);
    self->held[holder] = slot;
    self->uses[slot].users++;
    lod_batch_add(&self->base.batch, slot,
                  (lod_instance){.object = seen->object, .error = r->measured ? r->errors[entry] : LOD_UNMEASURED});
    return LOD_OK;
}

/* The camera's pass ends a frame, so that is where jobs are started and meshes retired. */
static lod_status select_meshes(void *state, const lod_frame *frame, lod_draw_list *list) {
    remesh *self = state;
    const lod_view *view = frame->view;
    if (self->base.setup->options[EVERY_FRAME] > 0) {
        for (uint32_t i = 0; i < self->base.setup->object_count; i++)
            release_slot(self, &self->held[(size_t)view->pass * self->base.setup->object_count + i]);
        retire_unused(self);
    }
    lod_status status = view->pass == 0 || view->waits ? collect_jobs(self, view) : LOD_OK;
    uint32_t late_count = 0;
    for (uint32_t i = 0; status == LOD_OK && i < frame->visible_count; i++)
        status = select_object(self, view, &frame->visible[i], &late_count);
    if (view->pass == 0)
        retire_unused(self);
    if (status == LOD_OK && view->pass == 0 && self->base.setup->options[ASYNC] > 0)
        status = start_jobs(self);
    *list = lod_batch_finish(&self->base.batch);
    list->late_count = late_count;
    return status;
}

static lod_status extract(const lod_setup *setup, const lod_built_model *built, uint32_t max_triangles,
                          lod_extraction *extraction) {
    const lod_remesh_source *r = built->data;
    uint32_t entry = 0;
    while (entry + 1 < r->count &&
           (r->measured ? r->triangles[entry] : r->model.triangles[r->count - 1 - entry]) > max_triangles)
        entry++;
    extraction->error = r->measured ? r->errors[entry] : LOD_UNMEASURED;
    return lod_remesh_source_make(r, entry, &setup->allocator, &extraction->mesh);
}

LOD_BUILTIN(remesh, .method.help = "continuous LOD: generates or simplifies meshes again at run time",
            .method.options = options, .method.option_count = OPTION_COUNT, .method.reset = reset,
            .method.select = select_meshes, .state_size = sizeof(remesh), .model_size = sizeof(lod_remesh_source),
            .build = build, .extract = extract, .start = start, .attach = attach, .retire = detach,
            .selection_options = 1u << EVERY_FRAME | 1u << ASYNC);

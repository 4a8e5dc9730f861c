#include "stage/stage.h"

#include <assert.h>
#include <string.h>

#include "stage/validate_draws.h"

/* Ends a call into the method. What it did wrong gets its name. */
static bool conclude(const stage *s, bool ok, problem *p) {
    meter_charge_meshoptimizer(NULL);
    if (!ok && p->status == STATUS_BAD_INPUT)
        problem_prefix(p, "%s", s->def.spec->label);
    return ok;
}

static bool loads_on_worker(const stage *s) {
    return s->cells.slot_count > 1 && s->def.spec->common[SPEC_STREAM] == SPEC_STREAM_ASYNC;
}

static uint32_t shadow_passes(const stage *s) {
    return s->def.renderer->def.shadow_size ? CASCADES : 0;
}

void stage_drop_copies(stage *s) {
    s->cells.def.copies = NULL;
    memory_sink_destroy(&s->copies);
}

bool stage_create(const stage_def *def, stage *s, problem *p) {
    const world *w = def->world;
    *s = (stage){.def = *def, .geometry.meter = &s->meter};
    worker_create(&s->meter, &s->worker);
    lod_selector_def selector = def->spec->def;
    selector.near_distance = w->scene->near_distance;
    selector.far_distance = w->scene->far_distance;
    lod_setup *setup = &selector.setup;
    setup->model_count = w->scene->mesh_count;
    setup->policy = def->policy;
    setup->allocator = meter_allocator(&s->meter);
    setup->worker = worker_lend(&s->worker);
    setup->pass_count = 1 + shadow_passes(s);
    meter_charge_meshoptimizer(&s->meter);
    s->built = cell_set_create(
        &(cell_source){w, def->renderer, &s->geometry, selector, def->spec->is_plugin ? &s->copies : NULL}, &s->cells,
        p);
    s->layout = s->cells.objects;
    s->build_peak_bytes = meter_take_peak(&s->meter);
    return conclude(s, s->built, p);
}

static void drop_lists(stage *s) {
    for (size_t pass = 0; pass < COUNT_OF(s->buffers); pass++)
        list_buffer_destroy(&s->buffers[pass], &s->meter);
    s->list = (lod_draw_list){0};
    s->shadows = (shadow_lists){0};
}

bool stage_attach(stage *s, uint32_t frames, problem *p) {
    drop_lists(s);
    assert(s->built && frames > 0);
    if (!cell_set_attach(&s->cells, p))
        return false;
    s->layout = s->cells.objects;
    s->report = s->cells.report;
    s->report.uses_worker |= loads_on_worker(s);
    s->frames = frames;
    s->pixel_error = (float)s->def.spec->common[SPEC_PIXEL_ERROR];
    lod_status status = geometry_buffers_reserve(&s->geometry, s->report.max_draws, s->report.max_instances);
    meter_take_peak(&s->meter);
    /* The renderer may be a newer one than baked them. */
    materials *programs = &s->def.renderer->materials;
    bool ok = check_lod(status, NULL, p) && (!s->geometry.had_impostors || materials_allow(programs, PURPOSE_BAKE, p));
    for (uint32_t handle = 0; ok && handle < s->geometry.capacity; handle++) {
        const baked_material *baked = geometry_buffers_material(&s->geometry, handle);
        ok = !baked || materials_allow_baked(programs, baked, p);
    }
    return ok;
}

void stage_destroy(stage *s) {
    cell_set_destroy(&s->cells);
    worker_destroy(&s->worker);
    drop_lists(s);
    stage_drop_copies(s);
    geometry_buffers_destroy(&s->geometry);
    s->built = false;
}

void stage_drain(stage *s) {
    worker_drain(&s->cells.worker);
    worker_drain(&s->worker);
}

camera stage_camera(const stage *s, uint32_t frame) {
    return scene_camera(s->def.world->scene, s->def.world->copies, frame, s->frames);
}

static lod_view view_for_camera(const stage *s) {
    const renderer_def *target = &s->def.renderer->def;
    lod_view view = camera_view(&s->camera, target->width, target->height, s->pixel_error);
    if (target->environment->fog_end > 0) { /* Haze hides all that is beyond. */
        float *plane = view.planes[view.plane_count++];
        plane[3] = target->environment->fog_end;
        for (int axis = 0; axis < 3; axis++) {
            plane[axis] = -s->camera.forward[axis];
            plane[3] -= plane[axis] * s->camera.eye[axis];
        }
    }
    view.whole_objects = s->whole_objects;
    view.separate_clusters = s->separate_clusters;
    view.min_size_px = (float)s->def.spec->common[SPEC_CULL_BELOW];
    view.waits = !s->timed;
    return view;
}

/* The distance policy knows no pixels, so its casters have the detail that the camera would give them. */
static lod_view view_for_shadows(const stage *s, uint32_t cascade) {
    lod_view view = cascades_view(&s->shadows.cascades, cascade, s->pixel_error);
    if (s->def.policy == LOD_POLICY_DISTANCE) {
        lod_view map = view;
        view = s->view;
        memcpy(view.planes, map.planes, sizeof view.planes);
        view.plane_count = map.plane_count;
        view.whole_objects = true;
    }
    view.size_view = s->view.min_size_px > 0 ? &s->view : NULL; /* An object that is dropped casts no shadow. */
    view.waits = s->view.waits;
    view.pass = 1 + cascade;
    return view;
}

static bool select_pass(stage *s, const lod_view *view, lod_draw_list *list, problem *p) {
    return cell_set_select(&s->cells, view, &s->buffers[view->pass], list, p) &&
           validate_draws(list, &s->geometry, scene_materials_next(&s->def.world->scene_materials), p);
}

static bool select_passes(stage *s, uint64_t uploaded_before, problem *p) {
    const renderer *r = s->def.renderer;
    s->view = view_for_camera(s);
    if (shadow_passes(s)) {
        /* A pass may retire what an earlier one of the same frame draws. */
        geometry_buffers_hold(&s->geometry, false);
        geometry_buffers_hold(&s->geometry, true);
        s->shadows.cascades = cascades_fit(&s->camera, renderer_aspect(r), r->def.environment, r->def.shadow_size);
    }
    for (uint32_t cascade = 0; cascade < shadow_passes(s); cascade++) {
        lod_view view = view_for_shadows(s, cascade);
        view.upload_budget = geometry_buffers_budget_left(&s->geometry, s->def.upload_budget, uploaded_before);
        if (!select_pass(s, &view, &s->shadows.lists[cascade], p))
            return false;
    }
    s->view.upload_budget = geometry_buffers_budget_left(&s->geometry, s->def.upload_budget, uploaded_before);
    return select_pass(s, &s->view, &s->list, p) && stage_fit(s, &s->list, p);
}

static cell_span cells_in_reach(const stage *s, const camera *c) {
    return cell_grid_span(s->cells.grid, c->eye[2], s->cells.grid->reach);
}

static bool load_cells(stage *s, const camera *c, load_mode mode, problem *p) {
    if (shadow_passes(s) && s->timed) /* Or a cell that is freed would count beside the next. */
        geometry_buffers_hold(&s->geometry, false);
    s->geometry.timed = s->timed;
    uint64_t budget = s->def.upload_budget ? s->def.upload_budget : UINT64_MAX;
    meter_charge_meshoptimizer(&s->meter);
    return conclude(s, cell_set_load(&s->cells, c->eye[2], mode, &budget, p), p);
}

/* From those of the cells that are loaded. */
static bool select_cells(stage *s, const camera *c, uint32_t frame, cell_span span, uint64_t uploaded_before,
                         problem *p) {
    s->camera = *c;
    s->geometry.timed = s->timed;
    s->time = scene_time_at(s->def.world->scene, s->def.world->copies, frame, s->frames);
    meter_charge_meshoptimizer(&s->meter);
    cell_set_show(&s->cells, span);
    return conclude(s, cell_set_move(&s->cells, s->time.level, p) && select_passes(s, uploaded_before, p), p);
}

bool stage_select_camera(stage *s, const camera *c, uint32_t frame, problem *p) {
    uint64_t uploaded = s->geometry.uploaded_bytes;
    return load_cells(s, c,
                      !s->timed            ? LOAD_ON_DEMAND
                      : loads_on_worker(s) ? LOAD_ON_WORKER
                                           : LOAD_AT_ONCE,
                      p) &&
           select_cells(s, c, frame, cells_in_reach(s, c), uploaded, p);
}

bool stage_select(stage *s, uint32_t frame, problem *p) {
    assert(frame < s->frames);
    camera c = stage_camera(s, frame);
    s->next_frame = frame + 1;
    return stage_select_camera(s, &c, frame, p);
}

bool stage_rewind(stage *s, problem *p) {
    bool timed = s->timed;
    camera start = stage_camera(s, 0);
    s->timed = false;
    s->next_frame = 0;
    cell_set_reset(&s->cells);
    /* A picture's next frame may be anywhere, so cells are loaded only for a lap. */
    bool ok = (!timed || load_cells(s, &start, LOAD_AT_ONCE, p)) &&
              select_cells(s, &start, 0, cells_in_reach(s, &start), s->geometry.uploaded_bytes, p);
    s->timed = timed;
    return ok;
}

/* A cell remembers only the frames since it came within reach, so only the last frame's cells are built. */
static bool replay(stage *s, uint32_t frame, problem *p) {
    camera last = stage_camera(s, frame);
    cell_span wanted = cells_in_reach(s, &last);
    bool ok = load_cells(s, &last, LOAD_ON_DEMAND, p);
    for (; ok && s->next_frame < frame; s->next_frame++) {
        camera c = stage_camera(s, s->next_frame);
        cell_span span = cells_in_reach(s, &c);
        span = (cell_span){span.first > wanted.first ? span.first : wanted.first,
                           span.end < wanted.end ? span.end : wanted.end};
        ok = select_cells(s, &c, s->next_frame, span, s->geometry.uploaded_bytes, p);
    }
    return ok;
}

bool stage_seek(stage *s, uint32_t frame, problem *p) {
    bool replays = s->def.spec->def.method->uses_history && s->next_frame < frame;
    return (!replays || replay(s, frame, p)) && stage_select(s, frame, p);
}

bool stage_fit(stage *s, const lod_draw_list *list, problem *p) {
    return renderer_fit(s->def.renderer, &(drawing){&s->camera, s->layout, &s->geometry, list, &s->shadows, s->time},
                        p);
}

void stage_draw_as(stage *s, const camera *c, const lod_draw_list *list) {
    renderer_draw(s->def.renderer, &(drawing){c, s->layout, &s->geometry, list, &s->shadows, s->time});
}

void stage_draw(stage *s) {
    stage_draw_as(s, &s->camera, &s->list);
}

bool stage_drops(const stage *s, const lod_view *view, uint32_t object) {
    const resident_cell *owner = cell_set_find(&s->cells, object, &object);
    return owner && lod_selector_drops(owner->selector, view, object);
}

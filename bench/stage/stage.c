#include "stage/stage.h"

#include <string.h>

#include "platform/machine.h"
#include "render/baker.h"
#include "stage/vet.h"

static lod_status add_geometry(void *user, const lod_geometry *geometry, uint32_t *handle) {
    stage *s = user;
    lod_status status = store_add(&s->store, geometry, handle);
    if (status != LOD_OK || !s->keeps_copies || capture_keep(&s->copies, geometry, *handle) == LOD_OK)
        return status;
    store_retire(&s->store, *handle);
    return LOD_NO_MEMORY;
}

static void retire_geometry(void *user, uint32_t handle) {
    store_retire(&((stage *)user)->store, handle);
}

static lod_status bake(void *user, const lod_impostor *wanted, uint32_t *handle) {
    stage *s = user;
    const world *w = s->def.world;
    if (!baker_accepts(wanted, w->scene->mesh_count)) {
        s->store.fault = BAKER_BROKEN_ORDER;
        return LOD_INVALID;
    }
    return baker_bake(s->def.renderer, w->models[wanted->model], wanted, &s->store, handle, &s->bake_failure)
               ? LOD_OK
               : LOD_NO_MEMORY;
}

/* Ends a call into the method. What it did wrong gets its name. */
static bool conclude(const stage *s, bool ok, problem *p) {
    meter_charge_meshoptimizer(NULL);
    if (!ok && s->bake_failure.status)
        *p = s->bake_failure;
    if (!ok && p->status == STATUS_BAD_INPUT)
        problem_prefix(p, "%s", s->def.spec->label);
    return ok;
}

static bool streams(const stage *s) {
    return scene_streams(s->def.world->scene);
}

static bool streams_apart(const stage *s) {
    return streams(s) && s->def.spec->common[SPEC_STREAM] == SPEC_STREAM_ASYNC;
}

static uint32_t shadow_passes(const stage *s) {
    return s->def.renderer->def.shadow_size ? CASCADES : 0;
}

void stage_drop_copies(stage *s) {
    s->keeps_copies = false;
    capture_destroy(&s->copies);
}

bool stage_create(const stage_def *def, stage *s, problem *p) {
    const world *w = def->world;
    *s = (stage){.def = *def, .store.meter = &s->meter, .layout = &w->layout};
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
    if (streams(s)) {
        s->layout = &s->stream.layout;
        s->built = stream_create(&(lot_def){w, def->renderer, &s->store, selector}, &s->stream, p);
    } else {
        s->keeps_copies = def->spec->is_plugin;
        setup->models = (const lod_model *const *)w->models;
        setup->sink = (lod_sink){add_geometry, retire_geometry, s};
        setup->baker = (lod_baker){bake, s};
        setup->parallel = machine_parallel();
        lod_error error;
        s->built = vet_status(&s->store, lod_selector_create(&selector, &s->selector, &error), &error, p);
    }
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
    lod_error error;
    if (!streams(s) &&
        !check_lod(lod_selector_set_objects(s->selector, s->layout->objects, s->layout->count, &error), &error, p))
        return false;
    s->report = streams(s) ? s->stream.report : lod_selector_report(s->selector);
    s->report.uses_worker |= streams_apart(s);
    s->frames = frames;
    s->pixel_error = (float)s->def.spec->common[SPEC_PIXEL_ERROR];
    lod_status status = store_reserve(&s->store, s->report.max_draws, s->report.max_instances);
    meter_take_peak(&s->meter);
    /* The renderer may be a newer one than baked them. */
    return check_lod(status, NULL, p) &&
           (!s->store.had_impostors || materials_allow(&s->def.renderer->materials, PURPOSE_BAKE, p));
}

void stage_destroy(stage *s) {
    lod_selector_destroy(s->selector);
    s->selector = NULL;
    stream_destroy(&s->stream);
    worker_destroy(&s->worker);
    drop_lists(s);
    stage_drop_copies(s);
    store_destroy(&s->store);
    s->built = false;
}

void stage_drain(stage *s) {
    worker_drain(&s->stream.worker);
    worker_drain(&s->worker);
}

camera stage_camera(const stage *s, uint32_t frame) {
    return scene_camera(s->def.world->scene, s->def.world->copies, frame, s->frames);
}

static lod_view view_for_camera(const stage *s) {
    const renderer_def *target = &s->def.renderer->def;
    lod_view view = camera_view(&s->camera, target->width, target->height, s->pixel_error);
    if (streams(s)) { /* Haze hides all that is beyond its reach. */
        float *plane = view.planes[view.plane_count++];
        plane[3] = s->stream.row->reach;
        for (int axis = 0; axis < 3; axis++) {
            plane[axis] = -s->camera.forward[axis];
            plane[3] -= plane[axis] * s->camera.eye[axis];
        }
    }
    view.whole_objects = s->whole_objects;
    view.separate_clusters = s->separate_clusters;
    view.min_size_px = (float)s->def.spec->common[SPEC_CULL_BELOW];
    view.waits = !s->hurried;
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

/* A selector's list lasts only until its next pass, so all but the camera's, which comes last, are copied. */
static bool select_pass(stage *s, const lod_view *view, lod_draw_list *list, problem *p) {
    list_buffer *buffer = &s->buffers[view->pass];
    list_buffer_clear(buffer);
    bool ok = streams(s) ? stream_select(&s->stream, view, buffer, p)
                         : vet_status(&s->store, lod_selector_select(s->selector, view, list), NULL, p) &&
                               vet_instances(list, s->layout->count, p) &&
                               (!view->pass || check_lod(list_buffer_append(buffer, list, 0, &s->meter), NULL, p));
    if (streams(s) || view->pass)
        *list = buffer->list;
    return ok && vet_draws(list, &s->store, s->def.world->palette.material_count, p);
}

static bool select_passes(stage *s, uint64_t uploaded_before, problem *p) {
    const renderer *r = s->def.renderer;
    s->view = view_for_camera(s);
    if (shadow_passes(s)) {
        /* A pass may retire what an earlier one of the same frame draws. */
        store_hold(&s->store, false);
        store_hold(&s->store, true);
        s->shadows.cascades = cascades_fit(&s->camera, renderer_aspect(r), r->def.environment, r->def.shadow_size);
    }
    for (uint32_t cascade = 0; cascade < shadow_passes(s); cascade++) {
        lod_view view = view_for_shadows(s, cascade);
        view.upload_budget = store_budget_left(&s->store, s->def.upload_budget, uploaded_before);
        if (!select_pass(s, &view, &s->shadows.lists[cascade], p))
            return false;
    }
    s->view.upload_budget = store_budget_left(&s->store, s->def.upload_budget, uploaded_before);
    return select_pass(s, &s->view, &s->list, p) && stage_fit(s, &s->list, p);
}

static area_span areas_in_reach(const stage *s, const camera *c) {
    return streaming_span(s->stream.row, c->eye[2], s->stream.row->reach);
}

static bool load_areas(stage *s, const camera *c, stream_pace pace, problem *p) {
    if (shadow_passes(s) && s->hurried) /* Or an area that is freed would count beside the next. */
        store_hold(&s->store, false);
    uint64_t budget = s->def.upload_budget ? s->def.upload_budget : UINT64_MAX;
    meter_charge_meshoptimizer(&s->meter);
    return conclude(s, stream_load(&s->stream, c->eye[2], pace, &budget, p), p);
}

/* In a streaming scene, from the areas that it has been told to show. */
static bool select_shown(stage *s, const camera *c, uint64_t uploaded_before, problem *p) {
    s->camera = *c;
    meter_charge_meshoptimizer(&s->meter);
    return conclude(s, select_passes(s, uploaded_before, p), p);
}

bool stage_select_camera(stage *s, const camera *c, problem *p) {
    uint64_t uploaded = s->store.uploaded_bytes;
    if (streams(s)) {
        if (!load_areas(s, c, !s->hurried ? STREAM_ON_DEMAND : streams_apart(s) ? STREAM_APART : STREAM_AT_ONCE, p))
            return false;
        stream_show(&s->stream, areas_in_reach(s, c));
    }
    return select_shown(s, c, uploaded, p);
}

bool stage_select(stage *s, uint32_t frame, problem *p) {
    const world *w = s->def.world;
    camera c = stage_camera(s, frame);
    s->next_frame = frame + 1;
    s->seconds = (double)frame / s->frames * scene_frames(w->scene, w->copies) / SCENE_FRAME_RATE;
    return stage_select_camera(s, &c, p);
}

bool stage_rewind(stage *s, problem *p) {
    bool hurried = s->hurried, ok = true;
    camera start = stage_camera(s, 0);
    s->hurried = false;
    if (streams(s))
        stream_show(&s->stream, (area_span){0});
    else
        lod_selector_reset(s->selector);
    /* A picture's next frame may be anywhere, so areas are loaded only for a lap. */
    if (hurried || !streams(s))
        ok = (!streams(s) || load_areas(s, &start, STREAM_AT_ONCE, p)) && stage_select(s, 0, p);
    s->hurried = hurried;
    s->next_frame = 0;
    return ok;
}

/* An area remembers only the frames since it came within reach, so only the last frame's areas are built. */
static bool replay_areas(stage *s, uint32_t frame, problem *p) {
    camera last = stage_camera(s, frame);
    area_span wanted = areas_in_reach(s, &last);
    bool ok = load_areas(s, &last, STREAM_ON_DEMAND, p);
    for (; ok && s->next_frame < frame; s->next_frame++) {
        camera c = stage_camera(s, s->next_frame);
        area_span span = areas_in_reach(s, &c);
        stream_show(&s->stream, (area_span){span.first > wanted.first ? span.first : wanted.first,
                                            span.end < wanted.end ? span.end : wanted.end});
        ok = select_shown(s, &c, s->store.uploaded_bytes, p);
    }
    return ok;
}

bool stage_seek(stage *s, uint32_t frame, problem *p) {
    bool ok = true;
    while (ok && s->def.spec->def.method->uses_history && s->next_frame < frame)
        ok = streams(s) ? replay_areas(s, frame, p) : stage_select(s, s->next_frame, p);
    return ok && stage_select(s, frame, p);
}

bool stage_fit(stage *s, const lod_draw_list *list, problem *p) {
    uint64_t draws = list->draw_count, instances = list->instance_count;
    for (uint32_t cascade = 0; cascade < CASCADES; cascade++) {
        draws += s->shadows.lists[cascade].draw_count;
        instances += s->shadows.lists[cascade].instance_count;
    }
    return check_lod(store_fit(&s->store, draws, instances), NULL, p);
}

void stage_draw_as(stage *s, const camera *c, const lod_draw_list *list) {
    renderer_draw(s->def.renderer, &(drawing){c, s->layout, &s->store, list, &s->shadows, s->seconds});
}

void stage_draw(stage *s) {
    stage_draw_as(s, &s->camera, &s->list);
}

bool stage_drops(const stage *s, const lod_view *view, uint32_t object) {
    if (!streams(s))
        return lod_selector_drops(s->selector, view, object);
    const lot *owner = stream_find(&s->stream, object, &object);
    return owner && lod_selector_drops(owner->selector, view, object);
}

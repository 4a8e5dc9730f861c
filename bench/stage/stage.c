#include "stage/stage.h"

#include <math.h>

#include "base/hash.h"
#include "platform/machine.h"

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

/* The store knows more of what a method did wrong than the method's status does. */
static bool check_method(const stage *s, lod_status status, const lod_error *error, problem *p) {
    bool ok = s->store.fault ? FAIL(p, STATUS_BAD_INPUT, "%s", s->store.fault) : check_lod(status, error, p);
    if (!ok && p->status == STATUS_BAD_INPUT)
        problem_prefix(p, "%s", s->def.spec->label);
    return ok;
}

/* For every method alike, so that a plug-in pays for nothing that the others do not. */
static bool check_list(const stage *s, problem *p) {
    const lod_draw_list *list = &s->list;
    const world *w = s->def.world;
    const char *label = s->def.spec->label;
    if ((list->draw_count && !list->draws) || (list->instance_count && !list->instances))
        return FAIL(p, STATUS_BAD_INPUT, "%s: its draw list lacks its draws or its instances", label);
    for (uint32_t i = 0; i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        const char *fault = store_judge(&s->store, draw);
        if ((uint64_t)draw->first_instance + draw->instance_count > list->instance_count)
            fault = "its instances are out of bounds";
        if (draw->material >= w->palette.material_count)
            fault = "its material is out of bounds";
        if (fault)
            return FAIL(p, STATUS_BAD_INPUT, "%s: draw %u, of %u indices from %u in geometry %u: %s", label, i,
                        draw->index_count, draw->first_index, draw->geometry, fault);
    }
    for (uint32_t i = 0; i < list->instance_count; i++) {
        const lod_instance *instance = &list->instances[i];
        if (instance->object >= w->layout.count ||
            !(instance->morph >= 0 && instance->morph <= 1 && fabsf(instance->fade) <= 1))
            return FAIL(p, STATUS_BAD_INPUT, "%s: instance %u has an object, a morph or a fade that is out of bounds",
                        label, i);
    }
    return true;
}

void stage_drop_copies(stage *s) {
    s->keeps_copies = false;
    capture_destroy(&s->copies);
}

bool stage_create(const stage_def *def, stage *s, problem *p) {
    *s = (stage){.def = *def, .store.meter = &s->meter, .keeps_copies = def->spec->is_plugin};
    const world *w = def->world;
    lod_selector_def selector = def->spec->def;
    selector.near_distance = w->scene->near_distance;
    selector.far_distance = w->scene->far_distance;
    lod_setup *setup = &selector.setup;
    setup->models = (const lod_model *const *)w->models;
    setup->model_count = w->scene->mesh_count;
    setup->policy = def->policy;
    setup->sink = (lod_sink){add_geometry, retire_geometry, s};
    setup->allocator = meter_allocator(&s->meter);
    setup->parallel = machine_parallel();
    lod_error error;
    meter_charge_meshoptimizer(&s->meter);
    lod_status status = lod_selector_create(&selector, &s->selector, &error);
    meter_charge_meshoptimizer(NULL);
    s->build_peak_bytes = meter_take_peak(&s->meter);
    return check_method(s, status, &error, p);
}

bool stage_attach(stage *s, uint32_t frames, problem *p) {
    const layout *objects = &s->def.world->layout;
    lod_error error;
    if (!check_lod(lod_selector_set_objects(s->selector, objects->objects, objects->count, &error), &error, p))
        return false;
    s->report = lod_selector_report(s->selector);
    s->frames = frames;
    s->pixel_error = (float)s->def.spec->common[SPEC_PIXEL_ERROR];
    lod_status status = store_reserve(&s->store, s->report.max_draws, s->report.max_instances);
    meter_take_peak(&s->meter);
    return check_lod(status, NULL, p);
}

void stage_destroy(stage *s) {
    lod_selector_destroy(s->selector);
    s->selector = NULL;
    stage_drop_copies(s);
    store_destroy(&s->store);
}

bool stage_rewind(stage *s, problem *p) {
    lod_selector_reset(s->selector);
    bool ok = stage_select(s, 0, p);
    s->next_frame = 0;
    return ok;
}

bool stage_select(stage *s, uint32_t frame, problem *p) {
    camera c = route_camera(&s->def.world->scene->route, frame, s->frames);
    s->next_frame = frame + 1;
    s->seconds = (double)frame / s->frames * s->def.world->scene->frames / SCENE_FRAME_RATE;
    return stage_select_camera(s, &c, p);
}

bool stage_select_camera(stage *s, const camera *c, problem *p) {
    const renderer_def *target = &s->def.renderer->def;
    s->camera = *c;
    lod_view view = camera_view(&s->camera, target->width, target->height, s->pixel_error);
    view.whole_objects = s->whole_objects;
    view.separate_clusters = s->separate_clusters;
    meter_charge_meshoptimizer(&s->meter);
    lod_status status = lod_selector_select(s->selector, &view, &s->list);
    meter_charge_meshoptimizer(NULL);
    return check_method(s, status, NULL, p) && check_list(s, p) &&
           check_lod(store_fit(&s->store, s->list.draw_count, s->list.instance_count), NULL, p);
}

bool stage_seek(stage *s, uint32_t frame, problem *p) {
    while (s->def.spec->def.method->uses_history && s->next_frame < frame)
        if (!stage_select(s, s->next_frame, p))
            return false;
    return stage_select(s, frame, p);
}

void stage_draw_as(stage *s, const camera *c, const lod_draw_list *list) {
    renderer_draw(s->def.renderer, &(drawing){c, &s->def.world->layout, &s->store, list, &s->shadows, s->seconds});
}

void stage_draw(stage *s) {
    stage_draw_as(s, &s->camera, &s->list);
}

uint64_t stage_triangles(const stage *s) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < s->list.draw_count; i++)
        triangles += (uint64_t)(s->list.draws[i].index_count / 3) * s->list.draws[i].instance_count;
    return triangles;
}

uint64_t stage_hash(const stage *s, uint64_t hash) {
    hash = hash_bytes(hash_word(hash, s->def.world->hash), &s->camera, sizeof s->camera);
    for (uint32_t i = 0; i < s->list.draw_count; i++) {
        lod_draw draw = s->list.draws[i];
        draw.geometry = 0; /* Handles depend on earlier laps. The range, the objects and their errors tell the mesh. */
        hash = hash_bytes(hash, &draw, sizeof draw);
    }
    /* With two frames in flight this runs inside a frame's time, so it is kept to a few cycles an instance. */
    uint64_t sum = 0;
    for (uint32_t i = 0; i < s->list.instance_count; i++) {
        uint64_t words[2];
        memcpy(words, &s->list.instances[i], sizeof words);
        sum = ((sum << 27 | sum >> 37) ^ words[0]) * 0x9e3779b97f4a7c15u + words[1];
    }
    return hash_word(hash, sum);
}

#include "cli/session.h"

#include <string.h>

#include "stage/audit.h"

#define MODEL_SCENE "crowd"
#define DEFAULT_METHODS "dlod,collapse"

enum {
    QUICK_WIDTH = 640,
    QUICK_HEIGHT = 360,
    QUICK_QUALITY_FRAMES = 6,
    QUICK_SHARE = 3 /* A quick lap has one in this many of the scene's frames. */
};

static bool read_scene_methods(session *s, double pixel_error, problem *p) {
    size_t index;
    const json_t *text;
    json_array_foreach (s->scene.methods, index, text) {
        if (!spec_list_add_stored(&s->specs, json_string_value(text), NULL, pixel_error, p))
            return reader_blame(&(reader){&s->scene.doc, (json_t *)text, p}, NULL);
    }
    return s->specs.count > 0 || spec_list_add(&s->specs, DEFAULT_METHODS, pixel_error, p);
}

static bool read_stored_methods(session *s, const arguments *a, problem *p) {
    s->specs.count = 0;
    for (size_t i = 0; i < a->stored_method_count; i++) {
        const reader method = {a->stored_methods->doc, json_array_get(a->stored_methods->json, i), p};
        if (!spec_list_add_stored(&s->specs, json_text_at(method.json, "spec"), &a->plugins, a->pixel_error, p))
            return reader_blame(&method, "spec");
    }
    return true;
}

static bool read_methods(session *s, const arguments *a, problem *p) {
    /* The scene's own are checked even when they are not used: a broken file is always refused. */
    if (!read_scene_methods(s, a->pixel_error, p))
        return false;
    if (a->stored_methods)
        return read_stored_methods(s, a, p);
    if (a->method) {
        s->specs.count = 1;
        return spec_parse(a->method, a->pixel_error, &s->specs.specs[0], p);
    }
    if (a->methods)
        s->specs.count = 0;
    return !a->methods || spec_list_add(&s->specs, a->methods, a->pixel_error, p);
}

/* Flags that were given win over --quick. */
static void make_quick(const scene *s, arguments *a) {
    if (!a->frames)
        a->frames = (scene_frames(s, a->copies) + QUICK_SHARE - 1) / QUICK_SHARE;
    if (!a->laps)
        a->laps = 1;
    if (!arguments_given(a, "--quality-frames"))
        a->quality_frames = QUICK_QUALITY_FRAMES;
    if (!arguments_given(a, "--size")) {
        a->size[0] = QUICK_WIDTH;
        a->size[1] = QUICK_HEIGHT;
    }
}

bool session_read(session *s, arguments *a, problem *p) {
    if (a->model && !arguments_given(a, "--scene"))
        a->scene = MODEL_SCENE;
    if (!a->model && a->up != ASSET_UP_Y)
        return FAIL(p, STATUS_BAD_INPUT, "--up goes with --model; a scene file gives each mesh its own \"up\"");
    s->specs.count = 0;
    s->loading.rules = a->rules;
    if ((!s->scene.doc.root && !scene_load(a->scene, &s->loading, &s->scene, p)) || !read_methods(s, a, p))
        return false;
    for (uint32_t i = 0; i < s->specs.count; i++)
        if (!spec_spare_plugin(&s->specs.specs[i], &a->rules.outputs, p))
            return false;
    a->copies = a->copies ? a->copies : s->scene.copies;
    if (a->quick)
        make_quick(&s->scene, a);
    a->frames = a->frames ? a->frames : scene_frames(&s->scene, a->copies);
    return true;
}

/* A chain that the user made is what they ship, so it is measured unless they name the methods. */
static bool consider_chains(session *s, const arguments *a, problem *p) {
    bool named = false;
    for (uint32_t i = 0; i < s->specs.count; i++) {
        s->world.model_refused = !spec_check_chain(&s->specs.specs[i], s->world.has_chain, p);
        if (s->world.model_refused)
            return false;
        named |= spec_is_authored(&s->specs.specs[i]);
    }
    return named || !s->world.has_chain || a->methods || a->method || a->stored_methods ||
           spec_list_add(&s->specs, SPEC_AUTHORED, a->pixel_error, p);
}

bool session_open(session *s, arguments *a, problem *p) {
    const world_def def = {&s->scene, a->model, a->seed, (asset_up)a->up, a->model_owner};
    if ((!s->world.scene && !world_create(&def, &s->world, p)) || !consider_chains(s, a, p) ||
        !world_lay_out(&s->world, a->copies, p) ||
        (!s->context.gl && !context_create(a->window, a->size[0], a->size[1], &s->context, p)))
        return false;
    if (a->require_hardware && s->context.software)
        return FAIL(p, STATUS_MACHINE, "--require-hardware: %s is a software renderer", s->context.renderer);
    if (!a->in_flight) /* A software renderer has no second processor to overlap with. */
        a->in_flight = s->context.software ? 1 : 2;
    return true;
}

static bool build_stage(session *s, const spec *method, const arguments *a, stage *out, problem *p) {
    return stage_create(
        &(stage_def){&s->world, method, &s->renderer, (lod_policy)a->policy, (uint64_t)(a->upload_budget * 1000)}, out,
        p);
}

bool session_build(session *s, const arguments *a, problem *p) {
    renderer_destroy(&s->renderer);
    renderer_def def = {&s->context,      &s->scene.environment,
                        &s->world.layout, &s->world.palette,
                        a->size[0],       a->size[1],
                        a->instancing,    a->shadows ? a->shadow_size : 0,
                        &s->scene.water,  (const lod_model *const *)s->world.models};
    if (!renderer_create(&def, &s->renderer, p))
        return false;
    while (s->stage_count < s->specs.count) {
        const spec *method = &s->specs.specs[s->stage_count];
        inform("Building %s...", method->label);
        if (!build_stage(s, method, a, &s->stages[s->stage_count++], p))
            return false;
    }
    for (uint32_t i = 0; i < s->stage_count; i++)
        if (!stage_attach(&s->stages[i], a->frames, p) || (s->stages[i].keeps_copies && !audit_stage(&s->stages[i], p)))
            return false;
    return true;
}

stage *session_reference(session *s, const arguments *a, problem *p) {
    bool built = s->reference.built || (spec_parse("full", 0, &s->reference_spec, p) &&
                                        build_stage(s, &s->reference_spec, a, &s->reference, p));
    return built && stage_attach(&s->reference, a->frames, p) ? &s->reference : NULL;
}

void session_destroy(session *s) {
    for (uint32_t i = 0; i < s->stage_count; i++)
        stage_destroy(&s->stages[i]);
    stage_destroy(&s->reference);
    renderer_destroy(&s->renderer);
    context_destroy(&s->context);
    world_destroy(&s->world);
    scene_destroy(&s->scene);
    load_context_destroy(&s->loading);
    memset(s, 0, sizeof *s);
}

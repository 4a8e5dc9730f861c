#include "run/session.h"

#include <assert.h>
#include <string.h>

#include "stage/verify_error.h"

#define DEFAULT_METHODS "dlod,collapse"

enum {
    QUICK_SHARE = 3 /* A quick lap has one in this many of the scene's frames. */
};

#define DEFAULT_SAMPLES 4u
#define SEQUENTIAL_FRAMES 250u /* In a lap. A verdict can come only at the end of one. */

static bool read_scene_methods(session *s, double pixel_error, problem *p) {
    size_t index;
    const json_t *text;
    json_array_foreach (s->scene.methods, index, text) {
        if (!spec_list_add_stored(&s->specs, json_string_value(text), NULL, pixel_error, p))
            return reader_blame(&(reader){&s->scene.doc, (json_t *)text, p}, NULL);
    }
    return s->specs.count > 0 || spec_list_add(&s->specs, DEFAULT_METHODS, pixel_error, p);
}

static bool read_methods(session *s, problem *p) {
    const run_config *config = &s->config;
    double pixel_error = config->settings.pixel_error;
    s->specs.count = 0;
    /* The scene's own are checked even when they are not used: a broken file is always refused. */
    bool ok = read_scene_methods(s, pixel_error, p);
    if (config->methods || config->stored_methods.count)
        s->specs.count = 0;
    ok = ok && (!config->methods || spec_list_add(&s->specs, config->methods, pixel_error, p));
    for (size_t i = 0; ok && i < config->stored_methods.count; i++)
        ok = spec_list_add_stored(&s->specs, config->stored_methods.items[i].spec, &config->plugins, pixel_error, p);
    for (uint32_t i = 0; ok && i < s->specs.count; i++)
        ok = spec_spare_plugin(&s->specs.specs[i], &config->rules.outputs, p);
    return ok;
}

bool session_is_sequential(const session *s) {
    return s->config.contest && s->config.budget > 0 && !s->config.settings.laps && s->config.settings.duration <= 0;
}

/* Whether a faster camera would change what a frame costs. */
static bool depends_on_speed(const session *s) {
    bool depends = !s->scene.cells.permanent;
    for (const method_spec *own = s->specs.specs; own < s->specs.specs + s->specs.count; own++)
        depends = depends || own->is_plugin || own->def.method == lod_method_find("remesh") || spec_is_on(own, "fade");
    return depends;
}

bool session_read(session *s, const run_config *config, problem *p) {
    s->config = *config;
    s->loading.rules = config->rules;
    run_settings *settings = &s->config.settings;
    if (!settings->model && settings->up != ASSET_UP_Y)
        return FAIL(p, STATUS_BAD_INPUT,
                    "--up goes with --model; a level must have Y up, and a scene file gives each mesh its own \"up\"");
    const level_choice choice = {settings->camera, settings->model ? NULL : settings->animation};
    if (!profile_list_load(config->profiles, &s->profiles, p) ||
        (!s->scene.doc.root && !scene_load(settings->scene, &choice, &s->loading, &s->scene, p)) || !read_methods(s, p))
        return false;
    settings->copies = settings->copies ? settings->copies : s->scene.copies;
    uint32_t share = config->quick ? QUICK_SHARE : 1;
    settings->laps += config->quick && !settings->laps;
    if (!settings->frames) {
        settings->frames = (scene_frames(&s->scene, settings->copies) + share - 1) / share;
        if (session_is_sequential(s) && !depends_on_speed(s) && settings->frames > SEQUENTIAL_FRAMES)
            settings->frames = SEQUENTIAL_FRAMES;
    }
    settings->samples = settings->samples ? settings->samples : DEFAULT_SAMPLES;
    return true;
}

/* A chain that the user made is what they ship, so it is measured unless they name the methods. */
static bool consider_chains(session *s, problem *p) {
    bool named = s->config.methods || s->config.stored_methods.count;
    for (uint32_t i = 0; i < s->specs.count; i++) {
        s->world.model_refused = !spec_check_chain(&s->specs.specs[i], s->world.has_chain, p);
        if (s->world.model_refused)
            return false;
        named |= spec_has_source(&s->specs.specs[i], "authored");
    }
    return named || !s->world.has_chain || spec_list_add(&s->specs, SPEC_AUTHORED, s->config.settings.pixel_error, p);
}

static bool check_materials(const session *s, problem *p) {
    size_t count = s->loading.missing_count;
    return !s->config.needs_materials || !count ||
           FAIL(p, STATUS_BAD_INPUT,
                "no verdict, since %zu texture or material file%s missing or unreadable; --allow-missing gives one "
                "anyway. %s%s",
                count, count == 1 ? " is" : "s are", count == 1 ? "" : "The first: ", s->loading.first_missing.message);
}

bool session_load(session *s, problem *p) {
    const run_settings *settings = &s->config.settings;
    const world_def def = {
        &s->scene, settings->model, settings->seed, (asset_up)settings->up, s->config.model_owner, settings->animation};
    return (s->world.scene ||
            (world_create(&def, &s->world, p) && fitting_apply(&s->world, &s->scene, &s->config.fitting, p))) &&
           consider_chains(s, p) && world_lay_out(&s->world, settings->copies, p);
}

bool session_open(session *s, problem *p) {
    run_settings *settings = &s->config.settings;
    if (!session_load(s, p) || !check_materials(s, p) ||
        (!s->context.gl &&
         !(settings->window ? context_create_window(s->config.gpu, settings->size[0], settings->size[1], &s->context, p)
                            : context_create(s->config.gpu, &s->context, p))))
        return false;
    if (s->config.require_hardware && s->context.software)
        return FAIL(p, STATUS_MACHINE, "--require-hardware: %s is a software renderer", s->context.renderer);
    if (!settings->in_flight) /* A software renderer has no second processor to overlap with. */
        settings->in_flight = s->context.software ? 1 : 2;
    return true;
}

bool session_build_stage(session *s, const method_spec *method, stage *out, problem *p) {
    const run_settings *settings = &s->config.settings;
    return stage_create(&(stage_def){&s->world, method, &s->renderer, (lod_policy)settings->policy,
                                     (uint64_t)(settings->upload_budget * 1000)},
                        out, p);
}

bool session_build(session *s, problem *p) {
    assert(s->context.gl);
    const run_settings *settings = &s->config.settings;
    renderer_destroy(&s->renderer);
    renderer_def def = {&s->context,          &s->scene.environment,
                        &s->world.layout,     &s->world.scene_materials,
                        settings->size[0],    settings->size[1],
                        settings->instancing, settings->shadows ? settings->shadow_size : 0,
                        &s->scene.water,      (const lod_model *const *)s->world.models,
                        s->world.rigs,        s->scene.mesh_count};
    if (!renderer_create(&def, &s->renderer, p))
        return false;
    while (s->stage_count < s->specs.count) {
        const method_spec *method = &s->specs.specs[s->stage_count];
        inform("Building %s...", method->label);
        if (!session_build_stage(s, method, &s->stages[s->stage_count++], p))
            return false;
    }
    for (uint32_t i = 0; i < s->stage_count; i++)
        if (!stage_attach(&s->stages[i], s->config.settings.frames, p) ||
            (stage_has_copies(&s->stages[i]) && !verify_claimed_error(&s->stages[i], p)))
            return false;
    return true;
}

stage *session_reference(session *s, problem *p) {
    bool built = s->reference.built || (spec_parse("full", 0, &s->reference_spec, p) &&
                                        session_build_stage(s, &s->reference_spec, &s->reference, p));
    return built && stage_attach(&s->reference, s->config.settings.frames, p) ? &s->reference : NULL;
}

void session_destroy(session *s) {
    for (uint32_t i = 0; i < s->stage_count; i++)
        stage_destroy(&s->stages[i]);
    stage_destroy(&s->reference);
    references_destroy(&s->references);
    renderer_destroy(&s->renderer);
    context_destroy(&s->context);
    world_destroy(&s->world);
    scene_destroy(&s->scene);
    load_context_destroy(&s->loading);
    profile_list_destroy(&s->profiles);
    memset(s, 0, sizeof *s);
}

/* Checks a definition, and runs its method behind the shared culling. */
#include <math.h>
#include <string.h>

#include "select/build.h"
#include "select/culling.h"

enum {
    MAX_OBJECTS = 1 << 30 /* Two instances of each must fit in 32 bits. */
};

struct lod_selector {
    lod_pool pool; /* The culling's. */
    lod_selector_def def;
    lod_culling culling;
    lod_report report;
    void *state;
};

static lod_status check_transform(const lod_object *object, lod_error *error) {
    for (int cell = 0; cell < 12; cell++)
        if (!isfinite(object->transform[cell / 4][cell % 4]))
            return lod_refuse(error, "objects", "a transform is not finite");
    return LOD_OK;
}

static lod_status check_world(const lod_selector_def *def, lod_error *error) {
    const lod_setup *setup = &def->setup;
    if (!setup->sink.add || !setup->sink.retire)
        return lod_refuse(error, "sink", "it needs both functions");
    if (setup->policy == LOD_POLICY_DISTANCE && !(def->near_distance < def->far_distance))
        return lod_refuse(error, "far_distance", "it must be beyond near_distance");
    if (setup->pass_count > LOD_MAX_PASSES)
        return lod_refuse(error, "pass_count", "it is above 16");
    if (setup->object_count > MAX_OBJECTS || (setup->object_count && !setup->objects))
        return lod_refuse(error, "objects", "missing, or more than 2^30");
    for (uint32_t i = 0; i < setup->object_count; i++) {
        if (setup->objects[i].model >= setup->model_count)
            return lod_refuse(error, "objects", "one names a model past the last");
        if (check_transform(&setup->objects[i], error) != LOD_OK)
            return LOD_INVALID;
    }
    return LOD_OK;
}

static lod_status attach(lod_selector *selector) {
    lod_pool_destroy(&selector->pool);
    lod_status status = lod_culling_create(&selector->pool, &selector->def, &selector->culling);
    return status == LOD_OK && selector->def.method->attach
               ? selector->def.method->attach(selector->state, &selector->report)
               : status;
}

static lod_status check_build(const lod_build *build, const lod_selector_def *def, lod_error *error) {
    const lod_setup *built = &build->setup, *setup = &def->setup;
    const lod_builtin *builtin = build->builtin;
    if (def->method->create != builtin->method.create || setup->policy != built->policy ||
        setup->model_count != built->model_count ||
        memcmp(setup->models, built->models, built->model_count * sizeof(const lod_model *)) != 0)
        return lod_refuse(error, "build", "it is of another method, policy or list of models");
    for (uint32_t i = 0; i < builtin->method.option_count; i++)
        if (setup->options[i] != built->options[i] && !(builtin->selection_options >> i & 1))
            return lod_refuse(error, builtin->method.options[i].name, "the build has another value");
    return LOD_OK;
}

lod_status lod_selector_create_from_build(const lod_build *build, const lod_selector_def *def, lod_selector **selector,
                                          lod_error *error) {
    *selector = NULL;
    if (lod_check_method_and_models(def, error) != LOD_OK || check_world(def, error) != LOD_OK ||
        (build && check_build(build, def, error) != LOD_OK))
        return LOD_INVALID;
    lod_selector *made = lod_allocate(&def->setup.allocator, 1, sizeof *made);
    if (!made)
        return lod_set_error(error, LOD_NO_MEMORY);
    *made = (lod_selector){
        .pool = lod_pool_create(&def->setup.allocator), .def = *def, .report = build ? build->report : (lod_report){0}};
    made->def.setup.pass_count += def->setup.pass_count == 0;
    double start = lod_cpu_ms() - made->report.build_ms - made->report.measure_ms;
    lod_status status =
        build ? lod_builtin_create(build->builtin, &made->def.setup, build->models, &made->state, &made->report)
              : def->method->create(&made->def.setup, &made->state, &made->report);
    made->report.build_ms = lod_cpu_ms() - start - made->report.measure_ms;
    if (status == LOD_OK)
        status = attach(made);
    if (status == LOD_OK)
        *selector = made;
    else
        lod_selector_destroy(made);
    return lod_set_error(error, status);
}

lod_status lod_selector_create(const lod_selector_def *def, lod_selector **selector, lod_error *error) {
    return lod_selector_create_from_build(NULL, def, selector, error);
}

lod_status lod_selector_move_objects(lod_selector *selector, const lod_object *objects, const uint32_t *moved,
                                     uint32_t moved_count, lod_error *error) {
    lod_setup *setup = &selector->def.setup;
    uint32_t count = moved ? moved_count : setup->object_count;
    if (!objects && setup->object_count)
        return lod_refuse(error, "objects", "missing");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = moved ? moved[i] : i;
        if (object >= setup->object_count || objects[object].model != selector->culling.objects[object].model)
            return lod_refuse(error, "objects", "one is past the last, or has changed its model");
        if (check_transform(&objects[object], error) != LOD_OK)
            return LOD_INVALID;
    }
    setup->objects = objects;
    for (uint32_t i = 0; i < count; i++)
        lod_culling_update(&selector->culling, moved ? moved[i] : i);
    /* The built-in methods keep nothing that depends on a transform. A plug-in may. */
    const lod_method *method = selector->def.method;
    bool attaches = method->attach && method->attach != lod_builtin_attach;
    return lod_set_error(error, attaches ? method->attach(selector->state, &selector->report) : LOD_OK);
}

lod_status lod_selector_set_objects(lod_selector *selector, const lod_object *objects, uint32_t count,
                                    lod_error *error) {
    selector->def.setup.objects = objects;
    selector->def.setup.object_count = count;
    return check_world(&selector->def, error) == LOD_OK ? lod_set_error(error, attach(selector)) : LOD_INVALID;
}

void lod_selector_destroy(lod_selector *selector) {
    if (!selector)
        return;
    if (selector->state)
        selector->def.method->destroy(selector->state);
    lod_allocator allocator = selector->pool.allocator;
    lod_pool_destroy(&selector->pool);
    lod_release(&allocator, selector);
}

lod_report lod_selector_report(const lod_selector *selector) {
    return selector->report;
}

lod_status lod_selector_select(lod_selector *selector, const lod_view *view, lod_draw_list *list) {
    *list = (lod_draw_list){0};
    if (view->plane_count > 6 || view->pass >= selector->def.setup.pass_count ||
        !(view->height_px > 0 && view->near_distance > 0 && view->max_error_px >= 0))
        return LOD_INVALID;
    lod_frame frame = lod_culling_run(&selector->culling, view);
    return selector->def.method->select(selector->state, &frame, list);
}

bool lod_selector_drops(const lod_selector *selector, const lod_view *view, uint32_t object) {
    return object < selector->def.setup.object_count && lod_culling_drops(&selector->culling, view, object);
}

void lod_selector_reset(lod_selector *selector) {
    if (selector->def.method->reset)
        selector->def.method->reset(selector->state);
}

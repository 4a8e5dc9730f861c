/* Checks a definition, and runs its method behind the shared culling. */
#include <math.h>
#include <string.h>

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

lod_selector_def lod_selector_def_default(const lod_method *method) {
    lod_selector_def def = {.method = method, .near_distance = 1, .far_distance = 100};
    for (uint32_t i = 0; method && i < method->option_count && i < LOD_MAX_OPTIONS; i++)
        def.setup.options[i] = method->options[i].initial;
    return def;
}

static lod_status check_option(const lod_option *option, double value, lod_error *error) {
    if (!(value >= option->min && value <= option->max))
        return lod_refuse(error, option->name, "out of range");
    return option->whole && value != floor(value) ? lod_refuse(error, option->name, "not a whole number") : LOD_OK;
}

lod_status lod_selector_def_set(lod_selector_def *def, const char *option, double value, lod_error *error) {
    for (uint32_t i = 0; def->method && i < def->method->option_count && i < LOD_MAX_OPTIONS; i++) {
        if (strcmp(def->method->options[i].name, option) != 0)
            continue;
        lod_status status = check_option(&def->method->options[i], value, error);
        if (status == LOD_OK)
            def->setup.options[i] = value;
        return status;
    }
    return lod_refuse(error, option, "the method has no such option");
}

static lod_status check_method_and_models(const lod_selector_def *def, lod_error *error) {
    const lod_method *method = def->method;
    if (!method || method->version != LOD_METHOD_VERSION || method->option_count > LOD_MAX_OPTIONS)
        return lod_refuse(error, "method", "missing, or made for another version");
    for (uint32_t i = 0; i < method->option_count; i++)
        if (check_option(&method->options[i], def->setup.options[i], error) != LOD_OK)
            return LOD_INVALID;
    if (!def->setup.models || !def->setup.model_count)
        return lod_refuse(error, "models", "there are none");
    for (uint32_t i = 0; i < def->setup.model_count; i++)
        if (!def->setup.models[i])
            return lod_refuse(error, "models", "one is NULL");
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
        for (int cell = 0; cell < 12; cell++)
            if (!isfinite(setup->objects[i].transform[cell / 4][cell % 4]))
                return lod_refuse(error, "objects", "a transform is not finite");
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

lod_status lod_selector_create(const lod_selector_def *def, lod_selector **selector, lod_error *error) {
    *selector = NULL;
    if (check_method_and_models(def, error) != LOD_OK || check_world(def, error) != LOD_OK)
        return LOD_INVALID;
    lod_selector *made = lod_allocate(&def->setup.allocator, 1, sizeof *made);
    if (!made)
        return lod_describe(error, LOD_NO_MEMORY);
    *made = (lod_selector){.pool = lod_pool_create(&def->setup.allocator), .def = *def};
    made->def.setup.pass_count += def->setup.pass_count == 0;
    double start = lod_cpu_ms();
    lod_status status = def->method->create(&made->def.setup, &made->state, &made->report);
    made->report.build_ms = lod_cpu_ms() - start - made->report.measure_ms;
    if (status == LOD_OK)
        status = attach(made);
    if (status == LOD_OK)
        *selector = made;
    else
        lod_selector_destroy(made);
    return lod_describe(error, status);
}

lod_status lod_selector_set_objects(lod_selector *selector, const lod_object *objects, uint32_t count,
                                    lod_error *error) {
    selector->def.setup.objects = objects;
    selector->def.setup.object_count = count;
    return check_world(&selector->def, error) == LOD_OK ? lod_describe(error, attach(selector)) : LOD_INVALID;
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

lod_status lod_extract(const lod_selector_def *def, uint32_t max_triangles, lod_extraction *extraction,
                       lod_error *error) {
    *extraction = (lod_extraction){0};
    if (check_method_and_models(def, error) != LOD_OK)
        return LOD_INVALID;
    if (!def->method->extract)
        return lod_refuse(error, def->method->name, "it cannot choose by triangle count");
    lod_setup setup = def->setup;
    setup.policy = LOD_POLICY_ERROR;
    double start = lod_cpu_ms();
    lod_status status = def->method->extract(&setup, max_triangles, extraction);
    extraction->report.build_ms = lod_cpu_ms() - start - extraction->report.measure_ms;
    return lod_describe(error, status);
}

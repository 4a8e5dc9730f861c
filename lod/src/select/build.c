/* Building without a selector, and reading what was built. */
#include "select/build.h"

#include <math.h>
#include <string.h>

#include "select/model_batches.h"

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

lod_status lod_check_method_and_models(const lod_selector_def *def, lod_error *error) {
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

lod_status lod_build_with(const lod_builtin *builtin, const lod_selector_def *def, lod_build **build,
                          lod_error *error) {
    *build = NULL;
    if (lod_check_method_and_models(def, error) != LOD_OK)
        return LOD_INVALID;
    if (!builtin)
        return lod_refuse(error, def->method->name, "only a built-in method can build without a selector");
    const lod_setup *given = &def->setup;
    lod_pool pool = lod_pool_create(&given->allocator);
    const lod_model **models = lod_pool_take(&pool, given->model_count, sizeof(const lod_model *));
    lod_built_model *built = lod_pool_take(&pool, given->model_count, sizeof *built);
    lod_build *made = lod_pool_take(&pool, 1, sizeof *made);
    if (!made)
        return lod_set_error(error, lod_pool_finish(&pool, LOD_NO_MEMORY));
    lod_setup setup = {.models = models,
                       .model_count = given->model_count,
                       .policy = given->policy,
                       .allocator = given->allocator,
                       .parallel = given->parallel};
    memcpy(models, given->models, given->model_count * sizeof(const lod_model *));
    memcpy(setup.options, given->options, sizeof setup.options);
    *made = (lod_build){pool, builtin, setup, .models = built};
    double start = lod_cpu_ms();
    lod_status status = LOD_OK;
    for (uint32_t model = 0; status == LOD_OK && model < setup.model_count; model++) {
        built[model].pool = &made->pool;
        built[model].data = lod_pool_take(&made->pool, 1, builtin->model_size);
        status = built[model].data ? LOD_OK : LOD_NO_MEMORY;
    }
    for (uint32_t model = 0; status == LOD_OK && model < setup.model_count;
         model += lod_model_batch_size(&setup, model))
        status = lod_model_batch_build(builtin, &made->setup, model, &built[model], &made->report);
    made->report.build_ms = lod_cpu_ms() - start - made->report.measure_ms;
    if (status == LOD_OK)
        *build = made;
    else
        lod_build_destroy(made);
    return lod_set_error(error, status);
}

void lod_build_destroy(lod_build *build) {
    if (!build)
        return;
    for (uint32_t model = 0; model < build->setup.model_count; model++)
        lod_built_model_free_meshes(&build->setup.allocator, &build->models[model]);
    lod_pool_destroy(&build->pool);
}

lod_report lod_build_report(const lod_build *build) {
    return build->report;
}

bool lod_build_level(const lod_build *build, uint32_t model, uint32_t chain, uint32_t index, lod_level *level) {
    if (model >= build->setup.model_count || chain >= LOD_MAX_CHAINS ||
        index >= build->models[model].chains[chain].count)
        return false;
    const lod_levels *levels = &build->models[model].chains[chain];
    *level = (lod_level){{levels->meshes[index], levels->targets[index], lod_level_atlas(levels, index)},
                         lod_level_error(levels, index)};
    return true;
}

const lod_dag *lod_build_dag(const lod_build *build, uint32_t model) {
    return model < build->setup.model_count && build->models[model].dag.group_count ? &build->models[model].dag : NULL;
}

lod_status lod_build_extract(const lod_build *build, uint32_t model, uint32_t max_triangles, lod_extraction *extraction,
                             lod_error *error) {
    *extraction = (lod_extraction){.report = build->report};
    if (model >= build->setup.model_count)
        return lod_refuse(error, "model", "it is past the last");
    return lod_set_error(error,
                         build->builtin->extract(&build->setup, &build->models[model], max_triangles, extraction));
}

lod_status lod_extract(const lod_selector_def *def, uint32_t max_triangles, lod_extraction *extraction,
                       lod_error *error) {
    *extraction = (lod_extraction){0};
    if (lod_check_method_and_models(def, error) != LOD_OK)
        return LOD_INVALID;
    if (!def->method->extract)
        return lod_refuse(error, def->method->name, "it cannot choose by triangle count");
    lod_setup setup = def->setup;
    setup.policy = LOD_POLICY_ERROR;
    double start = lod_cpu_ms();
    lod_status status = def->method->extract(&setup, max_triangles, extraction);
    extraction->report.build_ms = lod_cpu_ms() - start - extraction->report.measure_ms;
    return lod_set_error(error, status);
}

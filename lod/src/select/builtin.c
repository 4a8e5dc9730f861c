#include "select/builtin.h"

#include <string.h>

#include "select/model_batches.h"

void lod_built_model_free_meshes(const lod_allocator *allocator, lod_built_model *built) {
    for (lod_levels *levels = built->chains; levels < built->chains + LOD_MAX_CHAINS; levels++)
        lod_levels_destroy(allocator, levels);
    lod_mesh_destroy(allocator, &built->dag.mesh);
}

static void *data_of(const lod_method_state *state, uint32_t model) {
    return (char *)state->models + model * state->builtin->model_size;
}

/* Frees the meshes of `own`, if it is given. */
static lod_status upload(lod_method_state *state, uint32_t model, const lod_built_model *built, lod_built_model *own) {
    const lod_builtin *builtin = state->builtin;
    lod_status status = builtin->upload ? builtin->upload(state, model, built) : LOD_OK;
    if (own)
        lod_built_model_free_meshes(&state->setup->allocator, own);
    return status == LOD_OK && builtin->after_upload ? builtin->after_upload(state, model) : status;
}

static lod_status add_batch(lod_method_state *state, uint32_t first, uint32_t count, lod_report *report) {
    const lod_allocator *allocator = &state->setup->allocator;
    lod_built_model *built = lod_allocate(allocator, count, sizeof *built);
    if (!built)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        built[i].data = data_of(state, first + i);
        built[i].pool = &state->pool;
    }
    lod_status status = lod_model_batch_build(state->builtin, state->setup, first, built, report);
    for (uint32_t i = 0; i < count; i++) {
        if (status == LOD_OK)
            status = upload(state, first + i, &built[i], &built[i]);
        else
            lod_built_model_free_meshes(allocator, &built[i]);
    }
    lod_release(allocator, built);
    return status;
}

lod_status lod_builtin_create(const lod_builtin *builtin, const lod_setup *setup, const lod_built_model *shared,
                              void **state, lod_report *report) {
    assert(builtin->state_size >= sizeof(lod_method_state) && builtin->build && builtin->method.select);
    lod_pool pool = lod_pool_create(&setup->allocator);
    void *models = lod_pool_take(&pool, setup->model_count, builtin->model_size);
    lod_method_state *made = *state = lod_pool_take(&pool, 1, builtin->state_size);
    if (!made)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    *made = (lod_method_state){builtin, setup, pool, models, .object_pool = lod_pool_create(&setup->allocator)};
    lod_status status = builtin->start ? builtin->start(made, report) : LOD_OK;
    for (uint32_t model = 0, count = 1; status == LOD_OK && model < setup->model_count; model += count) {
        if (shared) {
            memcpy(data_of(made, model), shared[model].data, builtin->model_size);
            status = upload(made, model, &shared[model], NULL);
        } else {
            count = lod_model_batch_size(setup, model);
            status = add_batch(made, model, count, report);
        }
    }
    return status;
}

lod_status lod_builtin_attach(void *state, lod_report *report) {
    return ((const lod_method_state *)state)->builtin->attach(state, report);
}

void lod_builtin_destroy(void *state) {
    lod_method_state *base = state;
    base->builtin->retire(state);
    lod_pool_destroy(&base->object_pool);
    lod_pool_destroy(&base->pool);
}

lod_status lod_builtin_extract(const lod_builtin *builtin, const lod_setup *setup, uint32_t max_triangles,
                               lod_extraction *extraction) {
    if (builtin->extract_unbuilt)
        return builtin->extract_unbuilt(setup, max_triangles, extraction);
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_built_model built = {.data = lod_pool_take(&pool, 1, builtin->model_size), .pool = &pool};
    lod_status status = built.data ? builtin->build(setup, 0, &built, &extraction->report) : LOD_NO_MEMORY;
    if (status == LOD_OK)
        status = builtin->extract(setup, &built, max_triangles, extraction);
    lod_built_model_free_meshes(&setup->allocator, &built);
    return lod_pool_finish(&pool, status);
}

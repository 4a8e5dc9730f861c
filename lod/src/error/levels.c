#include "error/levels.h"

#include <string.h>

#include "error/hausdorff.h"
#include "mesh/model.h"
#include "mesh/thin_parts.h"

float lod_unmorphed_error(const lod_error_curve *curve, uint32_t level) {
    for (uint32_t key = 0; key < curve->count; key++)
        if (curve->stages[key] == (float)level)
            return curve->errors[key];
    return LOD_UNMEASURED;
}

lod_status lod_levels_measure(const lod_setup *setup, const lod_model *model, lod_levels *levels, lod_report *report) {
    assert(!levels->targets[0] && !levels->curve.count);
    if (setup->policy != LOD_POLICY_ERROR)
        return LOD_OK;
    lod_measurement measured[LOD_MAX_LEVELS] = {0};
    for (uint32_t i = 0; i < levels->count; i++)
        measured[i].mesh = &levels->meshes[i];
    lod_status status = lod_measure_meshes(
        setup, model, &(lod_measurement_set){.measurements = measured, .count = levels->count}, report);
    for (uint32_t i = 0; i < levels->count; i++)
        lod_error_curve_add(&levels->curve, (float)i, fmaxf(measured[i].error, i ? levels->curve.errors[i - 1] : 0));
    return status;
}

/* Targets are matched by position, so those of a part that vanishes into a point still meet there. */
static lod_status restore_level(const lod_allocator *allocator, const lod_area_source *source, lod_levels *levels,
                                uint32_t level, bool *widened) {
    lod_mesh *mesh = &levels->meshes[level], before = {0};
    lod_vertex *earlier = levels->targets[level - 1];
    lod_pool pool = lod_pool_create(allocator);
    lod_point_table table = {0};
    lod_status status = earlier ? lod_mesh_copy(allocator, mesh, &before) : LOD_OK;
    if (status == LOD_OK)
        status = lod_restore_area(allocator, source, NULL, mesh, widened);
    if (status == LOD_OK && *widened && earlier)
        status = lod_point_table_create(&pool, &before, &table);
    for (uint32_t v = 0; status == LOD_OK && *widened && earlier && v < levels->meshes[level - 1].vertex_count; v++) {
        uint32_t found = *lod_point_slot(&table, earlier[v].position);
        if (found)
            memcpy(earlier[v].position, mesh->vertices[found - 1].position, sizeof earlier[v].position);
    }
    if (status == LOD_OK && earlier && level + 1 == levels->count)
        memcpy(levels->targets[level], mesh->vertices, mesh->vertex_count * sizeof(lod_vertex));
    lod_mesh_destroy(allocator, &before);
    return lod_pool_finish(&pool, status);
}

lod_status lod_levels_restore_area(const lod_allocator *allocator, const lod_model *model, lod_levels *levels,
                                   bool *widened) {
    lod_pool pool = lod_pool_create(allocator);
    lod_area_source source;
    lod_status status = lod_area_source_create(&pool, &model->mesh, &model->border, &source);
    for (uint32_t i = 1; status == LOD_OK && i < levels->count; i++)
        status = restore_level(allocator, &source, levels, i, widened ? &widened[i] : &(bool){false});
    return lod_pool_finish(&pool, status);
}

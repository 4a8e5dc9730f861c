#include "error/levels.h"

#include "error/measure.h"
#include "mesh/model.h"

lod_status lod_levels_measure(const lod_setup *setup, const lod_model *model, lod_levels *levels, lod_report *report) {
    assert(!levels->targets[0] && !levels->measured);
    if (setup->policy != LOD_POLICY_ERROR)
        return LOD_OK;
    lod_measurement measured[LOD_MAX_LEVELS] = {0};
    for (uint32_t i = 0; i < levels->count; i++)
        measured[i].mesh = &levels->meshes[i];
    lod_status status = lod_measure_meshes(
        setup, model, &(lod_measurement_set){.measurements = measured, .count = levels->count}, report);
    for (uint32_t i = 0; i < levels->count; i++)
        levels->errors[i] = fmaxf(measured[i].error, i ? levels->errors[i - 1] : 0);
    levels->measured = true;
    return status;
}

void lod_levels_destroy(const lod_allocator *allocator, lod_levels *levels) {
    for (uint32_t i = 0; i < LOD_MAX_LEVELS; i++) {
        lod_mesh_destroy(allocator, &levels->meshes[i]);
        lod_release(allocator, levels->targets[i]);
    }
    lod_release(allocator, levels->texels);
}

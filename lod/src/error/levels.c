#include "error/levels.h"

#include "error/hausdorff.h"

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

#include "run/simplify.h"

#include <math.h>

#include "platform/machine.h"
#include "stage/memory_sink.h"
#include "world/loaded_models.h"

#define EYE_NEAR_SHARE 0.01f /* Of the model's radius, since a file's units can be anything. */

static bool draw_for_eye(const method_spec *method, const double eye[3], lod_extraction *out, problem *p) {
    const lod_object object = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    memory_sink geometry = {0};
    lod_selector_def def = method->def;
    def.setup.objects = &object;
    def.setup.object_count = 1;
    def.setup.sink = memory_sink_interface(&geometry);
    lod_view view = {.eye = {(float)eye[0], (float)eye[1], (float)eye[2]},
                     .fov_y = (float)(2 * atan(EYE_TANGENT)),
                     .height_px = (float)EYE_HEIGHT_PX,
                     .near_distance = EYE_NEAR_SHARE * lod_model_bounds(def.setup.models[0]).radius,
                     .max_error_px = (float)method->common[SPEC_PIXEL_ERROR]};
    lod_selector *selector;
    lod_draw_list list;
    lod_error error;
    bool ok = check_lod(lod_selector_create(&def, &selector, &error), &error, p) &&
              check_lod(lod_selector_select(selector, &view, &list), NULL, p) &&
              (memory_sink_holds(&geometry, &list) ||
               FAIL(p, STATUS_BAD_INPUT, "%s draws nothing, or a range that is out of bounds", method->label)) &&
              check_lod(memory_sink_mesh(&geometry, &list, 0, &out->mesh), NULL, p);
    if (ok) {
        for (uint32_t i = 0; i < list.instance_count; i++)
            out->error = fmaxf(out->error, list.instances[i].error);
        out->report = lod_selector_report(selector);
    }
    lod_selector_destroy(selector);
    memory_sink_destroy(&geometry);
    return ok;
}

bool run_simplify(const simplify_config *config, lod_extraction *out, float *distance, problem *p) {
    const asset *file = config->model;
    method_spec method = *config->method;
    const double eye[3] = {config->eye[0] - file->origin[0], config->eye[1] - file->origin[1],
                           config->eye[2] - file->origin[2]};
    lod_model *model;
    lod_error error;
    if (!spec_check_chain(&method, file->level_count > 1, p) || !loaded_model(file, &(model_options){0}, &model, p)) {
        problem_prefix(p, "%s", config->path);
        return false;
    }
    method.def.setup.models = (const lod_model *const[]){model};
    method.def.setup.model_count = 1;
    method.def.setup.parallel = machine_parallel();
    bool ok = config->triangles ? check_lod(lod_extract(&method.def, config->triangles, out, &error), &error, p)
                                : draw_for_eye(&method, eye, out, p);
    double start = lod_cpu_ms();
    ok = ok && check_lod(lod_model_distance(model, &out->mesh, distance), NULL, p);
    out->report.measure_ms += lod_cpu_ms() - start;
    /* A cut or a morph has the error of its parts or its keys, and this is of the whole. */
    out->error = ok ? fmaxf(out->error, *distance) : out->error;
    ok = ok && (!file->rig || isinf(*distance) || rig_pose_mesh(file->rig, NULL, 0, &out->mesh) || FAIL_MEMORY(p));
    lod_model_destroy(model);
    return ok;
}

bool simplify_check_options(const method_spec *method, problem *p) {
    const char *option = spec_is_on(method, "impostor")        ? "impostor"
                         : spec_is_on(method, "bake")          ? "bake"
                         : spec_is_on(method, "async")         ? "async"
                         : method->common[SPEC_CULL_BELOW] > 0 ? "cull-below"
                                                               : NULL;
    return !option || FAIL(p, STATUS_BAD_INPUT, "%s: simplify writes one mesh, and %s is only for drawing scenes",
                           method->text, option);
}

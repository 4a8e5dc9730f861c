
#include <math.h>

#include "cli/commands.h"
#include "cli/mesh_facts.h"
#include "import/obj_writer.h"
#include "platform/machine.h"
#include "stage/capture.h"
#include "stage/loaded.h"
#include "stage/spec.h"

#define EYE_NEAR_SHARE 0.01f /* Of the model's radius, since a file's units can be anything. */

static bool draw_for_eye(const spec *method, const double eye[3], lod_extraction *out, problem *p) {
    const lod_object object = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    capture geometry = {0};
    lod_selector_def def = method->def;
    def.setup.objects = &object;
    def.setup.object_count = 1;
    def.setup.sink = capture_sink(&geometry);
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
              (capture_holds(&geometry, &list) ||
               FAIL(p, STATUS_BAD_INPUT, "%s draws nothing, or a range that is out of bounds", method->label)) &&
              check_lod(capture_mesh(&geometry, &list, 0, &out->mesh), NULL, p);
    if (ok) {
        for (uint32_t i = 0; i < list.instance_count; i++)
            out->error = fmaxf(out->error, list.instances[i].error);
        out->report = lod_selector_report(selector);
    }
    lod_selector_destroy(selector);
    capture_destroy(&geometry);
    return ok;
}

static bool simplify(const asset *file, const arguments *a, spec method, lod_extraction *out, problem *p) {
    const double eye[3] = {a->eye[0] - file->origin[0], a->eye[1] - file->origin[1], a->eye[2] - file->origin[2]};
    lod_model *model;
    lod_error error;
    if (!spec_check_chain(&method, file->level_count > 1, p) || !loaded_model(file, 0, NULL, &model, p)) {
        problem_prefix(p, "%s", a->operands[0]);
        return false;
    }
    method.def.setup.models = (const lod_model *const[]){model};
    method.def.setup.model_count = 1;
    method.def.setup.parallel = machine_parallel();
    bool ok = a->triangles ? check_lod(lod_extract(&method.def, a->triangles, out, &error), &error, p)
                           : draw_for_eye(&method, eye, out, p);
    lod_model_destroy(model);
    return ok;
}

static bool check_options(const spec *method, problem *p) {
    const char *option = spec_is_on(method, "impostor")        ? "impostor"
                         : spec_is_on(method, "async")         ? "async"
                         : method->common[SPEC_CULL_BELOW] > 0 ? "cull-below"
                                                               : NULL;
    return !option || FAIL(p, STATUS_BAD_INPUT, "%s: simplify writes one mesh, and %s is only for drawing scenes",
                           method->text, option);
}

static bool report(const arguments *a, uint32_t input_triangles, const lod_extraction *out, problem *p) {
    uint32_t triangles = out->mesh.index_count / 3;
    if (a->triangles && triangles > a->triangles)
        inform("warning: %s has no mesh of this model with fewer than %s triangles", a->method,
               text_count(triangles).text);
    if (a->json)
        return print_json(json_pack("{so ss sI sI sf sf sf}", "file", json_path(a->output), "method", a->method,
                                    "input_triangles", (json_int_t)input_triangles, "triangles", (json_int_t)triangles,
                                    "error", out->error, "build_ms", out->report.build_ms, "measure_ms",
                                    out->report.measure_ms),
                          p);
    printf("%s: %s of %s triangles, error %g model units; %.0f ms to build and %.0f ms to measure\n",
           text_printable(a->output).text, text_count(triangles).text, text_count(input_triangles).text, out->error,
           out->report.build_ms, out->report.measure_ms);
    return true;
}

bool command_simplify(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    if (arguments_given(a, "--triangles") == arguments_given(a, "--eye"))
        return FAIL(p, STATUS_BAD_INPUT, "simplify needs either --triangles N or --eye X,Y,Z");
    if (a->triangles && arguments_given(a, "--pixel-error"))
        return FAIL(p, STATUS_BAD_INPUT, "--pixel-error goes with --eye, not with --triangles");
    spec method;
    asset file = {0};
    lod_extraction out = {0};
    bool ok = spec_parse(a->method, a->pixel_error, &method, p) && check_options(&method, p) &&
              spec_spare_plugin(&method, &a->rules.outputs, p) && arguments_check_output(a, ".obj", p) &&
              load_operand(a, &file, p) && simplify(&file, a, method, &out, p);
    interrupt_defer(&call->interrupt);
    ok = ok && obj_write(a->output, &out.mesh, file.origin, p) && report(a, file.levels[0].index_count / 3, &out, p);
    lod_mesh_destroy(NULL, &out.mesh);
    asset_destroy(&file);
    return ok;
}

#include "run/simplify.h"
#include "cli/commands.h"
#include "cli/mesh_facts.h"
#include "export/obj_writer.h"

static bool report(const arguments *a, uint32_t input_triangles, const lod_extraction *out, float distance,
                   problem *p) {
    uint32_t triangles = out->mesh.index_count / 3;
    if (a->triangles && triangles > a->triangles)
        inform("warning: %s has no mesh of this model with fewer than %s triangles", a->method,
               text_count(triangles).text);
    if (a->json)
        return print_json(json_pack("{so ss sI sI sf sf sf sf}", "file", json_path(a->output), "method", a->method,
                                    "input_triangles", (json_int_t)input_triangles, "triangles", (json_int_t)triangles,
                                    "error", out->error, "distance", distance, "build_ms", out->report.build_ms,
                                    "measure_ms", out->report.measure_ms),
                          p);
    printf("%s: %s of %s triangles, error %g and distance %g in model units; %.0f ms to build and %.0f ms to measure\n",
           text_printable(a->output).text, text_count(triangles).text, text_count(input_triangles).text, out->error,
           distance, out->report.build_ms, out->report.measure_ms);
    return true;
}

bool command_simplify(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    if (arguments_given(a, "--triangles") == arguments_given(a, "--eye"))
        return FAIL(p, STATUS_BAD_INPUT, "simplify needs either --triangles N or --eye X,Y,Z");
    if (a->triangles && arguments_given(a, "--pixel-error"))
        return FAIL(p, STATUS_BAD_INPUT, "--pixel-error goes with --eye, not with --triangles");
    method_spec method;
    asset file = {0};
    lod_extraction out = {0};
    float distance = 0;
    bool ok =
        spec_parse(a->method, a->run.settings.pixel_error, &method, p) && simplify_check_options(&method, p) &&
        spec_spare_plugin(&method, &a->run.rules.outputs, p) && arguments_check_output(a, ".obj", p) &&
        load_operand(a, &file, p) &&
        run_simplify(&(simplify_config){&file, a->operands[0], &method, a->triangles, a->eye}, &out, &distance, p);
    interrupt_defer(&call->interrupt);
    ok = ok && obj_write(a->output, &out.mesh, file.origin, p) &&
         report(a, file.levels[0].index_count / 3, &out, distance, p);
    lod_mesh_destroy(NULL, &out.mesh);
    asset_destroy(&file);
    return ok;
}

/* generate and inspect: the commands that describe a mesh. */
#include <stdlib.h>

#include "cli/commands.h"
#include "import/model_file.h"
#include "import/obj_writer.h"
#include "scene/scene.h"

static json_t *point_to_json(const float point[3]) {
    return json_pack("[fff]", point[0], point[1], point[2]);
}

static bool describe(const char *path, const lod_mesh *mesh, bool as_json, problem *p) {
    uint32_t *points = calloc(mesh->vertex_count, sizeof *points), positions = 0, triangles = mesh->index_count / 3;
    bool ok = points && lod_mesh_find_points(NULL, mesh, points) == LOD_OK;
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        positions += points[v] == v;
    free(points);
    if (!ok)
        return FAIL_MEMORY(p);
    lod_bounds b = lod_mesh_bounds(mesh);
    if (as_json)
        return print_json(json_pack("{so sI sI sI s{so so}}", "file", json_printable(path), "triangles",
                                    (json_int_t)triangles, "vertices", (json_int_t)mesh->vertex_count, "positions",
                                    (json_int_t)positions, "bounds", "min", point_to_json(b.min), "max",
                                    point_to_json(b.max)),
                          p);
    printf("%s: %s triangles, %s vertices at %s positions\nbounds: %g %g %g to %g %g %g\n", path,
           text_count(triangles).text, text_count(mesh->vertex_count).text, text_count(positions).text, b.min[0],
           b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]);
    return true;
}

bool command_generate(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    const shape_kind *kind = shape_kind_choose(a->operands[0], "shape", p);
    if (!kind)
        return false;
    shape s = {kind, (float)a->roughness, (float)a->frequency, a->octaves, a->seed};
    lod_mesh mesh = {0};
    bool ok =
        range_check((range){kind->min_resolution, shape_max_resolution(&s), true}, a->resolution, "--resolution", p) &&
        arguments_check_output(a, ".obj", p) && check_lod(shape_generate(&s, a->resolution, NULL, &mesh), NULL, p);
    interrupt_defer(&call->interrupt);
    ok = ok && obj_write(a->output, &mesh, p) && describe(a->output, &mesh, a->json, p);
    lod_mesh_destroy(NULL, &mesh);
    return ok;
}

bool command_inspect(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    lod_mesh mesh;
    bool ok = model_file_load(a->operands[0], &mesh, p) && describe(a->operands[0], &mesh, a->json, p);
    lod_mesh_destroy(NULL, &mesh);
    return ok;
}

#include "cli/mesh_facts.h"

#include <stdlib.h>

static json_t *point_to_json(const float point[3], const double origin[3]) {
    return json_pack("[fff]", point[0] + origin[0], point[1] + origin[1], point[2] + origin[2]);
}

json_t *mesh_facts(const char *path, const lod_mesh *mesh, const double origin[3], problem *p) {
    uint32_t *points = calloc(mesh->vertex_count, sizeof *points), positions = 0;
    bool ok = points && lod_mesh_find_points(NULL, mesh, points) == LOD_OK;
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        positions += points[v] == v;
    free(points);
    lod_bounds b = lod_mesh_bounds(mesh);
    json_t *facts = ok ? json_pack("{so sI sI sI s{so so}}", "file", json_path(path), "triangles",
                                   (json_int_t)(mesh->index_count / 3), "vertices", (json_int_t)mesh->vertex_count,
                                   "positions", (json_int_t)positions, "bounds", "min", point_to_json(b.min, origin),
                                   "max", point_to_json(b.max, origin))
                       : NULL;
    if (!facts)
        problem_set(p, STATUS_MACHINE, "out of memory");
    return facts;
}

void mesh_facts_print(const json_t *facts) {
    printf("%s: %s triangles, %s vertices at %s positions\nbounds:", text_printable(json_text_at(facts, "file")).text,
           text_count(json_number_at(facts, "triangles")).text, text_count(json_number_at(facts, "vertices")).text,
           text_count(json_number_at(facts, "positions")).text);
    for (size_t i = 0; i < 6; i++) {
        double value = json_number_value(json_array_get(json_at(facts, i < 3 ? "bounds.min" : "bounds.max"), i % 3));
        printf(" %s%.*g", i == 3 ? "to " : "", value * value > 1e6 ? 10 : 6, value);
    }
    putchar('\n');
}

#include "cli/commands.h"
#include "cli/generate_terrain.h"
#include "cli/mesh_facts.h"
#include "export/obj_writer.h"
#include "scene/scene.h"
#include "terrain.h"
#include "tree.h"

static bool check_flags(const arguments *a, const shape_kind *kind, problem *p) {
    if (arguments_given(a, "--craters") && !kind->craters)
        return FAIL(p, STATUS_BAD_INPUT, "--craters is for an asteroid, not a %s", kind->name);
    if (arguments_given(a, "--species") && kind != &shape_tree)
        return FAIL(p, STATUS_BAD_INPUT, "--species is for a tree, not a %s", kind->name);
    if (kind == &shape_terrain)
        return true;
    for (const char *const *name =
             KEYS("--error", "--height-map", "--extent", "--height", "--min-angle", "--shore", "--outlines");
         *name; name++)
        if (arguments_given(a, *name))
            return FAIL(p, STATUS_BAD_INPUT, "%s is for terrain, not a %s", *name, kind->name);
    return arguments_given(a, "--resolution") || FAIL(p, STATUS_BAD_INPUT, "--resolution N is missing");
}

static bool generate_shape(const arguments *a, const shape_kind *kind, lod_mesh *mesh, problem *p) {
    shape s = shape_default(kind);
    s.roughness = arguments_given(a, "--roughness") ? (float)a->roughness : s.roughness;
    s.frequency = arguments_given(a, "--frequency") ? (float)a->frequency : s.frequency;
    s.octaves = a->octaves ? a->octaves : s.octaves;
    s.craters = arguments_given(a, "--craters") ? a->craters : s.craters;
    s.seed = a->run.settings.seed;
    s.species = (tree_species)a->species;
    return (!arguments_given(a, "--frequency") ||
            range_check((range){SHAPE_MIN_FREQUENCY, SHAPE_MAX_FREQUENCY, false}, a->frequency, "--frequency", p)) &&
           range_check((range){kind->min_resolution, shape_max_resolution(&s), true}, a->resolution, "--resolution",
                       p) &&
           check_lod(shape_generate(&s, a->resolution, NULL, mesh), NULL, p);
}

bool command_generate(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    const shape_kind *kind = shape_kind_choose(a->operands[0], "shape", p);
    if (!kind || !check_flags(a, kind, p) || !arguments_check_output(a, ".obj", p))
        return false;
    lod_mesh mesh = {0};
    json_t *measured = json_object();
    bool ok = kind == &shape_terrain ? generate_terrain(a, &mesh, measured, p) : generate_shape(a, kind, &mesh, p);
    interrupt_defer(&call->interrupt);
    const double origin[3] = {0};
    json_t *facts = ok && obj_write(a->output, &mesh, origin, p) ? mesh_facts(a->output, &mesh, origin, p) : NULL;
    json_object_update_new(facts, measured);
    lod_mesh_destroy(NULL, &mesh);
    if (!facts || a->json)
        return facts && print_json(facts, p);
    mesh_facts_print(facts);
    if (kind == &shape_terrain && arguments_given(a, "--error"))
        printf("height error %.6g against a grid of %s triangles; least angle %.1f degrees\n",
               json_number_at(facts, "max_error"), text_count(json_number_at(facts, "grid_triangles")).text,
               json_number_at(facts, "min_angle"));
    json_decref(facts);
    return true;
}

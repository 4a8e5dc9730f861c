#include "cli/commands.h"
#include "cli/mesh_facts.h"
#include "import/obj_writer.h"
#include "scene/scene.h"
#include "tree.h"

bool command_generate(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    const shape_kind *kind = shape_kind_choose(a->operands[0], "shape", p);
    if (!kind)
        return false;
    if (a->craters && !kind->craters)
        return FAIL(p, STATUS_BAD_INPUT, "--craters is for an asteroid, not a %s", kind->name);
    if (arguments_given(a, "--species") && kind != &shape_tree)
        return FAIL(p, STATUS_BAD_INPUT, "--species is for a tree, not a %s", kind->name);
    shape s = {kind,
               arguments_given(a, "--roughness") ? (float)a->roughness : kind->roughness,
               (float)a->frequency,
               a->octaves ? a->octaves : kind->octaves,
               a->seed,
               arguments_given(a, "--craters") ? a->craters : kind->craters,
               (tree_species)a->species};
    lod_mesh mesh = {0};
    bool ok =
        range_check((range){kind->min_resolution, shape_max_resolution(&s), true}, a->resolution, "--resolution", p) &&
        arguments_check_output(a, ".obj", p) && check_lod(shape_generate(&s, a->resolution, NULL, &mesh), NULL, p);
    interrupt_defer(&call->interrupt);
    const double origin[3] = {0};
    json_t *facts = ok && obj_write(a->output, &mesh, origin, p) ? mesh_facts(a->output, &mesh, origin, p) : NULL;
    lod_mesh_destroy(NULL, &mesh);
    if (!facts || a->json)
        return facts && print_json(facts, p);
    mesh_facts_print(facts);
    json_decref(facts);
    return true;
}

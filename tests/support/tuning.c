#include "support/tuning.h"

#include "import/core/bytes.h"
#include "support/sandbox.h"
#include "support/testing.h"

json_t *read_glb(const char *path) {
    file_data data;
    problem p;
    require(file_read(path, SIZE_MAX, &data, &p) && data.size > 20, "cannot read %s", path);
    json_t *root = json_loadb(data.bytes + 20, bytes_u32(data.bytes + 12), 0, NULL);
    free(data.bytes);
    require(root, "%s has no JSON", path);
    return root;
}

json_t *node_named(const json_t *root, const char *name) {
    json_t *node, *found = NULL;
    size_t index;
    json_array_foreach (json_at(root, "nodes"), index, node)
        found = !found && strcmp(json_text_at(node, "name"), name) == 0 ? node : found;
    require(found, "no node is called %s", name);
    return found;
}

void assert_valid_gltf(const char *paths) {
    if (getenv("LODBENCH_VALIDATOR"))
        shell_ok("node '" LODBENCH_SOURCE "/tests/validate_gltf.js' %s >&2", paths);
}

void assert_reads_back(const json_t *result) {
    json_t *facts = shell_json("lodbench inspect '%s' --json", json_text_at(result, "file"));
    const json_t *levels = json_at(result, "levels"), *level;
    assert_int_equal(json_array_size(json_at(facts, "levels")), json_array_size(levels));
    size_t index;
    json_array_foreach (json_at(facts, "levels"), index, level) {
        const json_t *said = json_array_get(levels, index);
        const double error = json_number_at(said, "error");
        assert_int_equal(json_number_at(level, "triangles"), json_number_at(said, "triangles"));
        assert_near(json_number_at(level, "error"), error, 1e-5 * error);
        assert_between(json_number_at(level, "distance"), 0, 1.02 * error);
    }
    json_decref(facts);
}

double full_mesh_flip(const char *first, const char *second) {
    for (int i = 0; i < 2; i++)
        shell_ok("lodbench shot --model '%s' --animation none --method full --copies 1 --size 160x90 --frame 20 -o "
                 "full-%d.png",
                 i ? second : first, i);
    json_t *scores = shell_json("lodbench diff full-0.png full-1.png --json");
    require(json_at(scores, "flip_mean"), "diff gives no flip_mean");
    const double flip = json_number_at(scores, "flip_mean");
    json_decref(scores);
    return flip;
}

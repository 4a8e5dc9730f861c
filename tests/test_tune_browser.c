/* Every model of the corpus, tuned: Khronos's validator passes it, and lodbench and three.js read the same levels. */
#include "support/browser.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "support/tuning.h"

/* Of a model, or of all the objects of a level. */
static double triangles_in(const json_t *result, size_t level) {
    const json_t *mesh;
    size_t index;
    double sum = json_number_at(json_array_get(json_at(result, "levels"), level), "triangles");
    json_array_foreach (json_at(result, "meshes"), index, mesh)
        sum +=
            json_number_at(mesh, "nodes") * json_number_at(json_array_get(json_at(mesh, "levels"), level), "triangles");
    return sum;
}

static void compare_with_three(const json_t *results) {
    shell_ok("ln -sfn \"$LODBENCH_THREE\" three && cp '" LODBENCH_SOURCE "/tests/three_levels.html' . && " BROWSER
             "--allow-file-access-from-files --virtual-time-budget=5000 \"file://$PWD/three_levels.html\" >page.txt "
             "2>log.txt && ! grep '^error ' page.txt >&2");
    char *page = read_text("page.txt");
    size_t expected = 0, found = 0, moving = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        for (size_t level = 0; triangles_in(json_array_get(results, i), level) > 0; level++)
            expected++;
    double full_move = 0;
    for (char *at = strstr(page, "\nlevel "); at; at = strstr(at, "\nlevel "), found++) {
        const json_t *result = json_array_get(results, strtoul(at + strlen("\nlevel "), &at, 10));
        const size_t level = strtoul(at, &at, 10);
        const double triangles = strtod(at, &at), move = strtod(at, &at);
        require(triangles == triangles_in(result, level), "%s: three.js has %g triangles in level %zu",
                json_text_at(result, "file"), triangles, level);
        full_move = level ? full_move : move;
        moving += level == 0 && move > 0.01;
        assert_between(move, 0.6 * full_move, 1.4 * full_move);
    }
    assert_int_equal(found, expected);
    assert_int_equal(moving, 2); /* The fox and the mannequin. */
    free(page);
}

TEST(the_corpus_is_tuned_without_loss) {
    shell_ok("lodbench tune \"$LODBENCH_CORPUS/models\" -o tuned --json >files.json" SMALL);
    json_t *results = read_json("files.json"), *result;
    size_t index;
    assert_valid_gltf("$(find tuned -name '*.glb')");
    json_array_foreach (results, index, result) {
        const double flip = full_mesh_flip(json_text_at(result, "source"), json_text_at(result, "file"));
        require(flip < 2e-4, "%s: the full mesh differs by a FLIP of %g", json_text_at(result, "file"), flip);
        if (json_at(result, "levels"))
            assert_reads_back(result);
    }
    shell_ok("lodbench audit tuned >&2");
    compare_with_three(results);
    json_decref(results);
}

int main(void) {
    if (!getenv("LODBENCH_CORPUS") || !getenv("LODBENCH_THREE")) {
        puts("Skipped: it needs LODBENCH_CORPUS and LODBENCH_THREE.");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_corpus_is_tuned_without_loss)};
    return browser_works() ? cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave) : SKIPPED;
}

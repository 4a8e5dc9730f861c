/* check, and the files that it and compare write for CI. */
#include "results/changed_files.h"
#include "support/assets.h"
#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"

#define SMALL "--scene s.json --size 128x72 --warmup 0 --laps 1 --quality-frames 4 "

/* Stores a result in base/, the first time. */
static void store_baseline(void) {
    write_small_scene("s.json", "", "");
    if (!path_exists("base"))
        json_decref(shell_json("lodbench " SMALL "--copies 2 --seed 5 --pixel-error 1.5 --out base --json"));
}

/* Writes the baseline to b.json with one value changed. With `method` negative, the path starts at the root. */
static void forge(int method, const char *parent, const char *key, json_t *value) {
    json_t *json = read_json("base/result.json"),
           *owner = method < 0 ? json : (json_t *)method_of(json, (size_t)method);
    assert_int_equal(json_object_set_new(parent ? json_at(owner, parent) : owner, key, value), 0);
    assert_int_equal(json_dump_file(json, "b.json", JSON_INDENT(1)), 0);
    json_decref(json);
}

static void forge_share(int method, const char *parent, const char *key, double share) {
    json_t *json = read_json("base/result.json");
    const json_t *owner = method_of(json, (size_t)method);
    forge(method, parent, key, json_real(share * json_number_at(parent ? json_at(owner, parent) : owner, key)));
    json_decref(json);
}

TEST(check_passes_against_its_own_result) {
    store_baseline();
    json_t *json = shell_json("lodbench check base --tolerance 0 --json"), *stored = read_json("base/result.json");
    assert_true(json_is_true(json_at(json, "passed")));
    assert_int_equal(json_array_size(json_at(json, "gates")), 18);
    assert_true(json_equal(json_at(json, "result.settings"), json_at(stored, "settings")));
    json_decref(json);
    json_decref(stored);
}

TEST(check_fails_naming_each_figure_that_got_worse) {
    store_baseline();
    static const char *const cases[][4] = {{"triangles", "mean", "remesh triangles", "triangles"},
                                           {NULL, "upload_bytes", "remesh uploads", "uploads"},
                                           {NULL, "memory_bytes", "remesh memory", "memory"},
                                           {"quality", "flip_mean", "remesh FLIP", "flip"},
                                           {"quality", "pop", "remesh popping", "pop"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        forge_share(1, cases[i][0], cases[i][1], 0.8);
        outcome o = shell("lodbench check b.json --tolerance 30,%s=24", cases[i][3]);
        assert_int_equal(o.status, 1);
        assert_contains(o.err, cases[i][2]);
        assert_contains(o.err, "+25.0%");
    }
    assert_int_equal(shell("lodbench check b.json --tolerance pop=26").status, 0);
    forge_share(0, "triangles", "mean", 2);
    assert_int_equal(shell("lodbench check b.json").status, 0);
}

TEST(time_is_gated_only_on_request) {
    store_baseline();
    forge(2, "time_ratio", "ci95", json_pack("[ff]", 0.0, 0.0));
    assert_int_equal(shell("lodbench check b.json").status, 0);
    outcome o = shell("lodbench check b.json --tolerance time=1000000");
    assert_int_equal(o.status, 1);
    assert_contains(o.err, "collapse time over dlod");
    o = shell("lodbench " SMALL "--methods dlod --quality off --out bare; lodbench check bare --tolerance time=5; "
              "lodbench check bare --tolerance pop=5");
    assert_contains(o.err, "has no time ratio");
    assert_contains(o.err, "was stored with --quality off");
}

TEST(update_accepts_the_new_figures) {
    store_baseline();
    forge_share(0, "triangles", "mean", 0.5);
    assert_int_equal(shell("lodbench check b.json --update --junit u.xml && lodbench check b.json").status, 0);
    assert_contains(shell("cat u.xml").out, "failures=\"0\"");
    assert_int_equal(
        shell("cp -r base whole && lodbench check whole --update --laps 2 --out new && diff -r whole new").status, 0);
}

TEST(check_says_what_differs) {
    store_baseline();
    forge(-1, "build", "meshoptimizer", json_string("0.1"));
    assert_contains(shell("lodbench check b.json").out, "meshoptimizer differs: 0.1 in the baseline");
    forge(-1, "machine", "renderer", json_string("Abacus"));
    assert_contains(shell("lodbench check b.json").out, "The renderer differs: Abacus in the baseline");
    write_small_scene("s.json", "[16, 5, 0]", "[16, 6, 0]");
    assert_int_equal(shell("lodbench check b.json").status, 2);
    write_small_scene("s.json", "[2, 1, 0]", "[2, 1, 1]");
    outcome o = shell("lodbench check b.json");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "the scene s.json does not have the route and placements");
    assert_int_equal(shell("lodbench check b.json --update && lodbench check b.json").status, 0);
}

static void assert_picture_size(const char *path, uint32_t width, uint32_t height) {
    image picture = load_picture(path);
    assert_true(picture.width == width && picture.height == height);
    image_destroy(&picture);
}

TEST(a_changed_asset_is_judged_named_and_shown) {
    write_small_scene("s.json", "", "");
    shell_ok("lodbench generate sphere --resolution 9 --roughness 0.2 -o art.obj && sed -i '1i mtllib art.mtl\\nusemtl "
             "m' art.obj && "
             "printf 'newmtl m\\nKd 0.9 0.9 0.9\\n' >art.mtl && lodbench " SMALL
             "--frames 8 --model art.obj --methods dlod --out art");

    /* Darker paint shows less of the error. How a number is spelt is no change of route. */
    write_text("art.mtl", "newmtl m\nKd 0.2 0.1 0.1\n");
    write_small_scene("s.json", "[16, 5, 0]", "[16.0, 5, 0e0]");
    json_t *json = shell_json("lodbench check art --tolerance flip=50,pop=100 --json --out repainted");
    assert_int_equal(json_array_size(json_at(json, "changed_files")), 2);
    assert_string_equal(json_string_value(json_array_get(json_at(json, "changed_files"), 1)), "art.mtl");
    assert_contains(json_string_value(json_array_get(json_at(json, "differences"), 2)), "That is not gated");
    assert_picture_size(json_string_value(json_array_get(json_at(json, "pictures"), 0)), 256, 144);
    json_decref(json);

    write_small_scene("s.json", "", "");
    outcome o =
        shell("lodbench generate sphere --resolution 20 --roughness 0.6 -o art.obj && cp art/result.json alone.json && "
              "lodbench check alone.json --junit art.xml --markdown art.md --out worse");
    assert_int_equal(o.status, 1);
    assert_contains(o.err, "dlod triangles");
    assert_contains(o.err, "after a change to art.obj, art.mtl");
    shell_ok(
        "grep -q '<failure.*art.obj' art.xml && grep -q 'Failed.*art.obj' art.md && grep -q change-1-dlod.png art.md");
    assert_picture_size("worse/change-1-dlod.png", 128, 144);

    /* A baseline may come from anyone, so a picture that is a link is not shown. */
    shell("mv art/worst-1-dlod.png private.png && ln -s ../private.png art/worst-1-dlod.png && lodbench check art "
          "--out linked");
    assert_picture_size("linked/change-1-dlod.png", 128, 144);
}

TEST(files_of_one_name_are_told_apart_and_a_moved_one_is_no_change) {
    hashed_file before[] = {{"a/skin.png", "1"}, {"b/skin.png", "2"}, {"c/skin.png", "3"}, {"old/m.obj", "4"}},
                now[] = {{"a/skin.png", "2"}, {"b/skin.png", "2"}, {"new/m.obj", "4"}};
    json_t *paths = changed_files_find(&(hashed_files){before, 4, 4}, &(hashed_files){now, 3, 3});
    assert_string_equal(changed_files_text(paths).text, "a/skin.png, c/skin.png");
    json_decref(paths);
}

TEST(a_bad_baseline_gets_status_2) {
    store_baseline();
    const struct {
        int method;
        const char *parent, *key, *message;
    } cases[] = {{-1, NULL, "complete", "incomplete"},
                 {-1, "settings", "seed", "\"seed\""},
                 {-1, "settings", "width", "\"width\""},
                 {0, "triangles", "mean", "\"triangles.mean\""},
                 {2, NULL, "quality", "\"quality\" in methods[2]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        forge(cases[i].method, cases[i].parent, cases[i].key, json_false());
        outcome o = shell("lodbench check b.json");
        assert_int_equal(o.status, 2);
        assert_contains(o.err, "b.json:");
        assert_contains(o.err, cases[i].message);
    }
    assert_contains(shell("cp base/result.json b.json; lodbench check b.json --junit ./b.json").err,
                    "a name of its own");
    assert_contains(shell("lodbench check base --tolerance triangle=1").err, "did you mean \"triangles\"?");
}

TEST(a_comparison_can_be_a_baseline) {
    write_small_scene("s.json", "", "");
    json_t *json = shell_json("lodbench compare " SMALL
                              "--out compared >/dev/null && lodbench check compared --update >/dev/null && "
                              "lodbench check compared --tolerance 0 --json");
    assert_int_equal(json_array_size(json_at(json, "result.methods")), 3);
    assert_non_null(json_at(json, "result.comparison_matched.ratio"));
    json_decref(json);
}

TEST(ci_files_carry_the_failure_and_keep_names_as_text) {
    store_baseline();
    forge_share(0, "triangles", "mean", 0.5);
    outcome o = shell("cp s.json '<a>&|b.json'; echo earlier >sum.md; GITHUB_STEP_SUMMARY=sum.md lodbench check b.json "
                      "--scene '<a>&|b.json' --markdown sum.md --junit j.xml --benchmark-json bench.json");
    assert_int_equal(o.status, 1);
    o = shell("cat sum.md j.xml");
    assert_contains(o.out, "earlier\n### lodbench: &#60;a&#62;&#38;&#124;b.json");
    assert_contains(o.out, "- **Failed:** dlod triangles");
    assert_contains(o.out, "tests=\"18\" failures=\"1\"");
    assert_contains(o.out, "name=\"dlod triangles\"><failure message=");
    assert_null(strstr(o.out, "<a>"));
    json_t *list = shell_json(
        "lodbench compare " SMALL
        "clod:pixel-error=3 clod --out inside --benchmark-json inside/bench.json >/dev/null && cat inside/bench.json");
    assert_int_equal(json_array_size(list), 2 + 3 * 5);
    assert_string_equal(json_text_at(json_array_get(list, 1), "name"),
                        "clod:pixel-error=3 over clod: frame time at equal quality");
    assert_string_equal(json_text_at(json_array_get(list, 12), "name"),
                        "clod:pixel-error=3 at equal quality: triangles");
    assert_true(json_number_at(json_array_get(list, 1), "value") > 0);
    json_decref(list);
}

TEST(a_failure_names_its_likely_cause) {
    store_baseline();
    forge_share(0, "triangles", "mean", 0.5);
    assert_null(strstr(shell("lodbench check b.json").err, "likely cause"));
    outcome o = shell("jq '.machine.renderer = \"Abacus\"' b.json >c.json; lodbench check c.json");
    assert_null(strstr(o.err, "likely cause")); /* A renderer moves no triangle. */
    o = shell("jq '.build.meshoptimizer = \"0.1\"' b.json >c.json; lodbench check c.json --markdown c.md");
    assert_int_equal(o.status, 1);
    assert_contains(o.err, "The likely cause is meshoptimizer, which was 0.1");
    assert_contains(shell("cat c.md").out, "The likely cause is meshoptimizer");
}

TEST(a_check_that_could_only_pass_is_refused) {
    write_small_scene("s.json", "", "");
    shell_ok("lodbench " SMALL "--methods remesh:async=on --quality off --out loose");
    shell_refused("--tolerance triangles=PERCENT", "lodbench check loose");
    shell_refused("no gate applies", "lodbench check loose --tolerance 5");
    assert_contains(shell_ok("lodbench check loose --tolerance triangles=100000").out,
                    "ok    remesh:async=on triangles");
}

TEST(there_is_no_verdict_on_a_model_without_its_materials) {
    static const char *const damages[][2] = {{"rm t.png", "cannot find the texture t.png"},
                                             {"echo junk >t.png", "the texture t.png is left out"},
                                             {"echo map_d mask.png >>a.mtl", "mask.png"},
                                             {"rm a.mtl", "cannot find a.mtl"},
                                             {"echo version https://git-lfs >a.mtl", "no .mtl file defines"}};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        write_textured_model("a", "t.png");
        write_png("t.png", 1, 1, "\xff\0\0\xff");
        shell_ok("%s; rm -rf white; lodbench --model a.obj --out white" BRIEF "&& lodbench report white -o white.html",
                 damages[i][0]);
        assert_contains(shell("jq -r '.notes[]' white/result.json").out, damages[i][1]);
        shell_ok("grep -qF '%s' white.html", damages[i][1]);
        assert_contains(shell_refused("--allow-missing", "lodbench compare --model a.obj" BRIEF).err, damages[i][1]);
        shell_refused("--allow-missing", "lodbench check white --update");
        assert_contains(shell_ok("lodbench check white --allow-missing --markdown w.md >/dev/null; cat w.md").out,
                        damages[i][1]);
    }
}

TEST(other_warnings_reach_the_notes_and_allow_a_verdict) {
    write_textured_model("b", "t.png");
    write_png("t.png", 1, 1, "\xff\0\0\xff");
    write_png("low.png", 2, 2, "\0\0\0\xff\1\1\1\xff\2\2\2\xff\3\3\3\xff");
    write_small_scene("w.json", "\"frames\"",
                      "\"ground\": {\"size\": [9, 9], \"height_map\": \"low.png\"}, \"frames\"");
    outcome o = shell_ok(
        "echo curv 1 2 >>b.obj; cp b.obj b_LOD2.obj; lodbench compare --scene w.json --model b.obj --json" BRIEF
        "| jq -r '.notes[]'");
    for (const char *const *part = KEYS("lines such as", "LOD2 are missing", "no fewer triangles", "8 bits"); *part;
         part++)
        assert_contains(o.out, *part);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_passes_against_its_own_result),
        cmocka_unit_test(check_fails_naming_each_figure_that_got_worse),
        cmocka_unit_test(time_is_gated_only_on_request),
        cmocka_unit_test(update_accepts_the_new_figures),
        cmocka_unit_test(check_says_what_differs),
        cmocka_unit_test(a_changed_asset_is_judged_named_and_shown),
        cmocka_unit_test(files_of_one_name_are_told_apart_and_a_moved_one_is_no_change),
        cmocka_unit_test(a_bad_baseline_gets_status_2),
        cmocka_unit_test(a_comparison_can_be_a_baseline),
        cmocka_unit_test(ci_files_carry_the_failure_and_keep_names_as_text),
        cmocka_unit_test(a_failure_names_its_likely_cause),
        cmocka_unit_test(a_check_that_could_only_pass_is_refused),
        cmocka_unit_test(there_is_no_verdict_on_a_model_without_its_materials),
        cmocka_unit_test(other_warnings_reach_the_notes_and_allow_a_verdict),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

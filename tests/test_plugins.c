/* Plug-ins: the example, one that morphs, and ones that are wrong in every way that lodbench must name. */
#include "support/sandbox.h"
#include "support/testing.h"

#define TINY "--scene s.json --size 96x54 --frames 8 --laps 1 --warmup 0 --quality-frames 2"
#define SLOPPY LODBENCH_PLUGINS "/libsloppy.so"
#define ODD LODBENCH_PLUGINS "/libodd.so"

static int set_up(void **state) {
    int status = sandbox_enter(state);
    write_small_scene("s.json", "", "");
    return status;
}

TEST(the_example_runs_beside_dlod_and_is_honest) {
    assert_int_equal(shell("cp '" SLOPPY "' 'my sloppy.so'").status, 0);
    json_t *run = shell_json("lodbench " TINY " --methods 'my sloppy.so:ratio=0.4:pixel-error=2,full' --out a --json");
    const json_t *own = method_of(run, 0), *plugin = json_array_get(json_at(run, "settings.plugins"), 0);
    assert_string_equal(json_text_at(own, "name"), "sloppy");
    assert_near(json_number_at(own, "options.ratio"), 0.4, 0);
    assert_between(json_number_at(own, "triangles.mean") / json_number_at(method_of(run, 1), "triangles.mean"), 0.01,
                   0.7);
    assert_between(json_number_at(own, "error_check.samples"), 2, 32);
    assert_near(json_number_at(own, "error_check.worst_ratio"), 1, 0.05);
    assert_null(json_at(method_of(run, 1), "error_check"));
    assert_string_equal(json_text_at(plugin, "path"), "my sloppy.so");
    assert_int_equal(strlen(json_text_at(plugin, "hash")), 16);
    json_decref(run);
    assert_int_equal(shell("lodbench check a --plugin my*.so --out b && lodbench " TINY
                           " --policy distance --methods './my sloppy.so' --out c")
                         .status,
                     0);
    assert_int_equal(shell("lodbench generate sphere --resolution 9 -o b.obj && lodbench simplify b.obj --method './my "
                           "sloppy.so' --eye 0,0,200 -o c.obj")
                         .status,
                     0);
}

/* Its targets are at half the size, so a morph of 0.4 moves the surface by a fifth of the radius. */
TEST(morph_data_is_drawn_and_a_false_claim_is_found) {
    json_t *run = shell_json("lodbench " TINY " --methods '" ODD ":morph=0.4:claim=0.3," ODD
                             ":morph=0.4:claim=0.05," ODD "' --out m --json");
    assert_true(json_is_true(json_at(method_of(run, 0), "error_check.honest")));
    assert_true(json_is_false(json_at(method_of(run, 1), "error_check.honest")));
    assert_between(json_number_at(method_of(run, 1), "error_check.worst_ratio"), 3.5, 6);
    assert_true(json_number_at(method_of(run, 0), "quality.flip_mean") > 0.005);
    assert_true(json_number_at(method_of(run, 2), "quality.flip_mean") < 0.0005);
    char *notes = json_dumps(json_at(run, "notes"), 0);
    assert_contains(notes, "claim=0.05 understates its error");
    assert_null(strstr(notes, "claim=0.3 understates"));
    free(notes);
    json_decref(run);
}

TEST(what_is_wrong_with_a_plug_in_is_named) {
    static const char *const cases[][3] = {
        {"", "./gone.so", "cannot read ./gone.so"},
        {"", "./s.json", "cannot load the plug-in"},
        {"", LODBENCH_PLUGINS "/libempty.so", "lacks the symbol lod_plugin_method"},
        {"ODD_TABLE=version", ODD, "is for version 99 of the method interface"},
        {"ODD_TABLE=select", ODD, "its table lacks select"},
        {"", ODD ":falt=range", "did you mean \"fault\""},
        {"", ODD ":fault=range", "its range is out of bounds"},
        {"", ODD ":fault=geometry", "there is no such geometry"},
        {"", ODD ":fault=instances", "its instances are out of bounds"},
        {"", ODD ":fault=object", "has an object, a morph or a fade that is out of bounds"},
        {"", ODD ":fault=material", "its material is out of bounds"},
        {"", ODD ":fault=index", "has an index past its last vertex"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome o = shell("%s lodbench " TINY " --methods '%s'", cases[i][0], cases[i][1]);
        assert_contains(o.err, cases[i][2]);
        assert_int_equal(o.status, 2);
    }
    write_small_scene("runs.json", "\"remesh\"", "\"./my.so\"");
    assert_contains(shell("lodbench --scene runs.json").err, "runs.json:2: a scene cannot name a plug-in");
    assert_int_equal(shell("lodbench generate cube --resolution 2 -o b.obj && lodbench simplify b.obj --method '" ODD
                           ":fault=range' --eye 0,0,9 -o c.obj")
                         .status,
                     2);
}

/* ODD_TABLE makes that plug-in fail as it loads, which shows whether it was loaded. */
TEST(a_baseline_runs_no_code_of_its_own_choice) {
    shell_ok("mkdir old new other; for d in old new other; do cp '" SLOPPY "' $d/lib.so; done; "
             "lodbench " TINY " --methods old/lib.so:ratio=0.4,dlod --out one && "
             "lodbench " TINY " --methods old/lib.so,new/lib.so --out two && cp '" ODD "' old/lib.so");
    const char *check = "ODD_TABLE=version lodbench check";
    assert_contains(shell_refused("--plugin", "%s one", check).err, "old/lib.so");
    shell_refused("--plugin", "%s one --update --plugin '" SLOPPY "'", check);
    shell_refused("--plugin", "jq '.methods[0].spec = \"dlod, old/lib.so\"' one/result.json >b.json; %s b.json", check);
    shell_refused("version 99", "%s one --plugin old/lib.so", check);
    json_t *moved = shell_json("%s one --plugin other/lib.so --json", check);
    assert_string_equal(json_text_at(method_of(json_at(moved, "result"), 0), "spec"), "other/lib.so:ratio=0.4");
    json_decref(moved);
    shell_refused("--plugin", "%s two --plugin new/lib.so", check);
    shell_ok("mkdir -p ci/old; cp new/lib.so ci/old; %s two --plugin new/lib.so --plugin ci/old/lib.so", check);
    shell_refused("would overwrite the input", "lodbench compare " TINY " new/lib.so dlod --junit new/lib.so");
}

TEST(a_plug_in_in_the_home_folder_is_stored_without_its_path) {
    shell_ok(
        "mkdir secretname; export HOME=$PWD/secretname; cp '" SLOPPY "' ~/lib.so; lodbench compare " TINY
        " ~/lib.so dlod --out shared --markdown shared/a.md --junit shared/a.xml --benchmark-json shared/a.json && "
        "lodbench report shared -o shared/a.html && ! grep -rl secretname shared && lodbench check shared --plugin "
        "~/lib.so");
}

TEST(a_sweeps_jobs_find_a_plug_in_from_any_folder) {
    outcome o =
        shell_ok("cp '" SLOPPY "' near.so; lodbench sweep " TINY " --scene \"$PWD/s.json\" --methods dlod,near.so "
                 "--pixel-error 1,2 --out 'two\nlines' --jobs >jobs; wc -l <jobs; mkdir away; cd away; "
                 "while read -r job; do sh -c \"$job\" >/dev/null; done <../jobs; ls ../two?lines | wc -l");
    assert_string_equal(o.out, "2\n2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_runs_beside_dlod_and_is_honest),
        cmocka_unit_test(morph_data_is_drawn_and_a_false_claim_is_found),
        cmocka_unit_test(what_is_wrong_with_a_plug_in_is_named),
        cmocka_unit_test(a_baseline_runs_no_code_of_its_own_choice),
        cmocka_unit_test(a_plug_in_in_the_home_folder_is_stored_without_its_path),
        cmocka_unit_test(a_sweeps_jobs_find_a_plug_in_from_any_folder),
    };
    return cmocka_run_group_tests(tests, set_up, sandbox_leave);
}

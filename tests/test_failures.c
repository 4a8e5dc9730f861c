/* Bad input, a bad machine and a run cut short: each gets its status, and nothing is lost. */
#include <signal.h>

#include "support/sandbox.h"
#include "support/testing.h"

#define RUN "lodbench --scene s.json --size 96x54 --warmup 2 --quality off "

/* Starts a run with no end, and waits until it has saved a lap. */
#define START_ENDLESS(folder)                                                                                          \
    RUN "--laps 100000 --out " folder " & run=$!; until [ -e " folder                                                  \
        "/result.json ] || ! kill -0 $run; do sleep 0.05; done; "

TEST(bad_arguments_get_one_line_and_status_2) {
    write_small_scene("s.json", "", "");
    write_small_scene("m.json", "\"remesh\"", "\"remsh\"");
    static const char *const cases[][2] = {
        {"--copeis 3", "unknown flag \"--copeis\"; did you mean \"--copies\"?"},
        {"shoot", "unknown command \"shoot\"; did you mean \"shot\"?"},
        {"--scene forrest", "unknown scene \"forrest\"; did you mean \"forest\"?"},
        {"--scene gone.json", "cannot read gone.json"},
        {"--scene m.json", "m.json:2: unknown method \"remsh\"; did you mean \"remesh\"?"},
        {"--methods dlod,colapse", "unknown method \"colapse\"; did you mean \"collapse\"?"},
        {"--methods dlod,", "a comma too many"},
        {"--methods dlod:level=3", "unknown option \"level\"; did you mean \"levels\"?"},
        {"--methods dlod:ratio=1.5", "ratio must be a number from 0 to 0.9, not \"1.5\""},
        {"--methods dlod:fade=of", "unknown fade value \"of\"; did you mean \"off\"?"},
        {"--methods dlod:fade=true", "unknown fade value \"true\"; choose from off, on"},
        {"--methods cluster:fade=on", "; choose from pixel-error, handicap,"},
        {"--methods dlod:fade", "fade needs a value"},
        {"--methods dlod:fade=on:fade=off", "fade is given twice"},
        {"--copies 0", "--copies must be a whole number from 1"},
        {"--copies 2.5", "not \"2.5\""},
        {"--copies 9000000", "315,000,000 objects"},
        {"--pixel-error nan", "--pixel-error must be a number"},
        {"--size 640", "--size must have the form WxH"},
        {"--policy distanse", "did you mean \"distance\"?"},
        {"--frames --quick", "--frames needs a value"},
        {"--quick=1", "--quick takes no value"},
        {"run forest", "unexpected argument \"forest\""},
        {"--scene forest --model s.json", "no place for --model"},
        {"--model gone.obj", "cannot read gone.obj"},
        {"--out s.json/x", "s.json/x"},
        {"shot --method dlod", "-o PATH is missing"},
        {"shot --method dlod --frame 1000 -o x.png", "--frame must be from 0 to 999"},
        {"shot --method dlod -o gone/x.png", "cannot write gone/x.png"},
        {"generate sphear --resolution 3 -o x.obj", "did you mean \"sphere\"?"},
        {"generate cone --resolution 2 -o x.obj", "--resolution must be a whole number from 3"},
        {"simplify x.obj --method dlod -o y.obj", "either --triangles N or --eye"},
        {"generate cube --resolution 2 -o x.ply", "writes only .obj"},
        {"compare dlod", "compare needs two methods"},
        {"compare --frames 1", "--frames must be a whole number from 2"},
        {"compare --junit gone/j.xml", "cannot write gone/j.xml"},
        {"check s.json", "s.json:1:"},
        {"inspect", "inspect needs a model file"},
        {"plot . -o charts", "there is no result.json"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome o = shell("lodbench %s --json", cases[i][0]);
        require(o.status == 2 && !o.out[0], "%s gave status %d", cases[i][0], o.status);
        assert_contains(o.err, cases[i][1]);
        assert_string_equal(o.err + strcspn(o.err, "\n"), "\n");
    }
    assert_string_equal(shell("find . -type f ! -name '.*' | sort | xargs").out, "./m.json ./s.json\n");
}

TEST(a_machine_that_cannot_draw_gets_status_3) {
    write_small_scene("s.json", "", "");
    outcome o = shell("__EGL_VENDOR_LIBRARY_FILENAMES=none " RUN "--out none");
    assert_int_equal(o.status, 3);
    assert_contains(o.err, "libgl1-mesa-dri");
    assert_false(path_exists("none"));
    o = shell("env -u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=offscreen " RUN "--window");
    assert_int_equal(o.status, 3);
    assert_contains(o.err, "needs a display");
    json_t *json = shell_json(RUN "--laps 1 --json");
    assert_int_equal(shell(RUN "--laps 1 --require-hardware").status,
                     json_is_true(json_at(json, "machine.software")) ? 3 : 0);
    json_decref(json);
}

TEST(a_result_is_never_overwritten) {
    write_small_scene("s.json", "", "");
    outcome o = shell(RUN "--laps 1 --out kept >/dev/null 2>&1; cp -r kept copy; " RUN "--laps 2 --out kept");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "already holds a result");
    assert_int_equal(shell("diff -r kept copy").status, 0);
    o = shell("for i in 1 2 3; do (" RUN "--laps 1 --out raced >/dev/null; echo $?) & done | sort | xargs");
    assert_string_equal(o.out, "0 2 2\n");
    o = shell("mkdir own; cd own; cp ../s.json .; for i in 1 2 3; do " RUN
              "--laps 1 >/dev/null & done; wait; ls results/*/result.json | wc -l");
    assert_string_equal(o.out, "3\n");
}

/* Returns the frames that the folder's result.json speaks of, which frames.csv must have too. */
static double check_partial(const char *folder) {
    json_t *json = shell_json("cat %s/result.json", folder);
    double frames = json_number_at(method_of(json, 0), "frames");
    assert_true(json_is_false(json_at(json, "complete")));
    assert_true(frames >= 24 && frames == json_number_at(method_of(json, 2), "frames"));
    assert_int_equal(shell("lodbench plot %s -o %s", folder, folder).status, 0);
    json_decref(json);
    return frames;
}

TEST(an_interrupted_run_saves_and_prints_what_it_measured) {
    write_small_scene("s.json", "", "");
    outcome o = shell(START_ENDLESS("int") "kill -INT $run; kill -INT $run; wait $run");
    assert_int_equal(o.status, 130);
    assert_contains(o.out, "stopped early");
    assert_int_equal(check_partial("int"), strtol(shell("grep -c ^dlod int/frames.csv").out, NULL, 10));
    assert_int_equal(shell(START_ENDLESS("term") "kill -TERM $run; wait $run").status, 143);
    check_partial("term");
    signal(SIGHUP, SIG_DFL); /* The tests may be under nohup. */
    assert_int_equal(shell(START_ENDLESS("hup") "kill -HUP $run; wait $run").status, 129);
    check_partial("hup");
    /* Stopped while warming up, it has nothing to keep, and the folder can be used again. */
    o = shell(RUN "--warmup 1000000 --out early 2>log & run=$!; until grep -q estimated log || ! kill -0 $run; do "
                  "sleep 0.05; done; "
                  "kill -INT $run; wait $run; echo $?; " RUN "--laps 1 --out early >/dev/null");
    assert_string_equal(o.out, "130\n");
    assert_int_equal(o.status, 0);
}

TEST(finished_laps_survive_a_kill) {
    write_small_scene("s.json", "", "");
    assert_int_equal(shell(START_ENDLESS("killed") "kill -KILL $run; wait $run").status, 137);
    assert_true(fmod(check_partial("killed"), 24) == 0);
}

/* A limit of 40 blocks on each file lets the first laps' samples through, and not the later ones'. */
TEST(a_full_disk_still_gets_the_table) {
    write_small_scene("s.json", "", "");
    outcome o = shell("ulimit -f 40; MESA_SHADER_CACHE_DISABLE=true " RUN "--laps 20 --out full");
    assert_int_equal(o.status, 3);
    assert_contains(o.out, "20 whole laps");
    assert_contains(o.err, "cannot write");
    assert_string_equal(shell("LC_ALL=C ls full | xargs").out, "frames.csv result.json\n");
    check_partial("full");
    assert_int_equal(shell("lodbench list >/dev/full").status, 3);
    o = shell("echo old >big.obj; ulimit -f 40; lodbench generate cube --resolution 40 -o big.obj");
    assert_int_equal(o.status, 3);
    assert_string_equal(shell("cat big.obj*").out, "old\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_get_one_line_and_status_2),
        cmocka_unit_test(a_machine_that_cannot_draw_gets_status_3),
        cmocka_unit_test(a_result_is_never_overwritten),
        cmocka_unit_test(an_interrupted_run_saves_and_prints_what_it_measured),
        cmocka_unit_test(finished_laps_survive_a_kill),
        cmocka_unit_test(a_full_disk_still_gets_the_table),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* The program's commands, as a user's script sees them. */
#include "support/sandbox.h"
#include "support/testing.h"

#define RUN "lodbench --scene s.json --size 96x54 --warmup 2 --quality off "

TEST(a_result_has_every_promised_key) {
    write_small_scene("s.json", "", "");
    json_t *printed = shell_json(RUN "--copies 2 --laps 3 --methods clod,dlod:levels=3,remesh,clod --out keys --json");
    json_t *saved = read_json("keys/result.json");
    assert_true(json_equal(printed, saved));
    static const char *const top[] = {
        "format",           "complete",        "build.version",   "build.commit",         "build.meshoptimizer",
        "machine.cpu",      "machine.cores",   "machine.os",      "machine.renderer",     "machine.gl_version",
        "machine.software", "settings.scene",  "settings.copies", "settings.frames",      "settings.laps",
        "settings.width",   "settings.height", "settings.policy", "settings.pixel_error", "settings.seed",
        "scene.objects",    "scene.triangles", "scene.hash"};
    for (size_t i = 0; i < COUNT_OF(top); i++)
        require(json_at(saved, top[i]), "no %s", top[i]);
    static const char *const positive[] = {
        "pixel_error",    "fps.avg",          "fps.min",           "fps.max",       "fps.low_1",    "fps.low_01",
        "steady_fps.avg", "steady_fps.low_1", "steady_fps.low_01", "ms.frame",      "ms.lod",       "ms.p50",
        "ms.p99",         "ms.p999",          "triangles.mean",    "triangles.max", "memory_bytes", "build_peak_bytes"};
    for (size_t m = 0; m < 4; m++) {
        for (size_t i = 0; i < COUNT_OF(positive); i++)
            require(json_number_at(method_of(saved, m), positive[i]) > 0, "no %s", positive[i]);
        assert_true(json_is_number(json_at(method_of(saved, m), "build_ms"))); /* remesh's may be under a tick. */
        assert_int_equal(json_number_at(method_of(saved, m), "frames"), 72);
        assert_int_equal(json_number_at(method_of(saved, m), "upload_bytes") > 0, m == 2);
    }
    assert_int_equal(json_number_at(saved, "scene.triangles"), 4 * (12 * 7 * 7 + 32));
    assert_string_equal(json_text_at(method_of(saved, 1), "name"), "dlod");
    assert_string_equal(json_text_at(method_of(saved, 1), "spec"), "dlod:levels=3");
    assert_string_equal(shell("head -1 keys/frames.csv").out,
                        "method,lap,frame,frame_ms,lod_ms,triangles,draws,upload_bytes,shadow_triangles,late\n");
    /* The summary again, from the samples, by awk. */
    json_t *sums = shell_json("awk -F, '$1 == \"clod#2\" {n++; t += $4; if ($4 > worst) worst = $4} "
                              "END {printf \"[%%d, %%.9f, %%.9f]\", n, 1000 * n / t, 1000 / worst}' keys/frames.csv");
    assert_int_equal(json_number_value(json_array_get(sums, 0)), 72);
    assert_near(json_number_value(json_array_get(sums, 1)), json_number_at(method_of(saved, 3), "fps.avg"), 1e-6);
    assert_near(json_number_value(json_array_get(sums, 2)), json_number_at(method_of(saved, 3), "fps.low_1"), 1e-6);
    json_decref(sums);
    json_decref(printed);
    json_decref(saved);
}

TEST(runs_and_laps_repeat_exactly) {
    write_small_scene("s.json", "", "");
    static const char *const flags[] = {"--laps 3", "--laps 1 --in-flight 2 --warmup 0", "--laps 1 --seed 2"};
    json_t *runs[3];
    for (size_t i = 0; i < 3; i++)
        runs[i] =
            shell_json(RUN "--copies 4 --methods dlod:fade=on,remesh,collapse %s --out same%zu --json", flags[i], i);
    for (size_t m = 0; m < 3; m++) {
        assert_true(json_is_true(json_at(method_of(runs[0], m), "repeatable")));
        assert_string_equal(json_text_at(method_of(runs[0], m), "work_hash"),
                            json_text_at(method_of(runs[1], m), "work_hash"));
        assert_string_not_equal(json_text_at(method_of(runs[0], m), "work_hash"),
                                json_text_at(method_of(runs[2], m), "work_hash"));
        assert_string_not_equal(json_text_at(method_of(runs[0], m), "work_hash"),
                                json_text_at(method_of(runs[0], (m + 1) % 3), "work_hash"));
        assert_null(json_at(method_of(runs[1], m), "steady_fps"));
    }
    /* Four laps in all, and only one distinct row for each method and frame. */
    assert_string_equal(
        shell("cat same0/frames.csv same1/frames.csv | cut -d, -f1,3,6- | sort -u | grep -vc ^method").out, "72\n");
    for (size_t i = 0; i < 3; i++)
        json_decref(runs[i]);
}

TEST(a_plain_run_prints_a_table_and_saves_charts) {
    write_small_scene("s.json", "", "");
    outcome o = shell("LC_ALL=C " RUN "--laps 1");
    assert_int_equal(o.status, 0);
    assert_contains(o.out, "0.1% low");
    assert_contains(o.out, "\n  collapse ");
    assert_contains(o.out, "The 1% low rests on 1 frame");
    assert_contains(o.err, "estimated time");
    assert_null(strchr(o.err, '\r'));
    assert_null(strstr(o.err, "warning"));
    assert_string_equal(
        shell("LC_ALL=C ls results/s-json-1-*/ | xargs").out,
        "fps.png fps.svg frames.csv frametime.png frametime.svg percentiles.png percentiles.svg result.json\n");
}

TEST(plot_draws_copies_and_keeps_names_as_text) {
    write_small_scene("it's `touch x` #1 @a_b.json", "", "");
    outcome o = shell("for n in 1 3; do lodbench --scene it*.json --size 32x32 --frames 3 --laps 1 --quality off "
                      "--copies $n --out runs/$n "
                      "--methods dlod,full >/dev/null; done; lodbench plot runs -o charts");
    assert_int_equal(o.status, 0);
    assert_contains(o.out, "charts/3-percentiles.png\n");
    char *svg = read_text("charts/copies.svg");
    assert_contains(svg, "it's `touch x` #1 @a_b.json");
    assert_contains(svg, "full");
    free(svg);
    assert_false(path_exists("x"));
    o = shell("sed -i '3d' runs/1/frames.csv; lodbench plot runs/1/result.json -o charts");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "lacks some of the 3 frames");
    assert_contains(shell("sed -i '2s/^dlod,0,0,/&1,/' runs/3/frames.csv; lodbench plot runs/3 -o charts").err,
                    "frames.csv:2: the row has 11 cells");
}

TEST(generate_inspect_and_simplify_agree) {
    json_t *made = shell_json("lodbench generate sphere --resolution 9 --roughness 0.2 --seed 3 -o rock.obj --json");
    json_t *seen = shell_json("lodbench inspect rock.obj --json");
    assert_int_equal(json_number_at(made, "triangles"), 768);
    assert_int_equal(json_number_at(seen, "vertices"), 386);
    assert_near(json_number_value(json_array_get(json_at(made, "bounds.max"), 1)),
                json_number_value(json_array_get(json_at(seen, "bounds.max"), 1)), 1e-6);
    json_t *counted = shell_json("lodbench simplify rock.obj --method clod --triangles 100 -o less.obj --json");
    assert_true(json_number_at(counted, "input_triangles") == 768 && json_number_at(counted, "triangles") == 100);
    assert_true(json_number_at(counted, "error") > 0 && json_at(counted, "build_ms") && json_at(counted, "measure_ms"));
    assert_string_equal(shell("grep -c ^f less.obj").out, "100\n");
    json_t *far =
        shell_json("lodbench simplify rock.obj --method clod --eye -30,0,0 --pixel-error 2 -o far.obj --json");
    assert_between(json_number_at(far, "error") / (2 * 2 * tan(M_PI / 6) * (30 - 1.1) / 720), 0.6, 1.01);
    json_decref(made);
    json_decref(seen);
    json_decref(counted);
    json_decref(far);
    assert_contains(shell("lodbench simplify rock.obj --method dlod --triangles 9 -o ./rock.obj").err,
                    "would overwrite the input");
}

TEST(a_model_takes_its_place_in_a_scene) {
    json_t *json =
        shell_json("lodbench generate cone --resolution 10 -o cone.obj >/dev/null && "
                   "lodbench --model cone.obj --copies 2 --frames 2 --laps 1 --size 32x32 --quality-frames 1 --json");
    assert_string_equal(json_text_at(json, "settings.scene"), "crowd");
    assert_int_equal(json_number_at(json, "scene.triangles"), 250 * 20);
    assert_int_equal(strlen(json_text_at(json, "settings.model_hash")), 16);
    json_decref(json);
}

TEST(every_command_has_help_and_json) {
    static const char *const commands[] = {"run",  "compare",  "check",   "sweep",    "diff", "shot",
                                           "plot", "generate", "inspect", "simplify", "list"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_contains(shell("lodbench %s --help", commands[i]).out, "--json");
        json_t *help = shell_json("lodbench %s --help --json", commands[i]);
        assert_string_equal(json_text_at(help, "command"), commands[i]);
        json_decref(help);
    }
    json_t *list = shell_json("lodbench list --json");
    assert_string_equal(json_text_at(method_of(list, 2), "name"), "dlod");
    json_decref(list);
    assert_contains(shell("lodbench list").out, "source=meshopt|collapse");
}

TEST(a_window_shows_the_same_frames) {
    write_small_scene("s.json", "", "");
    if (shell("command -v xvfb-run").status != 0)
        skip();
    /* libdbus, which SDL loads for a window, leaks. */
    outcome o = shell("export ASAN_OPTIONS=detect_leaks=0; "
                      "s='shot --scene s.json --size 96x54 --method clod --frame 5'; lodbench $s -o a.png && "
                      "xvfb-run -a -s '-screen 0 640x480x24 -noreset' lodbench $s --window -o b.png && cmp a.png b.png "
                      "&& xvfb-run -a -s '-screen 0 640x480x24 -noreset' " RUN "--laps 1 --window");
    require(o.status == 0, "%s%s", o.out, o.err);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_has_every_promised_key),
        cmocka_unit_test(runs_and_laps_repeat_exactly),
        cmocka_unit_test(a_plain_run_prints_a_table_and_saves_charts),
        cmocka_unit_test(plot_draws_copies_and_keeps_names_as_text),
        cmocka_unit_test(generate_inspect_and_simplify_agree),
        cmocka_unit_test(a_model_takes_its_place_in_a_scene),
        cmocka_unit_test(every_command_has_help_and_json),
        cmocka_unit_test(a_window_shows_the_same_frames),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* `stats` and `plot` on logs. */
#include "support/sandbox.h"
#include "support/testing.h"

#include "report/charts/chart_data.h"

TEST(stats_gives_each_meaning_of_the_lows) {
    /* 990 frames of 10 ms, 9 of 20 and 1 of 100: 10.18 s in all. */
    json_t *json = shell_json("(yes 10 | head -990; echo 100; yes 20 | head -9) >'caf\xc3\xa9 1.CSV'; "
                              "cat caf*.CSV | lodbench stats caf*.CSV /dev/stdin --json");
    assert_int_equal(json_array_size(json), 2);
    const json_t *s = json_array_get(json, 0);
    assert_string_equal(json_text_at(s, "source"), "caf\xc3\xa9 1.CSV");
    assert_int_equal(json_number_at(s, "frames"), 1000);
    assert_near(json_number_at(s, "fps.avg"), 1000 / 10.18, 1e-6);
    assert_near(json_number_at(s, "fps.low_1"), 1000 / 28.0, 1e-6);
    assert_near(json_number_at(s, "fps.percentile_low_1"), 100, 1e-6);
    assert_near(json_number_at(s, "fps.time_weighted_low_1"), 50, 1e-6);
    assert_near(json_number_at(s, "ms.p999"), 20, 1e-6);
    assert_true(json_agree(s, json_array_get(json, 1), "fps"));
    json_decref(json);
    assert_contains(shell("lodbench stats caf*.CSV").out,
                    "1,000       98.2       10.0      100.0       35.7       10.0\n");
}

TEST(a_result_gives_its_own_figures_after_a_spreadsheet) {
    write_small_scene("s.json", "", "");
    json_t *run =
        shell_json("lodbench --scene s.json --size 32x32 --frames 9 --laps 2 --quality off --methods full,dlod "
                   "--out run --json");
    json_t *json =
        shell_json("lodbench plot run -o clean >/dev/null && (echo 'My run'; tr ,. ';,' <run/frames.csv) | "
                   "iconv -t utf-16 >t && mv t run/frames.csv && lodbench plot run -o saved >/dev/null && "
                   "cmp clean/frametime.svg saved/frametime.svg && lodbench stats run run/result.json --json");
    assert_int_equal(json_array_size(json), 4);
    static const char *const keys[] = {"frames", "fps.avg", "fps.low_1", "ms.p50", "ms.lod"};
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(json_text_at(json_array_get(json, i), "method"),
                            json_text_at(method_of(run, i % 2), "label"));
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            assert_near(json_number_at(json_array_get(json, i), keys[k]),
                        json_number_at(method_of(run, i % 2), keys[k]), 1e-5);
    }
    json_decref(json);
    json_decref(run);
    outcome o = shell("head -c -20 run/frames.csv >t; mv t run/frames.csv; echo 5 >log; lodbench plot run log -o both");
    assert_int_equal(o.status, 0);
    assert_contains(o.err, "the last line is cut short");
    assert_true(path_exists("both/fps.png") && path_exists("both/logs_fps.png"));
}

TEST(plot_compares_logs_and_keeps_names_as_text) {
    write_text("p.csv", "Application,FrameTime\ndwm.exe,1\ndwm.exe,1\ndwm.exe,1\n\"`touch x`'\"\"@a_b\",5\n");
    outcome o =
        shell("lodbench plot p.csv -o one && mkdir a b && cp p.csv a && cp p.csv b && lodbench plot ?/p.csv -o two");
    assert_int_equal(o.status, 0);
    char *one = read_text("one/percentiles.svg"), *two = read_text("two/frametime.svg");
    assert_contains(one, "`touch x`'\"@a_b");
    assert_null(strstr(one, "dwm"));
    assert_true(strstr(two, "a/p.csv") && strstr(two, "b/p.csv") && !path_exists("x"));
    free(one);
    free(two);
    o = shell("lodbench plot p.csv --process doom -o three");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "\"dwm.exe\"");
}

TEST(thinning_keeps_every_spike) {
    enum {
        COUNT = 200000
    };
    double *ms = calloc(COUNT, sizeof *ms);
    FILE *file = fopen("thin", "w");
    require(ms && file, "cannot set up");
    for (size_t i = 0; i < COUNT; i++)
        ms[i] = i % 4999 == 77 ? 90 : i == 123456 ? 1 : 10 + (double)(i % 3);
    chart_data_series(file, ms, COUNT, 2200);
    fclose(file);
    free(ms);
    assert_string_equal(shell("grep -c ' 90$' thin; grep -c ' 1$' thin; grep . thin | tail -1").out,
                        "40\n1\n2200 11\n");
    assert_between(strtod(shell("wc -l <thin").out, NULL), 1000, 2010);
}

TEST(too_many_rows_are_refused) {
    outcome o = shell("yes 5 | head -50100000 >long; lodbench stats long; status=$?; rm long; exit $status");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "more than 50,000,000 rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(stats_gives_each_meaning_of_the_lows),
                                       cmocka_unit_test(a_result_gives_its_own_figures_after_a_spreadsheet),
                                       cmocka_unit_test(plot_compares_logs_and_keeps_names_as_text),
                                       cmocka_unit_test(thinning_keeps_every_spike),
                                       cmocka_unit_test(too_many_rows_are_refused)};
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

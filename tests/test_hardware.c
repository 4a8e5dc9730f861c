/* Devices, bottlenecks, warming up, and profiles. Nothing here depends on how long anything takes. */
#include "base/hash.h"
#include "predict/profile.h"
#include "render/gl/devices.h"
#include "run/measure/bottleneck.h"
#include "run/measure/warm_up.h"
#include "stats/least_squares.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define RUN "lodbench --scene s.json --methods dlod,full --quality off" BRIEF

/* The index, or minus the status. */
static int choose(const char *wanted) {
    static const device_list all = {{{"llvmpipe", true, true},
                                     {"broken", false, false},
                                     {"Intel Arc A380", false, true},
                                     {"NVIDIA RTX 4090", false, true},
                                     {"NVIDIA RTX 3060", false, true}},
                                    5};
    uint32_t index;
    problem p;
    return devices_choose(&all, wanted, &index, &p) ? (int)index : -(int)p.status;
}

TEST(hardware_is_the_default_and_gpu_takes_an_index_or_a_name) {
    unsetenv("LIBGL_ALWAYS_SOFTWARE");
    assert_int_equal(choose(NULL), 2);
    assert_int_equal(choose("0"), 0);
    assert_int_equal(choose("4090"), 3);
    assert_int_equal(choose("rtx 30"), 4);
    assert_int_equal(choose("nvidia"), -STATUS_BAD_INPUT);
    assert_int_equal(choose("5"), -STATUS_BAD_INPUT);
    assert_int_equal(choose("1"), -STATUS_MACHINE);
    write_small_scene("s.json", "", "");
    json_t *list = shell_json("lodbench list --json"), *result = shell_json(RUN "--gpu 0 --json");
    assert_string_equal(json_text_at(json_array_get(json_at(list, "devices"), 0), "name"),
                        json_text_at(result, "machine.renderer"));
    json_decref(list);
    json_decref(result);
    shell_refused("the devices are 0: ", RUN "--gpu nothing");
    assert_contains(shell_ok("__EGL_VENDOR_LIBRARY_FILENAMES=none lodbench list").out, "--gpu: none");
}

TEST(a_gpu_is_limited_by_the_cpu_only_if_that_outlasts_all_its_drawing) {
    assert_string_equal(frame_split_bound(&(frame_split){4, 3, 2, true}), "geometry");
    assert_string_equal(frame_split_bound(&(frame_split){4, 3, 2, false}), "cpu");
    assert_string_equal(frame_split_bound(&(frame_split){4, 2, 1, true, 3}), "geometry");
    assert_string_equal(frame_split_bound(&(frame_split){1, 2, 3, true}), "pixels");
    assert_near(frame_split_geometry_share(&(frame_split){10, 3, 2, true}), 0.3, 1e-9);
    assert_near(frame_split_geometry_share(&(frame_split){10, 3, 2, false}), 0.2, 1e-9);
}

TEST(a_driver_that_draws_nothing_is_limited_by_the_cpu_and_the_verdict_says_so) {
    write_small_scene("s.json", "", "");
    json_t *result =
        shell_json(NO_DRAWING "lodbench compare --scene s.json --quality off --json" BRIEF "--copies auto");
    assert_string_equal(json_text_at(method_of(result, 0), "bound"), "cpu");
    assert_near(json_number_at(method_of(result, 0), "geometry_share"), 0, 0);
    assert_contains(json_text_at(result, "comparison.sentence"), "the CPU limited this run");
    json_decref(result);
    shell_refused("for run and compare", "lodbench sweep --copies 1,auto");
}

/* A GPU whose frames shorten from 4 ms to 1 ms over its first `ramp` seconds. */
typedef struct simulated_gpu {
    double seconds, ramp;
} simulated_gpu;

static bool simulate_round(void *user, bool advances, problem *p) {
    (void)advances;
    (void)p;
    simulated_gpu *gpu = user;
    gpu->seconds += 0.001 + 0.003 * fmax(1 - gpu->seconds / gpu->ramp, 0);
    return true;
}

static int64_t simulated_clock(void *user) {
    return (int64_t)(1e9 * ((simulated_gpu *)user)->seconds);
}

TEST(warming_up_lasts_until_the_clocks_have_settled) {
    const double ramps[] = {0.1, 4, 15}, ends[] = {1.5, 4, 10};
    for (int i = 0; i < 3; i++) {
        simulated_gpu gpu = {0, ramps[i]};
        warm_up_outcome outcome;
        assert_true(
            warm_up_run(&(warm_up_def){warm_up_first(false), simulate_round, simulated_clock, &gpu}, &outcome, NULL));
        assert_between(gpu.seconds, ends[i], ends[i] + 0.8);
        assert_int_equal(outcome.settled, i < 2);
    }
}

TEST(a_fit_finds_the_costs_in_spite_of_outliers_and_none_is_negative) {
    const double costs[4] = {3, 0, 2000, 0.01}, scales[4] = {1e3, 1e2, 1, 1e6};
    double terms[80][4], values[80] = {0}, found[4];
    uint64_t random = 7;
    for (int row = 0; row < 80; row++) {
        for (int k = 0; k < 4; k++)
            values[row] += costs[k] * (terms[row][k] = scales[k] * pow(10, random_signed(&random)));
        values[row] *= row % 20 ? 1 + 0.01 * random_signed(&random) : 3;
    }
    least_squares_fit(&(least_squares){(const double *)terms, values, 80, 4}, found);
    for (int k = 0; k < 4; k++)
        assert_between(found[k], 0.97 * costs[k], 1.03 * costs[k] + 20 / scales[k]);
}

TEST(a_profile_is_made_predicts_by_its_costs_and_is_refused_if_damaged) {
    write_small_scene("s.json", "", "");
    json_t *made = shell_json("lodbench profile -o made.json --seconds 0.1 --json");
    assert_true(json_number_at(json_array_get(json_at(made, "tests"), 0), "predicted_ms") > 0);
    json_decref(made);
    /* A GPU on which a triangle takes a second, and one on which a frame takes ten to submit. */
    shell_ok("jq '.machine.software = false | (.draw_ns, .submit_ns) |= map_values(0) | .draw_ns.triangles = 1e9' "
             "made.json >a.json && "
             "jq '.draw_ns.triangles = 1 | .submit_ns.frame = 1e10' a.json >b.json");
    json_t *result = shell_json(RUN "--profile a.json --profile b.json --json --out predicted");
    const json_t *full = method_of(result, 1), *second = json_array_get(json_at(full, "predictions"), 1);
    const double triangles = json_number_at(full, "triangles.mean");
    assert_near(json_number_at(full, "predicted.ms"), 1000 * triangles, 0.01);
    assert_near(json_number_at(full, "predicted.ratio"),
                triangles / json_number_at(method_of(result, 0), "triangles.mean"), 1e-6);
    assert_near(json_number_at(second, "ms"), 1e4 + json_number_at(full, "ms.lod"), 1e-6);
    assert_string_equal(json_text_at(second, "bound"), "cpu");
    json_decref(result);
    shell_ok("lodbench report predicted -o page.html && grep -q 'Predicted for .*not measured' page.html");
    const char *const damages[][2] = {
        {"head -c 900 a.json", "bad.json"},           {"cat predicted/result.json", "not a profile"},
        {"jq '.format = 2' a.json", "newer"},         {"jq 'del(.draw_ns.quads)' a.json", "quads"},
        {"jq '.draw_ns.quads = -1' a.json", "quads"}, {"jq '.draw_ns.triangles = 0' a.json", "damaged"}};
    for (size_t i = 0; i < COUNT_OF(damages); i++)
        shell_refused(damages[i][1], "%s >bad.json && " RUN "--profile bad.json", damages[i][0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hardware_is_the_default_and_gpu_takes_an_index_or_a_name),
        cmocka_unit_test(a_gpu_is_limited_by_the_cpu_only_if_that_outlasts_all_its_drawing),
        cmocka_unit_test(a_driver_that_draws_nothing_is_limited_by_the_cpu_and_the_verdict_says_so),
        cmocka_unit_test(warming_up_lasts_until_the_clocks_have_settled),
        cmocka_unit_test(a_fit_finds_the_costs_in_spite_of_outliers_and_none_is_negative),
        cmocka_unit_test(a_profile_is_made_predicts_by_its_costs_and_is_refused_if_damaged),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

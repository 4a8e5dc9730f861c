/* The quality pass, and the search for equal quality. */
#include "support/sandbox.h"
#include "support/testing.h"

#define SMALL "--scene s.json --copies 3 --size 192x108 --warmup 0 --laps 1 --quality-frames 6 "

static double figure(const json_t *result_json, size_t method, const char *path) {
    return json_number_at(method_of(result_json, method), path);
}

TEST(flip_rises_with_pixel_error_and_is_zero_for_full) {
    write_small_scene("s.json", "\"resolution\": 8", "\"resolution\": 16");
    json_t *json =
        shell_json("lodbench sweep " SMALL "--methods full,dlod,remesh,collapse --pixel-error 0,0.5,1,2,4 --json");
    double last[4] = {0, -1, -1, -1};
    for (size_t run = 0; run < 5; run++) {
        const json_t *result_json = json_at(json_array_get(json_at(json, "runs"), run), "result");
        assert_non_null(json_at(method_of(result_json, 0), "quality.pop_max"));
        assert_true(figure(result_json, 0, "quality.flip_max") == 0 && figure(result_json, 0, "quality.pop_max") == 0);
        for (size_t m = 1; m < 4; m++) {
            assert_true(figure(result_json, m, "quality.flip_mean") > last[m]);
            assert_int_equal(figure(result_json, m, "quality.pop") > 0, run > 0);
            last[m] = figure(result_json, m, "quality.flip_mean");
        }
    }
    json_decref(json);
}

TEST(the_worst_frame_is_saved_as_shot_draws_it) {
    write_small_scene("s.json", "", "");
    json_t *json = shell_json("lodbench " SMALL "--methods dlod:fade=on --pixel-error 3 --out worst --json");
    assert_string_equal(json_text_at(method_of(json, 0), "quality.images.flip"), "worst-1-dlod-flip.png");
    json_t *diff = shell_json(
        "s='shot --samples 4 " SMALL "--pixel-error 3 --frame %.0f'; lodbench $s --method full -o a.png >/dev/null && "
        "lodbench $s --method dlod:fade=on -o b.png >/dev/null && cmp a.png worst/worst-1-dlod-reference.png && "
        "cmp b.png worst/worst-1-dlod.png && lodbench diff a.png b.png -o c.png --json && cmp c.png worst/*-flip.png",
        figure(json, 0, "quality.worst_frame"));
    assert_true(json_number_at(diff, "flip_mean") == figure(json, 0, "quality.flip_max"));
    json_decref(json);
    json_decref(diff);
}

TEST(popping_is_at_the_scenes_own_step_and_only_from_lod) {
    write_small_scene("s.json", "", "");
    json_t *few = shell_json("lodbench " SMALL "--methods dlod,fixed --frames 3 --json");
    json_t *many = shell_json("lodbench " SMALL "--methods dlod,fixed --frames 50 --json");
    assert_true(figure(few, 0, "quality.pop") > 0 && figure(few, 0, "quality.pop") == figure(many, 0, "quality.pop"));
    assert_true(figure(few, 1, "quality.flip_mean") > 0 && figure(few, 1, "quality.pop_max") == 0);
    json_decref(few);
    json_decref(many);
}

TEST(on_the_forest_morphing_and_fading_pop_less_than_switching) {
    json_t *json = shell_json("lodbench --scene forest --copies 18 --size 640x360 --frames 1 --laps 1 --warmup 0 "
                              "--quality-frames 8 --pixel-error 4 --methods dlod,dlod:fade=on,collapse --json");
    assert_true(figure(json, 1, "quality.pop") < figure(json, 0, "quality.pop"));
    assert_true(figure(json, 2, "quality.pop") <= 0.5 * figure(json, 0, "quality.pop"));
    json_decref(json);
}

TEST(compare_times_a_third_method_at_equal_quality) {
    write_small_scene("s.json", "\"resolution\": 8", "\"resolution\": 16");
    json_t *json = shell_json("lodbench compare " SMALL "clod:pixel-error=9:ratio=0.8 dlod --json");
    assert_true(json_is_true(json_at(json, "comparison_matched.matched")));
    assert_near(figure(json, 2, "quality.flip_mean") / figure(json, 1, "quality.flip_mean"), 1, 0.03);
    assert_true(figure(json, 0, "pixel_error") == 9 && figure(json, 2, "pixel_error") < 2);
    assert_contains(json_text_at(method_of(json, 2), "spec"), "clod:ratio=0.8:pixel-error=");
    assert_near(json_number_at(json, "comparison.ratio"), figure(json, 0, "ms.frame") / figure(json, 1, "ms.frame"),
                1e-9);
    assert_near(json_number_at(json, "comparison_matched.ratio"),
                figure(json, 2, "ms.frame") / figure(json, 1, "ms.frame"), 1e-9);
    assert_contains(json_text_at(json, "comparison_matched.sentence"), "× the frame time of dlod (");
    assert_contains(json_text_at(json, "comparison_matched.sentence"), "× the image error and ");
    json_decref(json);
}

TEST(compare_says_when_it_does_not_match) {
    write_small_scene("s.json", "", "");
    outcome o = shell("lodbench compare " SMALL "fixed dlod:pixel-error=0.5 --max-slowdown 1000000");
    assert_int_equal(o.status, 1);
    assert_contains(o.out, "Equal image quality was not reached");
    assert_contains(o.err, "the candidate looks worse");
    o = shell("lodbench compare " SMALL "dlod full");
    assert_contains(o.out, "Equal image quality is out of reach");
    assert_null(strstr(o.out, "pixel-error=0"));
    static const char *const flags[] = {"--quality off", "--policy distance"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        json_t *json = shell_json("lodbench compare " SMALL "%s --json", flags[i]);
        assert_string_equal(json_text_at(json, "comparison.candidate"), "clod");
        assert_null(json_at(json, "comparison_matched"));
        assert_int_equal(json_array_size(json_at(json, "methods")), 2);
        assert_int_equal(json_at(method_of(json, 0), "quality") != NULL, i);
        json_decref(json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flip_rises_with_pixel_error_and_is_zero_for_full),
        cmocka_unit_test(the_worst_frame_is_saved_as_shot_draws_it),
        cmocka_unit_test(popping_is_at_the_scenes_own_step_and_only_from_lod),
        cmocka_unit_test(on_the_forest_morphing_and_fading_pop_less_than_switching),
        cmocka_unit_test(compare_times_a_third_method_at_equal_quality),
        cmocka_unit_test(compare_says_when_it_does_not_match),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

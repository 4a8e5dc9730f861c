/* Anti-aliased judging, the sequential rule, the match's margin and the headline. */
#include "base/hash.h"
#include "results/headline.h"
#include "run/measure/image_quality.h"
#include "support/bench.h"
#include "support/gltf_writer.h"
#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"

TEST(samples_are_averaged_in_linear_light) {
    gltf_writer w = gltf_begin();
    gltf_add(&w, "materials", "{'extensions':{'KHR_materials_unlit':{}}}");
    gltf_add(&w, "nodes", "{'mesh':%d,'translation':[-1.0625,0,0]}", gltf_add_mesh(&w, "", make_wall(2), 0));
    gltf_finish(&w, "a.gltf");
    write_quoted("a.json", "{'format':1,'level':'a.gltf','environment':{'sky_color':'#000000','haze_color':'#000000'},"
                           "'camera':{'fov':90,'route':[{'eye':[0,0,1],'target':[0,0,0]}]}}");
    /* The wall's edge halves the eighth of 16 columns. */
    for (const char *const *flags = KEYS("", "--samples 2", "--samples 16"); *flags; flags++) {
        image picture = take_shot("--scene a.json --method full --size 16x16 %s", *flags);
        int edge = color_at(&picture, 7.5 / 16, 0.5)[0];
        assert_true(**flags ? edge == 188 : edge == 0 || edge == 255);
        assert_true(color_at(&picture, 6.5 / 16, 0.5)[0] == 255 && color_at(&picture, 8.5 / 16, 0.5)[0] == 0);
        image_destroy(&picture);
    }
    shell_refused("--samples", "lodbench run --samples 0");
}

TEST(the_order_of_blended_triangles_is_no_image_error) {
    gltf_writer w = gltf_begin();
    gltf_add(&w, "materials",
             "{'alphaMode':'BLEND','doubleSided':true,'pbrMetallicRoughness':{'metallicFactor':0,'baseColorFactor':[1,"
             "0.2,0,0.6]}}");
    gltf_add(&w, "nodes", "{'mesh':%d}", gltf_add_mesh(&w, "", make_ball(24, 0.1f), 0));
    gltf_finish(&w, "a.gltf");
    json_t *result =
        shell_json("lodbench run --scene a.gltf --methods cluster:pixel-error=0,cluster:pixel-error=4 --json" BRIEF);
    assert_between(json_number_at(method_of(result, 0), "quality.flip_mean"), 0, 1e-5);
    assert_between(json_number_at(method_of(result, 1), "quality.flip_mean"), 1e-3, 1);
    json_decref(result);
}

TEST(reference_pictures_are_drawn_once) {
    write_small_scene("small.json", "", "");
    bench *b = open_bench(PICTURE_SIZE "--scene small.json --methods dlod --frames 36");
    session *s = &b->session;
    problem p;
    quality_pass pass = {.reference = session_reference(s, &p),
                         .references = &s->references,
                         .interrupt = &(interrupt){0},
                         .samples = 4};
    double flips[12];
    for (pass.frame_count = 4; pass.frame_count <= 12; pass.frame_count *= 3) {
        for (int again = 0; again < 2; again++)
            require(image_quality_flips(&pass, s->stages, flips, &p), "%s", p.message);
        assert_int_equal(s->references.drawn, pass.frame_count);
    }
    close_bench(b);
}

static double gaussian(uint64_t *random) {
    return (double)random_signed(random) + random_signed(random) + random_signed(random);
}

/* Frames vary by 15%, which needs about ten laps to say `same`. */
static verdict run_until_settled(uint64_t random, double truth) {
    enum {
        FRAMES = 100,
        MOST_LAPS = 48
    };
    static double times[2][MOST_LAPS * FRAMES];
    for (size_t laps = 1; laps <= MOST_LAPS; laps++) {
        for (size_t i = 2 * (laps - 1) * FRAMES; i < 2 * laps * FRAMES; i++)
            times[i % 2][i / 2] = (i % 2 ? 1 : truth) * (1 + 0.15 * gaussian(&random));
        paired_ratio r;
        if (!paired_is_look(laps))
            continue;
        assert_true(paired_compare(&(paired_times){times[0], times[1], laps * FRAMES, FRAMES, false}, &r));
        if (paired_verdict(paired_repeated(r)) != VERDICT_UNCLEAR)
            return paired_verdict(paired_repeated(r));
    }
    return VERDICT_UNCLEAR;
}

TEST(stopping_when_settled_keeps_false_alarms_under_one_in_twenty) {
    int same = 0, alarms = 0, caught = 0;
    for (uint64_t trial = 0; trial < 100; trial++) {
        verdict v = run_until_settled(hash_word(1, trial), 1);
        same += v == VERDICT_SAME;
        alarms += v == VERDICT_FASTER || v == VERDICT_SLOWER;
        caught += run_until_settled(hash_word(2, trial), 1.05) == VERDICT_SLOWER;
    }
    assert_in_range(alarms, 0, 5);
    assert_in_range(same, 90, 100);
    assert_in_range(caught, 98, 100);
}

TEST(the_match_s_margin_covers_the_whole_lap) {
    int covered = 0;
    double a[8], b[8], widths = 0;
    for (uint64_t trial = 0, random = 1; trial < 400; trial++) {
        double sums[2] = {0};
        for (int i = 0; i < 8; i++) {
            sums[1] += b[i] = exp(0.5 * gaussian(&random));
            sums[0] += a[i] = b[i] * (1 + 0.1 * gaussian(&random));
        }
        for (int i = 0; i < 8; i++) /* The search makes the two means equal on these frames. */
            a[i] *= sums[1] / sums[0];
        covered += fabs(log(sums[0] / sums[1])) <= paired_sample_margin(a, b, 8, 1000);
        widths += paired_sample_margin(a, b, 8, 1000) / 400;
        assert_near(paired_sample_margin(a, b, 8, 8), 0, 1e-12);
    }
    assert_in_range(covered, 360, 396);
    assert_between(widths, 0.05, 0.12);
}

TEST(a_winner_is_no_worse_in_time_or_in_looks) {
    static const struct {
        double ratio, flip;
        const char *headline;
    } cases[] = {{0.84, 1.27, "No winner, but a trade: b takes 0.84× the frame time of a, with 1.27× the image error."},
                 {0.84, 1.01, "b wins"},
                 {1.2, 1.3, "a wins"},
                 {1, 0.5, "b wins"},
                 {1.005, 1, "cannot tell"},
                 {0.5, NAN, "not measured"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double r = cases[i].ratio;
        method_summary methods[2] = {{.label = "a", .ms.frame = 1, .quality.flip_mean = isnan(cases[i].flip) ? NAN : 1},
                                     {.label = "b",
                                      .ms.frame = r,
                                      .quality.flip_mean = cases[i].flip,
                                      .time_ratio = {"a", {r, r - 0.01, r + 0.01, false}}}};
        char text[512];
        headline_of_run(&(summary){.methods = {methods, 2, 2}}, text, sizeof text);
        assert_contains(text, cases[i].headline);
    }
}

TEST(an_uncertain_match_does_not_hide_a_plain_gain) {
    for (int worse = 0; worse < 2; worse++) {
        method_summary methods[3] = {0};
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            methods[i].quality.flip_mean = worse && i == RESULT_CANDIDATE ? 0.02 : 0.01;
        const summary s = {.methods = {methods, 3, 3},
                           .comparison = {.candidate = "a", .ratio = {0.75, 0.66, 0.84, false}},
                           .comparison_matched = {.candidate = "a", .ratio = {0.75, 0.3, 1.8, false}}};
        assert_ptr_equal(headline_choose(&s).method, &methods[worse ? RESULT_BASELINE : RESULT_CANDIDATE]);
    }
}

#define TINY " --scene small.json --copies 3 --size 96x54 --frames 24 --warmup 0 --pixel-error 2 --quality-frames 3 "

TEST(a_verdict_names_its_cause_and_ends_with_what_to_ship_and_run) {
    write_small_scene("small.json", "", "");
    outcome o = shell_ok("lodbench compare" TINY "--budget 2 --out first");
    assert_contains(o.out, "Both use the same simplifier");
    assert_contains(o.err, "until the verdict is settled");
    assert_contains(shell_ok("lodbench compare clod dlod:source=meshopt" TINY "--laps 1").out, "simplifier");
    assert_contains(shell_ok("lodbench compare clod dlod:impostor=on" TINY "--laps 1 --quality off").out,
                    "also differ in impostor");
    json_t *result = read_json("first/result.json");
    const json_t *matched = json_at(result, "comparison_matched");
    assert_non_null(json_at(matched, "ship"));
    assert_between(json_number_value(json_array_get(json_at(matched, "ci95"), 1)) / json_number_at(matched, "ratio"),
                   exp(json_number_at(matched, "match_margin")), INFINITY);
    json_decref(result);
    /* Three times the time is settled at once, and the command on the last line works. */
    shell_ok("lodbench compare dlod:handicap=200 dlod" TINY
             "--out 'it is' | tail -n 1 >last && grep -q '^Ship dlod: ' last && "
             "eval \"$(sed 's/.*: lodbench/lodbench/' last)\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_averaged_in_linear_light),
        cmocka_unit_test(the_order_of_blended_triangles_is_no_image_error),
        cmocka_unit_test(reference_pictures_are_drawn_once),
        cmocka_unit_test(stopping_when_settled_keeps_false_alarms_under_one_in_twenty),
        cmocka_unit_test(the_match_s_margin_covers_the_whole_lap),
        cmocka_unit_test(a_winner_is_no_worse_in_time_or_in_looks),
        cmocka_unit_test(an_uncertain_match_does_not_hide_a_plain_gain),
        cmocka_unit_test(a_verdict_names_its_cause_and_ends_with_what_to_ship_and_run),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

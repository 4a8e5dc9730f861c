/* The interval, the verdicts and the hitches, on simulated times. */
#include "base/hash.h"
#include "results/findings.h"
#include "results/regression.h"
#include "support/testing.h"

enum {
    FRAMES = 200,
    MAX_LAPS = 5,
    TRIALS = 300
};

static double gaussian(uint64_t *random) {
    return (double)random_signed(random) + random_signed(random) + random_signed(random);
}

/* A route whose cost varies fourfold, on a machine whose speed wanders and which now and then stalls. Each method also
 * has noise of its own that lasts for a few frames. Returns the true ratio; with `uneven` it changes along the route.
 */
static double simulate(uint64_t seed, size_t laps, bool uneven, double *candidate, double *baseline) {
    double drift = 0, own[2] = {0}, sums[2] = {0};
    for (size_t i = 0; i < laps * FRAMES; i++) {
        double along = 2 * M_PI * (double)(i % FRAMES) / FRAMES, cost = 10 + 6 * sin(along);
        const double costs[2] = {cost * (0.9 + (uneven ? 0.3 * cos(2 * along) : 0)), cost};
        drift = 0.99 * drift + 0.03 * gaussian(&seed);
        for (int side = 0; side < 2; side++) {
            own[side] = 0.5 * own[side] + 0.06 * gaussian(&seed);
            double stall = random_signed(&seed) > 0.97f ? 0.8 : 0;
            (side ? baseline : candidate)[i] = costs[side] * exp(drift + own[side] + stall);
            sums[side] += costs[side];
        }
    }
    return sums[0] / sums[1];
}

/* Sets *width to the interval's mean half-width. */
static double coverage(size_t laps, bool uneven, double *width) {
    double covered = 0, candidate[MAX_LAPS * FRAMES], baseline[MAX_LAPS * FRAMES];
    *width = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double truth = simulate(hash_word(laps, trial), laps, uneven, candidate, baseline);
        paired_ratio r;
        assert_true(paired_compare(&(paired_times){candidate, baseline, laps * FRAMES, FRAMES, false}, &r));
        covered += r.low <= truth && truth <= r.high;
        *width += (r.high - r.low) / 2 / TRIALS;
    }
    return covered / TRIALS;
}

/* Over 300 trials, a true 95% gives 91.5% to 98.5% in all but one case in two hundred. */
TEST(the_interval_covers_the_truth_95_times_in_100) {
    double width;
    for (size_t laps = 1; laps <= MAX_LAPS; laps += 1 + laps / 3)
        assert_between(coverage(laps, false, &width), 0.915, 0.985);
}

TEST(the_routes_variety_does_not_widen_it) {
    double even, uneven;
    coverage(3, false, &even);
    assert_between(coverage(3, true, &uneven), 0.915, 0.985);
    assert_between(uneven / even, 0.8, 1.8);
    double candidate[3 * FRAMES], baseline[3 * FRAMES];
    for (size_t i = 0; i < COUNT_OF(candidate); i++) {
        candidate[i] = (double)(1 + i % FRAMES);
        baseline[i] = 100.5;
    }
    paired_ratio r;
    assert_true(paired_compare(&(paired_times){candidate, baseline, COUNT_OF(candidate), FRAMES, false}, &r));
    assert_near(r.low, 1, 1e-9);
    assert_near(r.high, 1, 1e-9);
}

TEST(noise_that_lasts_a_lap_widens_it) {
    double covered = 0, candidate[3 * FRAMES], baseline[3 * FRAMES];
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint64_t random = trial;
        double truth = simulate(hash_word(9, trial), 3, false, candidate, baseline), offset = 0;
        for (size_t i = 0; i < COUNT_OF(candidate); i++) {
            offset = i % FRAMES ? offset : 0.1 * gaussian(&random);
            candidate[i] *= exp(offset);
        }
        paired_ratio r;
        assert_true(paired_compare(&(paired_times){candidate, baseline, COUNT_OF(candidate), FRAMES, false}, &r));
        covered += r.low <= truth && truth <= r.high;
    }
    assert_between(covered / TRIALS, 0.8, 0.985); /* Blocks alone would cover about half. */
}

TEST(student_t_matches_the_tables) {
    const double table[][2] = {{1, 12.706}, {2, 4.303}, {3, 3.182}, {5, 2.571}, {10, 2.228}, {30, 2.042}, {120, 1.980}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        assert_near(student_t_975(table[i][0]) / table[i][1], 1, 0.002);
}

TEST(verdicts_follow_the_rules) {
    assert_int_equal(paired_verdict((paired_ratio){1.015, 1.011, 1.019}), VERDICT_SAME); /* Tested first. */
    assert_int_equal(paired_verdict((paired_ratio){1.015, 1.005, 1.025}), VERDICT_SLOWER);
    assert_int_equal(paired_verdict((paired_ratio){0.98, 0.97, 0.99}), VERDICT_FASTER);
    assert_int_equal(paired_verdict((paired_ratio){1.009, 1.001, 1.021}), VERDICT_UNCLEAR);
    assert_int_equal(paired_verdict((paired_ratio){1.05, 0.99, 1.11}), VERDICT_UNCLEAR);
}

static bool passes(double low, double high, double limit, bool fail_on_unclear) {
    const summary s = {.comparison = {"a", "b", .ratio = {(low + high) / 2, low, high}, .verdict = "", .sentence = ""}};
    return regression_slowdown_gate(&s, limit, fail_on_unclear).passed;
}

TEST(the_gate_fails_only_on_what_is_sure_unless_asked) {
    assert_true(passes(1.01, 1.04, 5, true));
    assert_true(passes(1.04, 1.20, 5, false));
    assert_false(passes(1.04, 1.20, 5, true));
    assert_false(passes(1.06, 1.07, 5, false));
    assert_true(passes(1.50, 1.60, -1, true));
    assert_false(passes(0.90, 1.10, -1, true));
}

TEST(a_hitch_must_come_back_in_every_lap) {
    sample samples[3][40];
    for (int i = 0; i < 120; i++) /* A step up at frame 30 is the route, not a hitch. */
        samples[i / 40][i % 40] = (sample){.frame_ns = i % 40 < 30 ? 10000000 : 30000000};
    for (int lap = 0; lap < 3; lap++)
        samples[lap][12] = (sample){.frame_ns = 25000000, .upload_bytes = 4096};
    samples[0][20].frame_ns = samples[2][20].frame_ns = 90000000;
    const measurements all = {.lap_frames = 40, .frame_count = 120};
    hitch_list hitches = {0};
    summary owner = {0};
    assert_true(findings_hitches(&all, &(method_measurements){.samples = (sample *)samples}, &hitches, &owner.memory));
    assert_int_equal(hitches.count, 1);
    assert_true(hitches.items->frame == 12 && hitches.items->upload_bytes == 4096);
    assert_true(hitches.items->ms == 25 && hitches.items->typical_ms == 10);
    summary_destroy(&owner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_covers_the_truth_95_times_in_100),
        cmocka_unit_test(the_routes_variety_does_not_widen_it),
        cmocka_unit_test(noise_that_lasts_a_lap_widens_it),
        cmocka_unit_test(student_t_matches_the_tables),
        cmocka_unit_test(verdicts_follow_the_rules),
        cmocka_unit_test(the_gate_fails_only_on_what_is_sure_unless_asked),
        cmocka_unit_test(a_hitch_must_come_back_in_every_lap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

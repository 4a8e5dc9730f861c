/* Expected values are worked out from the definitions in docs/method.md. */
#include "run/measure/laps.h"
#include "run/measure/turn_order.h"
#include "stats/frame_stats.h"
#include "support/testing.h"

/* The times 1 to 2,000 ms, shuffled. They add up to 2,001,000. */
TEST(a_ramp_has_known_figures) {
    double ms[2000];
    for (int i = 0; i < 2000; i++)
        ms[i] = i * 777 % 2000 + 1;
    frame_stats s = stats_summarize(ms, 2000);
    assert_near(s.avg_fps, 1000 / 1000.5, 1e-12);
    assert_true(s.min_fps == 0.5 && s.max_fps == 1000);
    assert_true(s.p50_ms == 1000 && s.p99_ms == 1980 && s.p999_ms == 1998);
    assert_near(s.low_1.mean, 1000 / 1990.5, 1e-12); /* 1981 to 2000. */
    assert_near(s.low_01.mean, 1000 / 1999.5, 1e-12);
    assert_near(s.low_1.percentile, 1000 / 1980.0, 1e-12);
    assert_near(s.low_1.time_weighted, 1000 / 1990.0, 1e-12);  /* Ten frames make 19,955 of the 20,010 needed. */
    assert_near(s.low_01.time_weighted, 1000 / 1999.0, 1e-12); /* One makes 2,000 of 2,001. */
}

TEST(a_low_takes_the_ceiling_of_its_share) {
    const size_t cases[][3] = {{1, 1, 1}, {100, 1, 1}, {101, 2, 1}, {700, 7, 1}, {1000, 10, 1}, {1001, 11, 2}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        double ms[1001];
        for (size_t i = 0; i < cases[c][0]; i++)
            ms[i] = i ? 10 : 50;
        frame_stats s = stats_summarize(ms, cases[c][0]);
        assert_int_equal(s.low_1.frames, cases[c][1]);
        assert_int_equal(s.low_01.frames, cases[c][2]);
        assert_near(s.low_1.mean, 1000 / (10 + 40.0 / (double)cases[c][1]), 1e-9);
    }
    assert_true(stats_summarize(NULL, 0).avg_fps == 0);
}

TEST(medians_drop_the_machines_hiccups_and_keep_the_methods) {
    const double laps[4][3] = {{90, 30, 10}, {10, 31, 11}, {12, 29, 80}, {11, 32, 10}};
    double medians[3];
    assert_true(stats_frame_medians((const double *)laps, 3, 3, medians));
    assert_true(medians[0] == 12 && medians[1] == 30 && medians[2] == 11);
    assert_true(stats_frame_medians((const double *)laps, 3, 4, medians));
    assert_true(medians[0] == 11.5 && medians[1] == 30.5 && medians[2] == 10.5);
}

TEST(the_order_of_turns_is_balanced) {
    for (uint32_t count = 1; count <= 7; count++) {
        uint32_t places[7][7] = {0}, follows[7][7] = {0};
        for (uint32_t round = 5; round < 5 + 2 * count; round++) {
            for (uint32_t place = 0; place < count; place++) {
                places[turn_order(count, round, place)][place]++;
                if (place > 0)
                    follows[turn_order(count, round, place)][turn_order(count, round, place - 1)]++;
            }
        }
        for (uint32_t i = 0; i < count * count; i++) {
            assert_int_equal(places[i / count][i % count], 2);
            assert_int_equal(follows[i / count][i % count], i / count == i % count ? 0 : 2);
        }
    }
}

TEST(laps_follow_the_flags) {
    lap_rule usual = lap_rule_from(0, 0), counted = lap_rule_from(2, 0), timed = lap_rule_from(0, 30),
             both = lap_rule_from(9, 30);
    assert_int_equal(lap_rule_laps(&usual, 20, 60), 3);
    assert_int_equal(lap_rule_laps(&usual, 0.6, 2), 9);
    assert_int_equal(lap_rule_laps(&usual, 0.01, 14), 5); /* Not 500 laps of the slowest. */
    assert_int_equal(lap_rule_laps(&counted, 0.01, 1), 2);
    assert_int_equal(lap_rule_laps(&timed, 7, 1000), 5);
    assert_int_equal(lap_rule_laps(&both, 7, 1000), 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_has_known_figures),
        cmocka_unit_test(a_low_takes_the_ceiling_of_its_share),
        cmocka_unit_test(medians_drop_the_machines_hiccups_and_keep_the_methods),
        cmocka_unit_test(the_order_of_turns_is_balanced),
        cmocka_unit_test(laps_follow_the_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/hash.h"
#include "platform/machine.h"
#include "quality/fast_math.h"
#include "quality/flip.h"
#include "support/sandbox.h"
#include "support/testing.h"

static image filled(uint32_t width, uint32_t height, uint32_t rgb, uint64_t noise_seed) {
    image made;
    problem p;
    require(image_create(width, height, &made, &p), "no memory");
    for (size_t i = 0; i < (size_t)width * height; i++) {
        uint64_t color = noise_seed ? hash_word(noise_seed, i) : rgb;
        made.pixels[i] = (pixel){{(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}, 255};
    }
    return made;
}

static flip_score flip(const image *a, const image *b, bool threaded) {
    flip_score score;
    problem p;
    assert_true(flip_compare(&(flip_def){a, b, NULL, threaded ? machine_parallel() : (lod_parallel){0}}, &score, &p));
    return score;
}

static double flat_flip(uint32_t first, uint32_t second) {
    image a = filled(3, 70, first, 0), b = filled(3, 70, second, 0);
    double mean = flip(&a, &b, false).mean;
    image_destroy(&a);
    image_destroy(&b);
    return mean;
}

/* Flat colours have no features, so only the colour difference is left. Green against blue is its greatest, 203.3
 * before the power of 0.7. White is 100 from black, and sRGB 119 is 50.034. */
TEST(flat_colours_score_as_the_paper_defines) {
    double greatest = pow(203.3, 0.7), knee = 0.4 * greatest;
    assert_near(flat_flip(0x00ff00, 0x0000ff), 1, 1e-4);
    assert_near(flat_flip(0x000000, 0xffffff), 0.95 + 0.05 * (pow(100, 0.7) - knee) / (greatest - knee), 3e-4);
    assert_near(flat_flip(0x000000, 0x777777), 0.95 * pow(50.034, 0.7) / knee, 1e-3);
    assert_true(flat_flip(0x804020, 0x804020) == 0);
}

/* One changed pixel, moved across the corner where four tiles meet. */
TEST(skipping_equal_tiles_loses_nothing) {
    image a = filled(150, 150, 0x406080, 0), b = filled(150, 150, 0x406080, 0);
    double first = 0;
    for (size_t at = 40; at < 80; at++) {
        b.pixels[at * 150 + at] = (pixel){{255, 255, 0}, 255};
        double mean = flip(&a, &b, false).mean;
        first = first > 0 ? first : mean;
        assert_between(mean / first, 0.9999, 1.0001);
        b.pixels[at * 150 + at] = a.pixels[0];
    }
    image_destroy(&a);
    image_destroy(&b);
}

TEST(threads_and_order_do_not_change_the_score) {
    image a = filled(131, 197, 0, 1), b = filled(131, 197, 0, 2);
    flip_score plain = flip(&a, &b, false), threaded = flip(&b, &a, true);
    assert_memory_equal(&plain, &threaded, sizeof plain);
    assert_between(plain.worst_patch, plain.mean, plain.max);
    image_destroy(&a);
    image_destroy(&b);
}

TEST(the_worst_patch_finds_a_small_change) {
    image a = filled(320, 320, 0x000000, 0), b = filled(320, 320, 0x000000, 0);
    for (size_t i = 0; i < 16; i++)
        b.pixels[(110 + i / 4) * 320 + 46 + i % 4] = (pixel){{255, 255, 255}, 255};
    flip_score score = flip(&a, &b, false);
    assert_near(score.worst_patch / score.mean, 100, 1e-3); /* All of it is in one of the hundred squares. */
    image_destroy(&a);
    image_destroy(&b);
}

TEST(fast_powers_are_accurate) {
    for (int i = -400; i < 100; i++) {
        for (int tenths = 1; tenths <= 10; tenths++) {
            float x = powf(1.07f, (float)i), y = 0.1f * (float)tenths;
            assert_near(fast_pow(x, y) / powf(x, y), 1, 5e-6);
        }
    }
}

TEST(diff_reads_files_and_gives_psnr) {
    image pictures[3] = {filled(40, 30, 0x101010, 0), filled(40, 30, 0x151515, 0), filled(30, 40, 0, 0)};
    static const char *const names[] = {"a.png", "b.png", "tall.png"};
    for (size_t i = 0; i < 3; i++) {
        assert_true(image_save_png(names[i], &pictures[i], &(problem){0}));
        image_destroy(&pictures[i]);
    }
    json_t *json = shell_json("lodbench diff a.png b.png -o map.png --json"),
           *same = shell_json("lodbench diff map.png map.png --json");
    assert_near(json_number_at(json, "psnr"), 20 * log10(255 / 5.0), 1e-9);
    assert_near(json_number_at(json, "flip_mean"), flat_flip(0x101010, 0x151515), 1e-6);
    assert_true(json_is_null(json_at(same, "psnr")) && json_number_at(same, "flip_max") == 0);
    assert_contains(shell("lodbench diff a.png tall.png").err, "a.png is 40x30 but tall.png is 30x40");
    assert_int_equal(shell("head -c 60 a.png >cut.png; lodbench diff a.png cut.png").status, 2);
    json_decref(json);
    json_decref(same);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_colours_score_as_the_paper_defines),
        cmocka_unit_test(skipping_equal_tiles_loses_nothing),
        cmocka_unit_test(threads_and_order_do_not_change_the_score),
        cmocka_unit_test(the_worst_patch_finds_a_small_change),
        cmocka_unit_test(fast_powers_are_accurate),
        cmocka_unit_test(diff_reads_files_and_gives_psnr),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

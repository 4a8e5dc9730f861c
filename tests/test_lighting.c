/* Shadows and lamps. */
#include "support/bench.h"
#include "support/sandbox.h"
#include "support/testing.h"

/* The camera looks straight down from 9 with 90 degrees, so a unit of the ground is 5 pixels. */
static uint8_t *from_above(const char *environment_keys, const char *placement_keys, const char *flags) {
    char text[1024], line[256];
    snprintf(
        text, sizeof text,
        "{\"format\": 1, \"frames\": 2, \"environment\": {\"sun_direction\": [1, 1, 0], \"shadow_distance\": 40%s},"
        "\"meshes\": {\"box\": {\"generator\": \"cube\", \"resolution\": 3}}, \"placements\": [{\"mesh\": \"box\", "
        "%s}],"
        "\"camera\": {\"fov\": 90, \"route\": [{\"eye\": [0, 9, 0], \"target\": [0, 0, 0]}]}}",
        environment_keys, placement_keys);
    write_text("above.json", text);
    snprintf(line, sizeof line, "--scene above.json " PICTURE_SIZE "%s", flags);
    bench *b = open_bench(line);
    time_frame(b->session.stages, 0);
    uint8_t *pixels = last_frame(b->session.stages);
    close_bench(b);
    return pixels;
}

static int green_at(const uint8_t *pixels, double x, double z) {
    return pixels[4 * (lround(45 + 5 * z) * PICTURE_WIDTH + lround(80 + 5 * x)) + 1];
}

/* The box is above the camera, and covers x from -8 to -4 of the ground along the sun's rays. */
TEST(a_caster_out_of_view_shadows_the_ground_where_it_should) {
    static const char *const ways[] = {"--methods full", "--methods cluster", "--methods collapse --policy distance",
                                       "--methods dlod:impostor=on:pixel-error=50"};
    const char *box = "\"position\": [94, 100, 3]";
    uint8_t *lit = from_above("", box, "--methods full");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        char flags[128];
        snprintf(flags, sizeof flags, "--shadows %s", ways[i]);
        uint8_t *shaded = from_above("", box, flags);
        for (int x = -12; x <= 12; x++) {
            if (x > -8 && x < -4)
                assert_between(green_at(shaded, x, 3) / (double)green_at(lit, x, 3), 0.5, 0.85);
            else if (x < -8 || x > -4)
                assert_near(green_at(shaded, x, 3), green_at(lit, x, 3), 2);
            assert_near(green_at(shaded, x, 1), green_at(lit, x, 1), 2);
        }
        free(shaded);
    }
    free(lit);
}

TEST(a_dropped_object_takes_its_shadow_with_it) {
    const char *box = "\"position\": [94, 100, 3]"; /* 1.2 pixels across, and far more texels. */
    uint8_t *dropped = from_above("", box, "--shadows --methods full:cull-below=2"),
            *kept = from_above("", box, "--shadows --methods full:cull-below=1");
    assert_true(green_at(kept, -6, 3) < 0.85 * green_at(dropped, -6, 3));
    free(dropped);
    free(kept);
}

TEST(a_lit_face_does_not_shadow_itself) {
    const char *slab = "\"scale\": [30, 1, 30], \"color\": \"#808080\"";
    assert_int_equal(difference(from_above("", slab, "--methods full"),
                                from_above("", slab, "--methods full --shadows --shadow-size 128")),
                     0);
}

TEST(casters_have_the_detail_of_the_map_and_leave_the_cameras_alone) {
    static const char *const flags[] = {"", "--shadows --shadow-size 64", "--shadows --shadow-size 2048"};
    write_small_scene("s.json", "", "");
    json_t *runs[3];
    for (int i = 0; i < 3; i++)
        runs[i] = shell_json(
            "lodbench --scene s.json " PICTURE_SIZE
            "--laps 2 --warmup 0 --quality off --methods dlod:fade=on,remesh,collapse,cluster %s --out run%d --json",
            flags[i], i);
    for (size_t m = 0; m < 4; m++) {
        assert_true(json_number_at(method_of(runs[0], m), "shadow_triangles.max") == 0);
        assert_between(json_number_at(method_of(runs[1], m), "shadow_triangles.mean"), 1,
                       0.5 * json_number_at(method_of(runs[2], m), "shadow_triangles.mean"));
        assert_true(json_agree(method_of(runs[0], m), method_of(runs[2], m), "triangles"));
        assert_true(json_is_true(json_at(method_of(runs[2], m), "repeatable")));
        assert_false(json_agree(method_of(runs[1], m), method_of(runs[2], m), "work_hash"));
    }
    outcome o = shell("lodbench check run1");
    assert_int_equal(o.status, 0);
    assert_contains(o.out, "remesh shadow triangles");
    for (int i = 0; i < 3; i++)
        json_decref(runs[i]);
}

TEST(a_lamp_lights_its_range_and_a_spot_its_cone) {
    const char *far_box = "\"position\": [15, 0, 8]";
    uint8_t *plain = from_above("", far_box, "--methods full");
    uint8_t *lamps = from_above(
        ", \"lights\": [{\"position\": [-8, 1, 0], \"range\": 4, \"intensity\": 2},"
        "{\"position\": [6, 4, 0], \"range\": 30, \"intensity\": 2, \"direction\": [0, -1, 0], \"angle\": 30}]",
        far_box, "--methods full");
    const double inside[] = {-8, -7, 6, 7}, outside[] = {-12.5, -3.5, 3.2, 8.8};
    for (int i = 0; i < 4; i++) {
        assert_true(green_at(lamps, inside[i], 0) > green_at(plain, inside[i], 0) + 20);
        assert_near(green_at(lamps, outside[i], 0), green_at(plain, outside[i], 0), 2);
    }
    free(plain);
    free(lamps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_caster_out_of_view_shadows_the_ground_where_it_should),
        cmocka_unit_test(a_dropped_object_takes_its_shadow_with_it),
        cmocka_unit_test(a_lit_face_does_not_shadow_itself),
        cmocka_unit_test(casters_have_the_detail_of_the_map_and_leave_the_cameras_alone),
        cmocka_unit_test(a_lamp_lights_its_range_and_a_spot_its_cone),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* What each method chooses, frame after frame. */
#include "support/fixture.h"
#include "support/testing.h"

enum {
    RESOLUTION = 12,
    FULL = 12 * 11 * 11
};

static void define_rock(fixture *r, const char *method, bool loaded) {
    fixture_from_shape(r, test_shape("sphere", 0.2f, 1), RESOLUTION, loaded);
    fixture_define(r, method);
}

static uint32_t triangles_within(fixture *r, double max_error) {
    return first_triangles(fixture_select(r, fixture_view(r, max_error)));
}

/* The error of dlod's level with half the triangles. */
static double first_switch(const fixture *r) {
    lod_extraction e = fixture_extract(r, FULL / 2);
    assert_int_equal(e.mesh.index_count / 3, FULL / 2);
    lod_mesh_destroy(NULL, &e.mesh);
    return e.error;
}

/* Reports the error that it is allowed as its one instance's. */
static lod_status select_allowed(void *state, const lod_frame *frame, lod_draw_list *list) {
    lod_status status = lod_method_find("full")->select(state, frame, list);
    ((lod_instance *)list->instances)->error = frame->visible[0].max_error;
    return status;
}

TEST(error_projects_by_scale_height_and_distance) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), 9, false);
    r.objects[0] = (lod_object){.transform = {{0, 1, 0, 5}, {-3, 0, 0, 0}, {0, 0, 2, 0}}}; /* Largest scale 3. */
    fixture_define(&r, "full");
    lod_method spy = *r.def.method;
    spy.select = select_allowed;
    r.def.method = &spy;
    fixture_start(&r);
    lod_view view = {.eye = {5, 0, 43}, .fov_y = 1, .height_px = 720, .near_distance = 2, .max_error_px = 4};
    assert_near(fixture_select(&r, view).instances[0].error * 3 * 720 / (2 * tan(0.5) * (43 - 3)), 4, 1e-4);
    view.eye[2] = 1; /* Inside its bounds, the near distance holds. */
    assert_near(fixture_select(&r, view).instances[0].error * 3 * 720 / (2 * tan(0.5) * 2), 4, 1e-4);
    fixture_destroy(&r);
}

/* A cube of 12 triangles is exact and the next level is far worse, so an early morph would be all loss. */
TEST(a_morph_waits_until_its_switch_is_near) {
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0, 1), 4, false);
    fixture_define(&r, "collapse");
    fixture_start(&r);
    lod_draw_list list = fixture_select(&r, fixture_view(&r, 0.1));
    assert_int_equal(first_triangles(list), 12);
    assert_true(list.instances[0].morph == 0);
    fixture_destroy(&r);
}

TEST(no_error_keeps_the_full_mesh) {
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0, 1), 5, false);
    static const char *const methods[] = {"full", "dlod", "remesh", "collapse", "cluster"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        fixture_define(&r, methods[m]);
        fixture_start(&r);
        assert_int_equal(triangles_within(&r, 0), 192);
        assert_int_equal(triangles_within(&r, 1) == 192, m == 0);
    }
    fixture_destroy(&r);
}

TEST(fixed_is_halfway_at_any_distance) {
    for (int loaded = 0; loaded < 2; loaded++) {
        fixture r;
        define_rock(&r, "fixed", loaded);
        fixture_start(&r);
        assert_int_equal(triangles_within(&r, 0), loaded ? FULL / 2 : 12 * 6 * 6); /* Resolution (2 + 12) / 2. */
        assert_int_equal(triangles_within(&r, 50), triangles_within(&r, 0));
        fixture_destroy(&r);
    }
}

TEST(spheres_outside_a_plane_are_culled_and_the_rest_instanced) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), 3, false);
    const float x[4] = {3, -1.01f, -0.99f, -7};
    for (int i = 0; i < 4; i++)
        r.objects[i].transform[0][3] = x[i];
    fixture_define(&r, "full");
    r.def.setup.object_count = 4;
    fixture_start(&r);
    lod_view view = view_from(10);
    view.plane_count = 1;
    view.planes[0][0] = 1;
    lod_draw_list list = fixture_select(&r, view);
    assert_int_equal(list.draw_count, 1);
    assert_int_equal(list.draws[0].instance_count, 2);
    assert_int_equal(list.instances[0].object, 0);
    assert_int_equal(list.instances[1].object, 2);
    fixture_destroy(&r);
}

TEST(levels_and_ratio_shape_the_chain) {
    fixture r;
    define_rock(&r, "dlod:levels=3:ratio=0.25", true);
    fixture_start(&r);
    assert_in_range(triangles_within(&r, 100), FULL / 16 - 4, FULL / 16);
    fixture_define(&r, "dlod:levels=1");
    fixture_start(&r);
    assert_int_equal(triangles_within(&r, 100), FULL);
    fixture_destroy(&r);
}

TEST(hysteresis_only_delays_coarsening) {
    fixture r;
    define_rock(&r, "dlod:hysteresis=0.2:ratio=0.5", true);
    double at = first_switch(&r);
    fixture_start(&r);
    assert_int_equal(triangles_within(&r, 0.9 * at), FULL);
    assert_int_equal(triangles_within(&r, 1.24 * at), FULL);
    assert_int_equal(triangles_within(&r, 1.26 * at), FULL / 2);
    assert_int_equal(triangles_within(&r, 1.01 * at), FULL / 2);
    assert_int_equal(triangles_within(&r, 0.99 * at), FULL);
    assert_int_equal(triangles_within(&r, 1.01 * at), FULL);
    lod_selector_reset(r.selector);
    assert_int_equal(triangles_within(&r, 1.01 * at), FULL / 2);
    fixture_destroy(&r);
}

/* The share of pixels that show the full mesh. */
static double full_share(lod_draw_list list) {
    if (list.draw_count == 1)
        return first_triangles(list) == FULL;
    assert_int_equal(list.draw_count, 2);
    assert_int_equal(list.draws[0].flags & list.draws[1].flags, LOD_DRAW_FADE);
    assert_int_equal(list.draws[0].index_count + list.draws[1].index_count, 3 * (FULL + FULL / 2));
    assert_true(list.instances[0].fade == -list.instances[1].fade);
    return list.instances[0].fade > 0 ? list.instances[0].fade : 1 + list.instances[0].fade;
}

TEST(a_fade_draws_both_levels_and_can_turn_round) {
    fixture r;
    define_rock(&r, "dlod:ratio=0.5:fade=on:fade-frames=4:hysteresis=0", true);
    double at = first_switch(&r);
    fixture_start(&r);
    const double frames[][2] = {{0.9, 1}, {1.1, 0.8}, {1.1, 0.6}, {1.1, 0.4}, {1.1, 0.2},
                                {1.1, 0}, {0.9, 0.2}, {0.9, 0.4}, {0.9, 0.6}, {0.9, 0.8},
                                {0.9, 1}, {1.1, 0.8}, {1.1, 0.6}, {0.9, 0.8}, {0.9, 1}};
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_near(full_share(fixture_select(&r, fixture_view(&r, frames[i][0] * at))), frames[i][1], 1e-6);
    fixture_destroy(&r);
}

TEST(remesh_shares_meshes_and_frees_them) {
    fixture r;
    define_rock(&r, "remesh", false);
    r.def.setup.object_count = 3;
    r.objects[2].transform[2][3] = -300;
    fixture_start(&r);
    assert_int_equal(r.memory_sink.count, 0);
    assert_int_equal(fixture_select(&r, view_from(2)).draw_count, 2);
    assert_int_equal(fixture_select(&r, view_from(2)).draws[0].instance_count, 2);
    assert_int_equal(r.memory_sink.count, 2);
    assert_int_equal(fixture_select(&r, view_from(900)).draws[0].instance_count, 3);
    assert_int_equal(r.memory_sink.count, 2);
    assert_int_equal(fixture_live_geometries(&r), 1);
    fixture_destroy(&r);
}

TEST(naive_remesh_makes_every_object_in_every_frame) {
    fixture r;
    define_rock(&r, "remesh:every-frame=on", false);
    r.def.setup.object_count = 3;
    fixture_start(&r);
    for (uint32_t frame = 1; frame <= 4; frame++) {
        assert_int_equal(fixture_select(&r, view_from(20)).draw_count, 3);
        assert_int_equal(r.memory_sink.count, 3 * frame);
        assert_int_equal(fixture_live_geometries(&r), 3);
    }
    fixture_destroy(&r);
}

static void start_by_distance(fixture *r, const char *method) {
    fixture_define(r, method);
    r->def.setup.policy = LOD_POLICY_DISTANCE;
    r->def.near_distance = 10;
    r->def.far_distance = 110;
    fixture_start(r);
}

TEST(resolution_falls_linearly_with_distance) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), RESOLUTION, false);
    static const char *const methods[] = {"remesh", "dlod:hysteresis=0", "collapse"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        start_by_distance(&r, methods[m]);
        for (int step = -1; step <= 11; step++) {
            double wanted = 12 * pow(fmin(fmax(RESOLUTION - step, 2), RESOLUTION) - 1, 2);
            double drawn = first_triangles(fixture_select(&r, view_from(10 + 10 * (float)step)));
            const double limits[][2] = {{1, 1}, {1, 2.1}, {0.89, 1.12}};
            assert_between(drawn / wanted, limits[m][0], limits[m][1]);
        }
    }
    fixture_destroy(&r);
}

TEST(a_loaded_models_resolution_is_the_root_of_its_triangles) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), RESOLUTION, true);
    start_by_distance(&r, "remesh");
    assert_int_equal(first_triangles(fixture_select(&r, view_from(10))), FULL);
    /* From 39 down to 2: at 19/37 of the way it is 20. */
    assert_in_range(first_triangles(fixture_select(&r, view_from(10 + 100 * 19 / 37.0f))), 396, 400);
    fixture_destroy(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(error_projects_by_scale_height_and_distance),
        cmocka_unit_test(a_morph_waits_until_its_switch_is_near),
        cmocka_unit_test(no_error_keeps_the_full_mesh),
        cmocka_unit_test(fixed_is_halfway_at_any_distance),
        cmocka_unit_test(spheres_outside_a_plane_are_culled_and_the_rest_instanced),
        cmocka_unit_test(levels_and_ratio_shape_the_chain),
        cmocka_unit_test(hysteresis_only_delays_coarsening),
        cmocka_unit_test(a_fade_draws_both_levels_and_can_turn_round),
        cmocka_unit_test(remesh_shares_meshes_and_frees_them),
        cmocka_unit_test(naive_remesh_makes_every_object_in_every_frame),
        cmocka_unit_test(resolution_falls_linearly_with_distance),
        cmocka_unit_test(a_loaded_models_resolution_is_the_root_of_its_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

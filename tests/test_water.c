/* Water: its keys, its fields against known answers, and its pictures. */
#include <glad/gl.h>

#include "render/water/boat_track.h"
#include "render/water/river_flow.h"
#include "render/water/shore_field.h"
#include "run/session.h"
#include "support/fixture.h"
#include "support/sandbox.h"
#include "support/testing.h"

enum {
    SIDE = 80 /* Pixels. From above, they show x and z from -10 to 10. */
};

/* A river along z = -7, a boat that circles south of it, a rock, and two white slabs: one shallow and one deep. */
#define SCENE                                                                                                          \
    "{\"format\": 1, \"frames\": 60, \"meshes\": {\"block\": {\"generator\": \"cube\", \"resolution\": 2},"            \
    "\"rock\": {\"generator\": \"sphere\", \"resolution\": 8, \"roughness\": 0.2}}, \"placements\": ["                 \
    "{\"mesh\": \"rock\", \"position\": [-7, 4, -1]}, {\"mesh\": \"block\", \"position\": [-8, 2.6, 8]},"              \
    "{\"mesh\": \"block\", \"position\": [-8, 0, 4]}], \"camera\": {\"route\": ["                                      \
    "{\"eye\": [0, 8, 14], \"target\": [0, 4, 0]}, {\"eye\": [9, 7, 9], \"target\": [0, 4, 0]}]},\n%s}"
#define WATER(keys) "\"water\": {\"level\": 4, \"size\": [24, 24]" keys "}"
#define RIVER(keys) WATER(", \"rivers\": [{" keys "}]")
#define RIVER_KEYS "\"path\": [[-12, -7], [0, -7]], \"width\": 3, \"speed\": 2"
#define BOAT_KEYS "\"path\": [[7, 3], [4, 6], [1, 3], [4, 0]], \"length\": 2, \"color\": \"#ff0000\""
#define EVERYTHING WATER(", \"rivers\": [{" RIVER_KEYS "}], \"boat\": {" BOAT_KEYS "}")

static void write_scene(const char *path, const char *keys) {
    char text[2048];
    snprintf(text, sizeof text, SCENE, keys);
    write_text(path, text);
}

static bool parse(const char *keys, water *w, problem *p) {
    write_scene("parsed.json", keys);
    scene s;
    bool ok = scene_load("parsed.json", NULL, NULL, &s, p);
    *w = s.water;
    scene_destroy(&s);
    return ok;
}

static water parsed(const char *keys) {
    water w;
    problem p;
    require(parse(keys, &w, &p), "%s", p.message);
    return w;
}

TEST(bad_water_is_refused) {
    static const char *const cases[][2] = {
        {"\"water\": 3", "\"water\""},
        {"\"water\": {\"level\": 1}", "\"size\""},
        {"\"water\": {\"level\": 0, \"size\": [9, 9]}", "above 0"},
        {"\"water\": {\"level\": 1, \"size\": [9, 0]}", "\"size\""},
        {"\"environment\": {\"space\": {}}, " WATER(""), "\"ocean\""},
        {WATER(", \"clarty\": 1"), "did you mean \"clarity\""},
        {WATER(", \"wave_length\": 0"), "\"wave_length\""},
        {WATER(", \"rivers\": [{}, {}, {}, {}, {}, {}, {}, {}, {}]"), "at most 8"},
        {RIVER("\"path\": [[0, 0], [1, 1]]"), "\"width\""},
        {RIVER("\"path\": [[0, 0]], \"width\": 1"), "2 to 32 points"},
        {RIVER("\"path\": [[0, 0], [1, 2, 3]], \"width\": 1"), "point 2 of \"path\" must be [x, z]"},
        {RIVER("\"path\": [[0, 1e300], [1, 2]], \"width\": 1"), "point 1 of \"path\" must be [x, z]"},
        {WATER(", \"boat\": {\"path\": [[1, 1], [1, 1]]}"), "must differ"},
        {WATER(", \"boat\": {" BOAT_KEYS ", \"speed\": -1}"), "\"speed\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        water w;
        problem p;
        require(!parse(cases[i][0], &w, &p), "accepted %s", cases[i][0]);
        assert_int_equal(p.status, STATUS_BAD_INPUT);
        assert_contains(p.message, "parsed.json:2: ");
        assert_contains(p.message, cases[i][1]);
    }
}

static shore_field field_about(const char *kind, uint32_t resolution, lod_object object) {
    fixture r = {0};
    fixture_from_shape(&r, test_shape(kind, 0, 1), resolution, false);
    water w = parsed("\"water\": {\"level\": 4, \"size\": [16, 10], \"center\": [100, -50]}");
    shore_field field;
    problem p;
    require(
        shore_field_create(&w, &(layout){.objects = &object, .count = 1}, (const lod_model *[]){r.model}, &field, &p),
        "%s", p.message);
    fixture_destroy(&r);
    return field;
}

static double middle_of(const shore_field *f, uint32_t cell, int axis) {
    uint32_t index = axis ? cell / f->cells[0] : cell % f->cells[0];
    return f->corner[axis] + (index + 0.5) * f->cell[axis];
}

TEST(the_way_to_a_round_shore_is_along_its_radius) {
    /* The level cuts a sphere of radius 2.5 at 1.5 from its centre, in a circle of radius 2. */
    shore_field f = field_about("sphere", 32, (lod_object){{{2.5f, 0, 0, 103}, {0, 2.5f, 0, 2.5f}, {0, 0, 2.5f, -51}}});
    assert_true(f.cells[0] > 100);
    for (uint32_t i = 0; i < f.cells[0] * f.cells[1]; i++) {
        double x = middle_of(&f, i, 0) - 103, z = middle_of(&f, i, 1) + 51;
        assert_near(hypotf(f.ways[i][0], f.ways[i][1]), fabs(hypot(x, z) - 2), 0.03);
        assert_near(hypot(x + f.ways[i][0], z + f.ways[i][1]), 2, 0.01);
    }
    shore_field_destroy(&f);
}

TEST(a_shore_may_run_far_beyond_the_water) {
    shore_field f = field_about("cube", 2, (lod_object){{{1e5f, 0, 0, 0}, {0, 9, 0, 0}, {0, 0, 20, -73}}});
    for (uint32_t i = 0; i < f.cells[0] * f.cells[1]; i++) {
        assert_near(f.ways[i][0], 0, 1e-3);
        assert_near(f.ways[i][1], -53 - middle_of(&f, i, 1), 1e-3);
    }
    shore_field_destroy(&f);
}

TEST(what_stays_under_the_level_is_no_shore) {
    shore_field f = field_about("cube", 2, (lod_object){{{1, 0, 0, 100}, {0, 1, 0, 2.999f}, {0, 0, 1, -50}}});
    for (uint32_t i = 0; i < f.cells[0] * f.cells[1]; i++)
        assert_true(isinf(f.ways[i][0]));
    shore_field_destroy(&f);
}

TEST(a_river_follows_its_path_and_fans_out_at_its_mouth) {
    water w = parsed(RIVER("\"path\": [[0, -20], [0, 0], [20, 0]], \"width\": 4, \"speed\": 3"));
    /* A place and its velocity: each stretch, the bend, beyond the bank, above the source, and beyond the plume. */
    static const float cases[][4] = {{0, -10, 0, 3}, {10, 0, 3, 0},  {0, 0, 2.1213f, 2.1213f},
                                     {10, 2, 0, 0},  {0, -23, 0, 0}, {32, 0, 0, 0}};
    float v[2];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        river_flow_at(&w, cases[i], v);
        assert_near(v[0], cases[i][2], 1e-3);
        assert_near(v[1], cases[i][3], 1e-3);
    }
    river_flow_at(&w, (const float[]){10, 1.2f}, v);
    assert_between(v[0], 1, 2.5);
    river_flow_at(&w, (const float[]){25, 2.2f}, v);
    assert_between(v[0], 0.5, 2.5);
    assert_between(v[1] / v[0], 0.1, 0.35);
}

TEST(a_boat_keeps_one_speed_round_its_loop) {
    water w = parsed(WATER(", \"boat\": {\"path\": [[0, 0], [15, -5], [40, 20], [0, 25], [0, 0]]}"));
    assert_int_equal(w.boat.path.count, 4);
    boat_track track;
    boat_track_measure(&w.boat.path, &track);
    assert_near(hypot(boat_track_at(&track, 0).place[0], boat_track_at(&track, 0).place[1]), 0, 1e-9);
    for (int i = -200; i < 400; i++) {
        boat_pose from = boat_track_at(&track, 0.5 * i), to = boat_track_at(&track, 0.5 * i + 0.5);
        double x = to.place[0] - from.place[0], z = to.place[1] - from.place[1];
        assert_near(x * from.heading[0] + z * from.heading[1], 0.5, 0.04);
    }
}

/* One renderer serves all the pictures, since compiling its shaders is most of the time. */
typedef struct lakeside {
    session session;
    water original;
    void *sandbox;
} lakeside;

typedef struct snapshot {
    pixel pixels[SIDE * SIDE];
} snapshot;

static int open_lakeside(void **state) {
    lakeside *l = *state = calloc(1, sizeof *l);
    require(l && sandbox_enter(&l->sandbox) == 0, "no sandbox");
    write_scene("s.json", EVERYTHING);
    run_config config = run_config_default("s.json");
    config.settings.size[0] = config.settings.size[1] = SIDE;
    config.methods = "full,dlod";
    problem p;
    require(session_read(&l->session, &config, &p) && session_open(&l->session, &p) && session_build(&l->session, &p),
            "%s", p.message);
    l->original = l->session.scene.water;
    return 0;
}

static int close_lakeside(void **state) {
    lakeside *l = *state;
    session_destroy(&l->session);
    int status = sandbox_leave(&l->sandbox);
    free(l);
    return status;
}

/* The renderer reads most of the water's settings in each frame, so a test may change them. */
static session *fresh(void **state) {
    lakeside *l = *state;
    l->session.scene.water = l->original;
    return &l->session;
}

static snapshot draw(stage *s) {
    snapshot shot = {0};
    renderer *r = s->def.renderer;
    problem p;
    stage_draw(s);
    require(renderer_read(r, &(image){.pixels = shot.pixels, .width = r->def.width, .height = r->def.height}, &p), "%s",
            p.message);
    return shot;
}

static snapshot frame_of(stage *s, uint32_t frame) {
    problem p;
    require(stage_select(s, frame, &p), "%s", p.message);
    return draw(s);
}

static snapshot from_height(session *s, float height, double seconds) {
    problem p;
    camera c = {{0, height, 0}, {1, 0, 0}, {0, 0, -1}, {0, -1, 0}, (float)M_PI / 2, 0.1f};
    require(stage_select_camera(&s->stages[0], &c, 0, &p), "%s", p.message);
    s->stages[0].time.water = seconds;
    return draw(&s->stages[0]);
}

static snapshot from_above(session *s, double seconds) {
    return from_height(s, 14, seconds);
}

static const uint8_t *rgb_at(const snapshot *shot, double x, double z) {
    return (const uint8_t *)&shot->pixels[(int)(4 * z + 40) * SIDE + (int)(4 * x + 40)];
}

/* Summed over the square two units wide about a place. */
static int change_at(const snapshot *a, const snapshot *b, double x, double z) {
    int sum = 0;
    for (int row = -4; row < 4; row++)
        for (int column = -4; column < 4; column++)
            for (int i = 0; i < 3; i++)
                sum +=
                    abs(rgb_at(a, x + column / 4.0, z + row / 4.0)[i] - rgb_at(b, x + column / 4.0, z + row / 4.0)[i]);
    return sum;
}

static void a_frame_is_the_same_however_it_is_reached(void **state) {
    session *s = fresh(state);
    snapshot first = frame_of(&s->stages[0], 40), again = draw(&s->stages[0]);
    assert_memory_equal(&first, &again, sizeof first);
    again = frame_of(&s->stages[0], 41);
    assert_memory_not_equal(&first, &again, sizeof first);
    frame_of(&s->stages[1], 7);
    from_height(s, 3, 99);
    problem p;
    assert_true(renderer_resize(&s->renderer, 1, 1, &p));
    frame_of(&s->stages[1], 39);
    assert_true(renderer_resize(&s->renderer, SIDE, SIDE, &p));
    again = frame_of(&s->stages[0], 40);
    assert_memory_equal(&first, &again, sizeof first);
}

static void a_shrunk_frame_is_the_small_picture(void **state) {
    session *s = fresh(state);
    snapshot shrunk[2];
    for (uint32_t i = 0; i < 2; i++) {
        frame_of(&s->stages[0], 30 * i); /* It leaves different pixels outside the corners. */
        renderer_shrink(&s->renderer, 2);
        shrunk[i] = frame_of(&s->stages[0], 10);
        renderer_shrink(&s->renderer, 1);
    }
    problem p;
    assert_true(renderer_resize(&s->renderer, SIDE / 2, SIDE / 2, &p));
    snapshot small = frame_of(&s->stages[0], 10);
    assert_true(renderer_resize(&s->renderer, SIDE, SIDE, &p));
    double sum = 0;
    for (int row = 0; row < SIDE / 2; row++) {
        const uint8_t *corner = (const uint8_t *)&shrunk[0].pixels[(SIDE / 2 + row) * SIDE];
        assert_memory_equal(corner, &shrunk[1].pixels[(SIDE / 2 + row) * SIDE], SIDE / 2 * sizeof(pixel));
        for (size_t i = 0; i < SIDE / 2 * sizeof(pixel); i++)
            sum += abs(corner[i] - ((const uint8_t *)&small.pixels[row * SIDE / 2])[i]);
    }
    assert_between(sum / (SIDE * SIDE), 0, 0.3); /* The wake has fewer texels. */
}

static void only_wind_rivers_and_ripples_move_the_surface(void **state) {
    session *s = fresh(state);
    water *w = &s->scene.water;
    w->boat.speed = 0;
    w->wave_slope = 0.3f;
    snapshot before = from_above(s, 0), after = from_above(s, 0.7);
    assert_true(change_at(&before, &after, 0, 8) > 50);
    w->wind[0] = w->wind[1] = 0;
    before = from_above(s, 0);
    after = from_above(s, 0.7);
    assert_int_equal(change_at(&before, &after, 0, 8), 0);
    assert_true(change_at(&before, &after, -3, -7) > 50);
    /* From closer by, with the rock to the left, ripples are large enough to show. */
    problem p;
    camera c = {{-5, 7, -1}, {1, 0, 0}, {0, 0, -1}, {0, -1, 0}, (float)M_PI / 2, 0.1f};
    assert_true(stage_select_camera(&s->stages[0], &c, 0, &p));
    before = draw(&s->stages[0]);
    s->stages[0].time.water = 0.7;
    after = draw(&s->stages[0]);
    assert_true(change_at(&before, &after, 0, 0) > 20);
    assert_int_equal(change_at(&before, &after, 9, 0), 0);
}

static void the_boat_leaves_a_wake_behind_it(void **state) {
    session *s = fresh(state);
    s->scene.water.boat.speed = 0;
    snapshot moored = from_above(s, 0);
    s->scene.water.boat.speed = 2;
    snapshot under_way = from_above(s, 0), later = from_above(s, 4.5);
    /* It starts at 7, 3 on its way towards +z, and is across the loop 4.5 seconds later. */
    assert_true(change_at(&moored, &under_way, 6.3, 1) > 1000);
    assert_int_equal(change_at(&moored, &under_way, 8.5, 8.5), 0);
    assert_true(rgb_at(&moored, 7, 3.5)[0] > 130 && rgb_at(&later, 7, 3.5)[0] < 100);
    assert_true(rgb_at(&moored, 1, 2.5)[0] < 100 && rgb_at(&later, 1, 2.5)[0] > 130);
}

static void depth_hides_the_bed_and_shallows_foam(void **state) {
    session *s = fresh(state);
    snapshot clear = from_above(s, 0);
    /* The slabs are 0.4 and 3 deep. Perspective draws them towards the middle. */
    assert_true(rgb_at(&clear, -7.7, 7.7)[0] > 2 * rgb_at(&clear, -6.2, 3.1)[0]);
    s->scene.water.foam_depth = 2.9f;
    snapshot foamy = from_above(s, 0);
    assert_true(change_at(&clear, &foamy, -7.7, 7.7) > 200);
    assert_int_equal(change_at(&clear, &foamy, -6.2, 4), 0);
}

static void an_eye_under_water_sees_its_colour(void **state) {
    session *s = fresh(state);
    memcpy(s->scene.water.deep_color, (const float[]){1, 0, 0}, sizeof s->scene.water.deep_color);
    s->scene.water.clarity = 0.1f;
    snapshot inside = from_height(s, 3, 0);
    s->scene.water.center[0] = 100;
    snapshot outside = from_height(s, 3, 0);
    assert_true(rgb_at(&inside, 0, 0)[0] > 2 * rgb_at(&inside, 0, 0)[1]);
    assert_true(rgb_at(&outside, 0, 0)[0] < rgb_at(&outside, 0, 0)[1]); /* Grass. */
}

static void water_leaves_coverage_and_state_alone(void **state) {
    session *s = fresh(state);
    renderer *r = &s->renderer;
    water_pass *pass = r->water;
    assert_true(renderer_judge(r, 1, &(problem){0}));
    r->water = NULL;
    from_above(s, 0);
    uint64_t dry = r->covered_pixels;
    r->water = pass;
    from_above(s, 0);
    assert_true(renderer_judge(r, 0, &(problem){0}));
    assert_between(dry / 255.0, 50, SIDE * SIDE / 4.0);
    assert_int_equal(r->covered_pixels, dry);
    GLboolean mask[4];
    glGetBooleanv(GL_COLOR_WRITEMASK, mask);
    assert_true(mask[3] && glIsEnabled(GL_DEPTH_TEST) && glIsEnabled(GL_CULL_FACE) && !glIsEnabled(GL_BLEND));
}

TEST(full_scores_no_error_on_water_with_no_shore_river_or_boat) {
    write_scene("open.json", "\"water\": {\"level\": 6, \"size\": [40, 40]}");
    json_t *saved = shell_json("lodbench run --scene open.json --size 48x32 --methods full,dlod --pixel-error 8 "
                               "--frames 4 --laps 1 --warmup 0 --quality-frames 2 --out open --json");
    assert_true(json_is_number(json_at(method_of(saved, 0), "quality.flip_max")));
    assert_true(json_number_at(method_of(saved, 0), "quality.flip_max") == 0);
    assert_true(json_number_at(method_of(saved, 1), "quality.flip_max") > 0);
    json_decref(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bad_water_is_refused),
                                       cmocka_unit_test(the_way_to_a_round_shore_is_along_its_radius),
                                       cmocka_unit_test(a_shore_may_run_far_beyond_the_water),
                                       cmocka_unit_test(what_stays_under_the_level_is_no_shore),
                                       cmocka_unit_test(a_river_follows_its_path_and_fans_out_at_its_mouth),
                                       cmocka_unit_test(a_boat_keeps_one_speed_round_its_loop),
                                       cmocka_unit_test(a_frame_is_the_same_however_it_is_reached),
                                       cmocka_unit_test(a_shrunk_frame_is_the_small_picture),
                                       cmocka_unit_test(only_wind_rivers_and_ripples_move_the_surface),
                                       cmocka_unit_test(the_boat_leaves_a_wake_behind_it),
                                       cmocka_unit_test(depth_hides_the_bed_and_shallows_foam),
                                       cmocka_unit_test(an_eye_under_water_sees_its_colour),
                                       cmocka_unit_test(water_leaves_coverage_and_state_alone),
                                       cmocka_unit_test(full_scores_no_error_on_water_with_no_shore_river_or_boat)};
    return cmocka_run_group_tests(tests, open_lakeside, close_lakeside);
}

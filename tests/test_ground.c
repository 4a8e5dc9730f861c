/* Terrain as users meet it: `generate terrain`, height maps, and a scene's ground. */
#include <stb_image_write.h>

#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"
#include "world/world.h"

/* 5 by 3 pixels, rising by 1 along x and by 10,000 along z. It is written as 8-bit grey and alpha, whose bytes are the
 * same, and then given the header of 16-bit grey; stb_image reads no checksums. */
static void write_ramp(const char *path) {
    uint8_t bytes[15][2];
    for (int i = 0; i < 15; i++) {
        int value = 1000 + i % 5 + i / 5 * 10000;
        bytes[i][0] = (uint8_t)(value >> 8);
        bytes[i][1] = (uint8_t)value;
    }
    assert_true(stbi_write_png(path, 5, 3, 2, bytes, 10));
    FILE *file = fopen(path, "r+b");
    require(file && fseek(file, 24, SEEK_SET) == 0 && fwrite("\x10\0", 1, 2, file) == 2, "cannot patch %s", path);
    fclose(file);
}

static double bound(const json_t *facts, const char *path, size_t axis) {
    return json_number_value(json_array_get(json_at(facts, path), axis));
}

TEST(a_height_map_keeps_its_16_bits_and_its_proportions) {
    json_t *grid =
        shell_json("lodbench generate terrain --height-map ramp.png --extent 8 --height 65535 -o a.obj --json");
    assert_int_equal(json_number_at(grid, "triangles"), 16);
    assert_near(bound(grid, "bounds.min", 1), 1000, 0.01);
    assert_near(bound(grid, "bounds.max", 1), 21004, 0.01);
    assert_near(bound(grid, "bounds.max", 0), 4, 0);
    assert_near(bound(grid, "bounds.max", 2), 2, 0);
    outcome o = shell("lodbench generate terrain --height-map ramp.png --error 0.001 -o b.obj");
    assert_contains(o.out, "2 triangles");
    assert_string_equal(o.err, "");
    assert_true(stbi_write_png("shallow.png", 2, 2, 1, "abcd", 2));
    o = shell("lodbench generate terrain --height-map shallow.png -o c.obj");
    assert_int_equal(o.status, 0);
    assert_contains(o.err, "at most 8 bits");
    json_decref(grid);
}

TEST(generate_reports_the_error_and_the_angle) {
    json_t *facts = shell_json("lodbench generate terrain --resolution 65 --error 0.5 --min-angle 25 -o a.obj --json");
    assert_between(json_number_at(facts, "max_error"), 0.4, 0.5);
    assert_between(json_number_at(facts, "min_angle"), 25, 27);
    assert_between(json_number_at(facts, "triangles"), 100, json_number_at(facts, "grid_triangles") / 2);
    json_decref(facts);
}

TEST(bad_input_is_refused_with_its_cause) {
    assert_true(stbi_write_png("colored.png", 2, 2, 3, "abcdefghijkl", 6));
    write_text("cross.json", "{\"format\": 1, \"outlines\": [[[9, 9]], [[-5, 0], [5, 0]], [[7, 7], [0, 5], [0, -5]]]}");
    write_text("xyz.json", "{\"format\": 1, \"outlines\": [[[1, 2, 3]]]}");
    assert_int_equal(
        shell("head -c 50 ramp.png >cut.png; (head -c 17 ramp.png; tail -c +17 cross.json) >huge.png").status, 0);
    static const char *const cases[][2] = {
        {"terrain", "give --error E"},
        {"cube", "--resolution N is missing"},
        {"cube --resolution 3 --shore 0", "--shore is for terrain, not a cube"},
        {"terrain --error 1 --roughness 0.1", "use --height"},
        {"terrain --resolution 9 --shore 1", "needs --error"},
        {"terrain --resolution 1", "from 2"},
        {"terrain --height-map ramp.png --seed 2", "--seed is for noise"},
        {"terrain --height-map cross.json", "not a PNG"},
        {"terrain --height-map cut.png", "cut short"},
        {"terrain --height-map huge.png", "needs 2 to 8193"},
        {"terrain --height-map colored.png", "it has colours"},
        {"terrain --error 1 --outlines xyz.json", "point 1 of outline 1 must be [x, z]"},
        {"terrain --error 1 --outlines cross.json",
         "outline 3 from [0, 5] to [0, -5] crosses outline 2 from [-5, 0] to [5, 0]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome o = shell("lodbench generate %s -o refused.obj", cases[i][0]);
        assert_contains(o.err, cases[i][1]);
        assert_int_equal(o.status, 2);
    }
    assert_false(path_exists("refused.obj"));
}

static bool load(const char *ground_keys, const char *placement_keys, scene *s, problem *p) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "{\"format\": 1, \"area\": [0, 0], \"ground\": {\"size\": [80, 40], \"tiles\": [2, 1], \"resolution\": 9 %s},"
        "\"meshes\": {\"a\": {\"generator\": \"terrain\", \"resolution\": 5}},"
        "\"prefabs\": {\"pair\": [{\"mesh\": \"a\"}, {\"mesh\": \"a\", \"position\": [0, 2, 3]}]},"
        "\"placements\": [{\"prefab\": \"pair\" %s}],"
        "\"camera\": {\"route\": [{\"eye\": [0, 9, 9], \"target\": [0, 0, 0]}]}}",
        ground_keys, placement_keys);
    return scene_parse("ground.json", text, s, p);
}

static void build(const char *ground_keys, const char *placement_keys, uint32_t seed, scene *s, world *w) {
    problem p;
    require(load(ground_keys, placement_keys, s, &p) && world_create(&(world_def){.scene = s, .seed = seed}, w, &p) &&
                world_lay_out(w, 2, &p),
            "%s", p.message);
}

TEST(prefabs_stand_on_the_ground_where_they_may) {
    scene s;
    world w;
    /* Of the places at x = -30, -10, 10 and 30, the second is in the river, far from both of its points. */
    build(", \"height_map\": \"ramp.png\", \"height\": 65.535, \"base\": 4, \"carve\": [{\"path\": [[-10, 50], [-10, "
          "60]],"
          "\"endless\": true, \"width\": 4, \"level\": -2}]",
          ", \"position\": [0, 0.5, 7], \"grid\": {\"count\": [4, 1, 1], \"spacing\": [20, 0, 0]},"
          "\"on_ground\": {\"min_height\": 0, \"max_slope\": 27}",
          1, &s, &w);
    assert_int_equal(w.layout.count, 2 + 2 * 3 * 2);
    assert_true(lod_model_keeps_border(w.models[w.layout.objects[1].model]));
    assert_near(w.layout.objects[0].transform[0][3], -40, 0);
    assert_near(w.layout.objects[1].transform[0][3], 0, 0);
    for (uint32_t i = 2; i < w.layout.count; i++)
        assert_near(w.layout.objects[i].transform[1][3], 4 + 14.5 + 0.5 + 2 * (i % 2), 0.005);
    world_destroy(&w);
    scene_destroy(&s);
    build(", \"height_map\": \"ramp.png\", \"height\": 65.535", ", \"on_ground\": {\"max_slope\": 26}", 1, &s, &w);
    assert_int_equal(w.layout.count, 2);
    world_destroy(&w);
    scene_destroy(&s);
}

TEST(every_key_of_the_ground_is_in_the_hash) {
    static const char *const keys[] = {"",
                                       ", \"height\": 3",
                                       ", \"base\": 3",
                                       ", \"frequency\": 3",
                                       ", \"octaves\": 3",
                                       ", \"seed\": 3",
                                       ", \"shore\": 0",
                                       ", \"min_angle\": 3",
                                       ", \"height_map\": \"ramp.png\"",
                                       ", \"outlines\": [[[0, 0], [1, 1]]]",
                                       ", \"carve\": [{\"path\": [[0, 0]], \"width\": 1, \"level\": 0}]",
                                       ", \"carve\": [{\"path\": [[0, 1]], \"width\": 1, \"level\": 0}]",
                                       ", \"terrain\": {\"bands\": [{\"height\": 0, \"color\": \"#102030\"}]}"};
    uint64_t hashes[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        scene s;
        world w;
        build(keys[i], "", 1, &s, &w);
        hashes[i] = w.hash;
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(hashes[k], hashes[i]);
        world_destroy(&w);
        scene_destroy(&s);
    }
}

TEST(a_bad_ground_is_refused_with_its_cause) {
    static const char *const cases[][3] = {
        {", \"height_map\": \"none.png\"", "", "there is no file none.png"},
        {", \"height_map\": \"ramp.png\", \"octaves\": 2", "", "\"octaves\" is for noise"},
        {", \"outlines\": [[[0, 0], [2, 2], [2, 0], [0, 2]]]", "", "crosses outline 1"},
        {", \"carve\": [{\"path\": [[0, 0]], \"width\": 1, \"level\": 0, \"endless\": true}]", "", "needs two points"},
        {"", ", \"on_ground\": 1", "must be true, false or an object"},
        {"", ", \"on_ground\": {\"min_height\": 2, \"max_height\": 1}", "must not be below"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene s;
        problem p;
        assert_false(load(cases[i][0], cases[i][1], &s, &p));
        assert_contains(p.message, cases[i][2]);
        assert_int_equal(p.status, STATUS_BAD_INPUT);
        scene_destroy(&s);
    }
}

TEST(a_rug_on_the_plane_is_drawn_whole) {
    write_text("rug.obj", "v -1 0 -1 1 0 0\nv -1 0 1 1 0 0\nv 1 0 1 1 0 0\nv 1 0 -1 1 0 0\nf 1 2 3 4\n");
    size_t reds[2] = {0};
    for (int bare = 0; bare < 2; bare++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{\"format\": 1, %s \"meshes\": {\"m\": {\"file\": \"rug.obj\"}}, \"placements\": [{\"mesh\": \"m\", "
                 "\"grid\": {\"count\": [9, 1, 9], \"spacing\": [3, 0, 3]}}], "
                 "\"camera\": {\"route\": [{\"eye\": [2, 3, 17], \"target\": [0, 0, 0]}]}}",
                 bare ? "\"ground\": \"none\"," : "");
        write_text("rugs.json", text);
        image shot = take_shot("--scene rugs.json --method full --size 320x180");
        for (const uint8_t *rgb = (const uint8_t *)shot.pixels;
             rgb < (const uint8_t *)(shot.pixels + (size_t)320 * 180); rgb += 4)
            reds[bare] += rgb[0] > rgb[1] + 60;
        image_destroy(&shot);
    }
    assert_true(reds[1] > 3000);
    assert_int_equal(reds[0], reds[1]);
}

static int enter(void **state) {
    int status = sandbox_enter(state);
    write_ramp("ramp.png");
    return status;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_height_map_keeps_its_16_bits_and_its_proportions),
        cmocka_unit_test(generate_reports_the_error_and_the_angle),
        cmocka_unit_test(bad_input_is_refused_with_its_cause),
        cmocka_unit_test(prefabs_stand_on_the_ground_where_they_may),
        cmocka_unit_test(a_rug_on_the_plane_is_drawn_whole),
        cmocka_unit_test(every_key_of_the_ground_is_in_the_hash),
        cmocka_unit_test(a_bad_ground_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, enter, sandbox_leave);
}

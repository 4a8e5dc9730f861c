#include "scene/layout.h"
#include "support/sandbox.h"
#include "support/testing.h"

static void load(const char *name, scene *s) {
    problem p;
    require(scene_load(name, NULL, NULL, s, &p), "%s", p.message);
}

static layout lay_out(const scene *s, uint32_t copies, uint32_t seed) {
    layout l;
    problem p;
    require(layout_create(s, copies, seed, &l, &p), "%s", p.message);
    return l;
}

TEST(a_forest_area_has_15_cubes_10_spheres_and_10_cones) {
    scene s;
    load("forest", &s);
    layout l = lay_out(&s, 18, 1);
    assert_int_equal(l.count, 630);
    const uint32_t expected[3] = {15, 10, 10};
    for (uint32_t kind = 0; kind < 3; kind++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < l.count; i++)
            count += s.meshes[l.objects[i].model].shape.kind == shape_kind_at(kind);
        assert_int_equal(count, 18 * expected[kind]);
    }
    layout_destroy(&l);
    scene_destroy(&s);
}

TEST(a_crowd_has_125_rocks_of_about_70000_triangles) {
    scene s;
    load("crowd", &s);
    assert_int_equal(s.contents.objects, 125);
    const scene_mesh *rock = &s.meshes[s.model_mesh];
    assert_in_range(rock->shape.kind->count_triangles(&rock->shape, rock->resolution), 68000, 72000);
    scene_destroy(&s);
}

TEST(copies_surround_the_first_and_leave_earlier_ones_alone) {
    write_small_scene("s.json", "\"vary\": {\"rotation\": [0, 180, 0]}", "\"vary\": {\"scale\": 0.5}");
    scene s;
    load("s.json", &s);
    layout few = lay_out(&s, 3, 1), many = lay_out(&s, 49, 1), reseeded = lay_out(&s, 3, 2);
    assert_memory_equal(few.objects, many.objects, few.count * sizeof(lod_object));
    assert_memory_not_equal(few.objects, reseeded.objects, few.count * sizeof(lod_object));
    bool taken[7][7] = {0};
    for (size_t copy = 0; copy < 49; copy++) {
        const lod_object *rock = &many.objects[4 * copy];
        long x = lroundf((rock->transform[0][3] + 2) / 9), z = lroundf(rock->transform[2][3] / 9);
        require(labs(x) <= 3 && labs(z) <= 3 && !taken[x + 3][z + 3], "copy %zu is at %ld, %ld", copy, x, z);
        assert_int_equal(labs(x) <= 1 && labs(z) <= 1, copy < 9);
        taken[x + 3][z + 3] = true;
    }
    layout_destroy(&few);
    layout_destroy(&many);
    layout_destroy(&reseeded);
    scene_destroy(&s);
}

TEST(a_placement_scales_turns_and_moves_its_prefab) {
    write_small_scene("s.json", "\"vary\": {\"rotation\": [0, 180, 0]}",
                      "\"rotation\": [0, 90, 0], \"scale\": 2, \"position\": [0, 5, 0], \"color\": \"#80ffff\"");
    scene s;
    load("s.json", &s);
    layout l = lay_out(&s, 1, 1);
    const float spike[3][4] = {{0, 0, 1, -2}, {0, 2, 0, 7}, {-1, 0, 0, -4}};
    for (int i = 0; i < 12; i++)
        assert_near(l.objects[1].transform[i / 4][i % 4], spike[i / 4][i % 4], 1e-5);
    assert_memory_equal(l.tints[0].rgba, "\x80\x80\x40\xff", 4);
    layout_destroy(&l);
    scene_destroy(&s);
}

TEST(the_route_passes_its_keys_whatever_the_frame_count) {
    route_key keys[3] = {{{0, 1, 0}, {0, 1, -1}}, {{8, 2, 0}, {8, 0, 0}}, {{0, 3, 8}, {1, 3, 8}}};
    route r = {.keys = keys, .count = 3, .closed = true, .fov_degrees = 60, .near_distance = 0.1f};
    camera coarse = route_camera(&r, 1, 6), fine = route_camera(&r, 100, 600), down = route_camera(&r, 2, 6);
    assert_memory_equal(&coarse, &fine, sizeof coarse);
    assert_near(coarse.eye[0], 4.5, 1e-6); /* (-0 + 9 * 0 + 9 * 8 - 0) / 16 */
    assert_true(down.eye[0] == 8 && down.forward[1] == -1 && down.right[0] == 1);
    r.closed = false;
    assert_true(route_camera(&r, 9, 10).eye[2] == 8);
    assert_true(route_camera(&r, 0, 1).eye[1] == 1);
}

TEST(mistakes_are_named_with_their_line) {
    static const char *const cases[][3] = {
        {"\"roughness\"", "\"ruoghness\"", "s.json:4: unknown key \"ruoghness\"; did you mean \"roughness\"?"},
        {"\"cone\"", "\"cnoe\"", "s.json:5: unknown generator \"cnoe\"; did you mean \"cone\"?"},
        {"\"resolution\": 16", "\"resolution\": 2",
         "s.json:5: \"resolution\" must be a whole number from 3 to 65536, not \"2\""},
        {"\"resolution\": 8", "\"resolution\": \"8\"", "s.json:4: \"resolution\" must be a number, without quotes"},
        {", \"resolution\": 16", "", "s.json:5: the key \"resolution\" is missing"},
        {"\"mesh\": \"spike\"", "\"mesh\": \"spoke\"", "s.json:8: unknown mesh \"spoke\"; did you mean \"spike\"?"},
        {"\"mesh\": \"spike\"", "\"prefab\": \"pair\"", "s.json:6: the prefab \"pair\" contains itself"},
        {"\"mesh\": \"spike\",", "", "s.json:8: a placement needs either \"mesh\" or \"prefab\""},
        {"\"#ff8040\"", "\"or\\\"ange\"", "s.json:7: \"color\" must be a colour such as \"#80a040\""},
        {"[0.5, 1, 0.5]", "[0.5, 0, 0.5]", "s.json:8: \"scale\" must be a number from 1e-06 to 1000000, not \"0\""},
        {"[2, 1, 1]", "[9000, 9000, 1]", "s.json:9: \"placements\" makes more than 10,000,000 objects"},
        {"[16, 5, 0]", "[16, 5]", "s.json:13: \"eye\" must be a list of 3 numbers"},
        {"[4, 1, 0]", "[0, 3, -9]", "s.json:14: \"target\" must differ from \"eye\""},
        {"\"far\": 14", "\"far\": 1", "s.json:1: \"far\" must be beyond \"near\""},
        {"\"format\": 1", "\"format\": 2, \"water\": 1",
         "s.json:1: format 2 needs a newer lodbench; this one reads up to 1"},
        {"[4, 0, 0]}", "[4, 0, 0],}", "s.json:10: not valid JSON"},
        {"\"frames\": 24", "\"frames\": 24, \"frames\": 9", "s.json:1: not valid JSON: duplicate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_small_scene("s.json", cases[i][0], cases[i][1]);
        scene s;
        problem p;
        assert_false(scene_load("s.json", NULL, NULL, &s, &p));
        assert_int_equal(p.status, 2);
        assert_contains(p.message, cases[i][2]);
        scene_destroy(&s);
    }
}

TEST(prefabs_nest_32_deep_and_no_deeper) {
    for (int depth = 32; depth <= 33; depth++) {
        char chain[2048] = "\"pair\": [{\"prefab\": \"p2\"}], ";
        for (int i = 2; i < depth; i++)
            text_append(chain, sizeof chain, "\"p%d\": [{\"prefab\": \"p%d\"}], ", i, i + 1);
        text_append(chain, sizeof chain, "\"p%d\": [", depth);
        write_small_scene("s.json", "\"pair\": [", chain);
        scene s;
        problem p;
        assert_int_equal(scene_load("s.json", NULL, NULL, &s, &p), depth == 32);
        scene_destroy(&s);
    }
}

TEST(files_saved_on_windows_read_the_same) {
    write_small_scene("s.json", "\"frames\"", "\"name\": \"for\xc3\xaat \xf0\x9f\x8c\xb2\", \"frames\"");
    static const char *const savers[] = {"printf '\\357\\273\\277'; sed 's/$/\\r/' s.json",
                                         "printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE s.json",
                                         "printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE s.json"};
    for (size_t i = 0; i < COUNT_OF(savers); i++) {
        assert_int_equal(shell("(%s) > saved.json", savers[i]).status, 0);
        scene s;
        load("saved.json", &s);
        assert_string_equal(s.name, "for\xc3\xaat \xf0\x9f\x8c\xb2");
        assert_int_equal(s.contents.objects, 4);
        scene_destroy(&s);
    }
}

TEST(comments_and_trailing_commas_are_named) {
    static const char *const cases[][3] = {
        {"{\"format\"", "// Rocks.\n{\"format\"", "s.json:1: not valid JSON: it cannot hold comments"},
        {"\"meshes\": {", "\"meshes\": { /* Two. */", "s.json:3: not valid JSON: it cannot hold comments"},
        {"0.3},", "0.3 # Rough.\n},", "s.json:4: not valid JSON: it cannot hold comments"},
        {"0]}]}}\n", "0]}]}}\n// End.", "s.json:15: not valid JSON: it cannot hold comments"},
        {"16}}", "16},\r\n\n}", "s.json:5: not valid JSON: it allows no trailing comma"},
        {"[9, 9]", "[9, 9, ]", "s.json:1: not valid JSON: it allows no trailing comma"},
        {"\"rock\",", "\"a\\/b\\#\",", "s.json:2: not valid JSON: invalid escape"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_small_scene("s.json", cases[i][0], cases[i][1]);
        scene s;
        problem p;
        assert_false(scene_load("s.json", NULL, NULL, &s, &p));
        assert_contains(p.message, cases[i][2]);
        scene_destroy(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forest_area_has_15_cubes_10_spheres_and_10_cones),
        cmocka_unit_test(a_crowd_has_125_rocks_of_about_70000_triangles),
        cmocka_unit_test(copies_surround_the_first_and_leave_earlier_ones_alone),
        cmocka_unit_test(a_placement_scales_turns_and_moves_its_prefab),
        cmocka_unit_test(the_route_passes_its_keys_whatever_the_frame_count),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(prefabs_nest_32_deep_and_no_deeper),
        cmocka_unit_test(files_saved_on_windows_read_the_same),
        cmocka_unit_test(comments_and_trailing_commas_are_named),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

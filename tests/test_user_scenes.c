/* Users' models in scenes and sweeps: what is drawn, their own levels, scatter and the schema. */
#include "quality/image.h"
#include "scene/layout.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define TINY "--size 96x54 --frames 6 --laps 1 --warmup 0 --copies 1 --quality off"

/* One mesh, seen from `distance` along z under white ambient light alone, against a black sky and ground. */
static void write_scene(const char *path, const char *mesh, const char *placement, double distance) {
    char text[2048];
    snprintf(
        text, sizeof text,
        "{\"format\": 1, \"frames\": 4, \"meshes\": {\"m\": {%s}}, \"placements\": [{\"mesh\": \"m\"%s}],\n"
        " \"environment\": {\"sun_color\": \"#000000\", \"ambient_color\": \"#ffffff\", \"sky_color\": \"#000000\",\n"
        "  \"haze_color\": \"#000000\", \"ground_color\": \"#000000\", \"haze_distance\": 1e6},\n"
        " \"camera\": {\"fov\": 90, \"route\": [{\"eye\": [0, 1, %g], \"target\": [0, 1, 0]}]}}\n",
        mesh, placement, distance);
    write_text(path, text);
}

/* The picture's four quarters, in reading order, each as a letter: red, green, blue, white or nothing. */
static short_text quarters(const char *scene_path, const char *method) {
    json_decref(
        shell_json("lodbench shot --scene '%s' --method %s --size 64x64 -o shot.png --json", scene_path, method));
    image picture;
    problem p;
    require(image_load("shot.png", &picture, &p), "%s", p.message);
    short_text letters = {0};
    for (size_t i = 0; i < 4; i++) {
        const uint8_t *rgb = (const uint8_t *)&picture.pixels[(16 + i / 2 * 32) * 64 + 16 + i % 2 * 32];
        letters.text[i] = ".rg?b??w"[(rgb[0] > 128) + 2 * (rgb[1] > 128) + 4 * (rgb[2] > 128)];
    }
    image_destroy(&picture);
    return letters;
}

static void write_texture(const char *path) {
    static const uint8_t colors[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}};
    FILE *file = fopen(path, "wb"); /* A TGA of 32 x 32, top row first. */
    require(file, "cannot write %s", path);
    fwrite((const uint8_t[18]){0, 0, 2, [12] = 32, 0, 32, 0, 32, 0x28}, 1, 18, file);
    for (int i = 0; i < 32 * 32; i++) {
        const uint8_t *c = colors[i / 512 * 2 + i % 32 / 16];
        fwrite((const uint8_t[]){c[2], c[1], c[0], c[3]}, 1, 4, file);
    }
    fclose(file);
}

#define CARD "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"

TEST(textures_masks_and_both_sides_are_drawn_by_every_method) {
    static const char *const methods[] = {"full", "fixed", "dlod:fade=on", "remesh", "collapse", "cluster"};
    assert_int_equal(shell("mkdir -p 'my scenes/modèles'").status, 0);
    write_texture("my scenes/modèles/card.tga");
    write_text("my scenes/modèles/card.mtl", "newmtl leaf\nKd 1 1 1\nmap_Kd card.tga\nmap_d card.tga\n");
    write_text("my scenes/modèles/card.obj", "mtllib card.mtl\n" CARD "usemtl leaf\nf 1/1 2/2 3/3 4/4\n");
    write_scene("my scenes/front.json", "\"file\": \"modèles/card.obj\"", "", 1);
    write_scene("my scenes/back.json", "\"file\": \"modèles\\\\card.obj\"", "", -1);
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        assert_string_equal(quarters("my scenes/front.json", methods[m]).text, "rgb.");
    assert_string_equal(quarters("my scenes/back.json", "collapse").text, "gr.b");
}

/* Without mipmaps, a far texture is whichever texels the pixels happen to hit. */
TEST(a_far_texture_is_averaged) {
    write_texture("fine.tga");
    write_text("fine.mtl", "newmtl m\nKd 1 1 1\nmap_Kd fine.tga\n");
    write_text("fine.obj", "mtllib fine.mtl\n" CARD "vt 977 0\nvt 977 977\nvt 0 977\nusemtl m\nf 1/1 2/5 3/6 4/7\n");
    write_scene("fine.json", "\"file\": \"fine.obj\"", "", 1);
    assert_string_equal(quarters("fine.json", "full").text, "wwww");
    image picture;
    assert_true(image_load("shot.png", &picture, &(problem){0}));
    assert_near(((const uint8_t *)&picture.pixels[20 * 64 + 20])[0], 165,
                8); /* Half of the light, three quarters lit. */
    image_destroy(&picture);
}

TEST(materials_up_size_and_origin_place_a_survey_model) {
    write_text("far.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n");
    write_text("far.obj", "mtllib far.mtl\nv 85000.001 447000 10\nv 85000.005 447000 10\nv 85000.005 447000 10.002\n"
                          "v 85000.001 447000 10.002\nv 85000.005 447000 10.004\nv 85000.001 447000 10.004\n"
                          "usemtl a\nf 1 2 3 4\nusemtl b\nf 4 3 5 6\n");
    write_scene("fitted.json", "\"file\": \"far.obj\", \"up\": \"z\", \"size\": 2", "", 1);
    write_scene("moved.json", "\"file\": \"far.obj\", \"up\": \"z\", \"origin\": [85000.003, 10, -447000]",
                ", \"scale\": 500", 1);
    assert_string_equal(quarters("fitted.json", "collapse").text, "bbrr");
    assert_string_equal(quarters("moved.json", "dlod").text, "bbrr");

    json_decref(
        shell_json("lodbench simplify far.obj --method collapse --eye 85000.003,447000.01,10 -o out.obj --json"));
    json_t *facts = shell_json("lodbench inspect out.obj --json");
    assert_int_equal(json_number_at(facts, "triangles"), 4);
    assert_near(json_number_value(json_array_get(json_at(facts, "bounds.max"), 0)), 85000.005, 1e-6);
    json_decref(facts);
}

static void write_chain(void) {
    for (int level = 0; level < 3; level++)
        assert_int_equal(
            shell("lodbench generate sphere --resolution %d -o Ball_LOD%d.obj", 1 + (8 >> level), level).status, 0);
}

static double triangles_at(const char *mesh, const char *method, double distance) {
    write_scene("chain.json", mesh, ", \"position\": [0, 1, 0]", distance);
    json_t *shot = shell_json("lodbench shot --scene chain.json --method %s --size 200x200 -o shot.png --json", method);
    double triangles = json_number_at(shot, "triangles");
    json_decref(shot);
    return triangles;
}

TEST(authored_levels_switch_where_inspect_says) {
    write_chain();
    json_t *facts = shell_json("lodbench inspect Ball_LOD0.obj --json");
    assert_int_equal(json_array_size(json_at(facts, "levels")), 3);
    for (size_t i = 1; i < 3; i++) {
        const json_t *level = json_array_get(json_at(facts, "levels"), i);
        double error = json_number_at(level, "error"), here = 1 + 100 * error; /* 200 pixels at 90 degrees. */
        assert_int_equal(json_number_at(level, "triangles"), 768 >> 2 * i);
        assert_near(json_number_at(level, "switch_distance"), 1 + 623.538 * error, 0.01);
        assert_int_equal(triangles_at("\"file\": \"Ball_LOD0.obj\"", "dlod:source=authored", here * 1.02),
                         768 >> 2 * i);
        assert_int_equal(triangles_at("\"file\": \"Ball_LOD0.obj\"", "dlod:source=authored", here * 0.98),
                         768 >> 2 * (i - 1));
    }
    assert_int_equal(triangles_at("\"file\": \"Ball_LOD0.obj\"", "full", 500), 768);
    json_decref(facts);
}

/* At 90 degrees, a ball of radius 1 spans one over its distance of the picture's height. */
TEST(a_plain_name_heads_a_chain_and_odd_levels_get_a_warning) {
    write_text("Tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("Tri_LOD1.obj", "v 0 0 0\nv 100 0 0\nv 0 100 0\nf 1 2 3\n");
    outcome o = shell("lodbench inspect Tri.obj");
    assert_contains(o.out, "LOD1");
    assert_contains(o.err, "level 1 has no fewer triangles");
    assert_contains(o.err, "level 1 is 100 times the size");
    assert_null(strstr(shell("cp Tri.obj Tri_LOD0.obj && lodbench inspect Tri.obj").out, "LOD1"));
}

TEST(screen_heights_overrule_the_error) {
    write_chain();
    assert_int_equal(shell("cp Ball_LOD0.obj near.obj && cp Ball_LOD1.obj mid.obj && cp Ball_LOD2.obj far.obj").status,
                     0);
    const char *mesh = "\"file\": \"near.obj\", \"lods\": [\"mid.obj\", \"far.obj\"], \"screen_heights\": [50, 25]";
    static const double expected[][2] = {{1.9, 768}, {2.1, 192}, {3.9, 192}, {4.1, 48}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(triangles_at(mesh, "dlod:source=authored", expected[i][0]), expected[i][1]);
    assert_int_equal(triangles_at(mesh, "dlod:source=authored:levels=2", 9), 192);

    /* Unity measures a cube's side, and Unreal its diagonal. */
    shell_ok("lodbench generate cube --resolution 3 -o Box_LOD0.obj && lodbench generate cube --resolution 2 -o "
             "Box_LOD1.obj");
    const char *unity = "\"file\": \"Box_LOD0.obj\", \"screen_heights\": [25], \"screen_heights_as\": \"unity\"",
               *unreal = "\"file\": \"Box_LOD0.obj\", \"screen_heights\": [25], \"screen_heights_as\": \"unreal\"";
    assert_int_equal(triangles_at(unity, "dlod:source=authored", 3.9), 48);
    assert_int_equal(triangles_at(unity, "dlod:source=authored", 4.1), 12);
    assert_int_equal(triangles_at(unreal, "dlod:source=authored", 6.8), 48);
    assert_int_equal(triangles_at(unreal, "dlod:source=authored", 7.1), 12);
}

/* Materials share their instances, so there are more pieces to draw than instances. */
TEST(many_materials_go_through_the_quality_pass) {
    write_text("many.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\nnewmtl c\nKd 0 0 1\n");
    assert_int_equal(shell("lodbench generate asteroid --resolution 11 -o plain.obj && (echo mtllib many.mtl; "
                           "awk '/^f/ && n++ %% 100 == 0 { print \"usemtl \" substr(\"abc\", n %% 3 + 1, 1) } 1' "
                           "plain.obj) > many.obj")
                         .status,
                     0);
    json_t *run =
        shell_json("lodbench --model many.obj --methods full,dlod:fade=on,remesh,collapse,cluster:group=4 " TINY
                   " --quality on --quality-frames 2 --out many --json");
    assert_int_equal(json_number_at(method_of(run, 0), "draws"), 3);
    assert_true(json_number_at(method_of(run, 0), "quality.pop") == 0);
    for (size_t m = 1; m < 5; m++)
        assert_between(json_number_at(method_of(run, m), "quality.flip_mean"), 1e-5, 0.3);
    json_decref(run);
}

TEST(a_chain_joins_the_default_methods_only) {
    write_chain();
    json_t *plain = shell_json("lodbench --model Ball_LOD0.obj " TINY " --out a --json");
    json_t *named = shell_json("lodbench --model Ball_LOD0.obj --methods dlod " TINY " --out b --json");
    assert_string_equal(json_text_at(method_of(plain, 2), "spec"), "dlod:source=authored");
    assert_int_equal(json_array_size(json_at(named, "methods")), 1);
    assert_int_equal(shell("lodbench check a --out c").status, 0);
    json_decref(plain);
    json_decref(named);
    outcome o = shell("lodbench --scene crowd --methods dlod:source=authored " TINY);
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "Name_LOD0");
}

TEST(mistakes_in_a_scene_are_named) {
    static const char *const cases[][3] = {
        {"\"file\": \"gone.obj\"", "", "bad.json:1: there is no file gone.obj"},
        {"\"file\": \"Ball_LOD0.obj\", \"generator\": \"cube\"", "", "not both"},
        {"\"flie\": \"Ball_LOD0.obj\"", "", "did you mean \"file\""},
        {"\"file\": \"Ball_LOD0.obj\", \"up\": \"x\"", "", "\"y\" or \"z\""},
        {"\"file\": \"Ball_LOD0.obj\", \"origin\": [1, 2]", "", "\"base\" or a list"},
        {"\"file\": \"Ball_LOD0.obj\", \"screen_heights\": [20, 30]", "", "must fall"},
        {"\"file\": \"Ball_LOD0.obj\", \"screen_heights_as\": \"godot\"", "", "\"unreal\" or \"unity\""},
        {"\"file\": \"Ball_LOD0.obj\", \"screen_heights\": [20]", "", "has 2 levels after the first"},
        {"\"file\": \"Ball_LOD0.obj\"", ", \"scatter\": {\"count\": 10000001, \"area\": [1, 1]}", "10000000"},
        {"\"file\": \"Ball_LOD0.obj\", \"origin\": [0, 0, -500]", "", "draws nothing in any frame"}};
    write_chain();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_scene("bad.json", cases[i][0], cases[i][1], 5);
        outcome o = shell("lodbench --scene bad.json " TINY);
        assert_int_equal(o.status, 2);
        assert_contains(o.err, cases[i][2]);
    }
}

static layout scatter_cubes(const char *extra, uint32_t seed) {
    char placement_text[256];
    snprintf(placement_text, sizeof placement_text,
             ", \"position\": [100, 3, 0], \"scatter\": {\"count\": 400, \"area\": [80, 20]%s}", extra);
    write_scene("scatter.json", "\"generator\": \"cube\", \"resolution\": 2", placement_text, 5);
    scene s;
    layout l = {0};
    problem p;
    require(scene_load("scatter.json", NULL, NULL, &s, &p) && layout_create(&s, 1, seed, &l, &p), "%s", p.message);
    scene_destroy(&s);
    return l;
}

TEST(a_scatter_fills_its_area_and_follows_the_seeds) {
    layout all[5] = {scatter_cubes("", 1), scatter_cubes(", \"even\": true", 1), scatter_cubes("", 1),
                     scatter_cubes("", 2), scatter_cubes(", \"seed\": 7", 1)};
    for (int even = 0; even < 2; even++) {
        uint32_t quadrants[4] = {0};
        double closest = INFINITY;
        assert_int_equal(all[even].count, 400);
        for (const lod_object *a = all[even].objects; a < all[even].objects + 400; a++) {
            assert_near(a->transform[0][3], 100, 40);
            assert_near(a->transform[1][3], 3, 0);
            assert_near(a->transform[2][3], 0, 10);
            quadrants[(a->transform[0][3] > 100) + 2 * (a->transform[2][3] > 0)]++;
            for (const lod_object *b = all[even].objects; b < a; b++)
                closest = fmin(
                    closest, hypotf(a->transform[0][3] - b->transform[0][3], a->transform[2][3] - b->transform[2][3]));
        }
        for (int i = 0; i < 4; i++)
            assert_in_range(quadrants[i], 70, 130);
        assert_between(closest, even ? 0.6 : 0, even ? 2 : 0.3);
    }
    assert_memory_equal(all[0].objects, all[2].objects, 400 * sizeof(lod_object));
    assert_memory_not_equal(all[0].objects, all[3].objects, sizeof(lod_object));
    assert_memory_not_equal(all[0].objects, all[4].objects, sizeof(lod_object));
    for (int i = 0; i < 5; i++)
        layout_destroy(&all[i]);
}

#define VALIDATE "/usr/bin/python3 -m jsonschema '" LODBENCH_SOURCE "/scenes/schema/scene.schema.json' "

TEST(the_schema_and_the_reader_agree) {
    static const struct {
        const char *mesh, *placement;
        bool valid;
    } cases[] = {{"\"file\": \"Ball_LOD0.obj\", \"up\": \"z\", \"size\": 2, \"origin\": \"base\", \"lods\": "
                  "[\"Ball_LOD2.obj\"], \"screen_heights\": [9]",
                  ", \"scatter\": {\"count\": 3, \"area\": [4, 0], \"seed\": 2, \"even\": true}", true},
                 {"\"file\": \"Ball_LOD0.obj\", \"roughness\": 0.1", "", false},
                 {"\"generator\": \"cube\", \"resolution\": 2", ", \"colour\": \"#ffffff\"", false},
                 {"\"generator\": \"cube\", \"resolution\": 2", ", \"scale\": 0", false}};
    write_chain();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_scene("case.json", cases[i].mesh, cases[i].placement, 5);
        scene s;
        assert_int_equal(scene_load("case.json", NULL, NULL, &s, &(problem){0}), cases[i].valid);
        assert_int_equal(shell(VALIDATE "-i case.json").status, !cases[i].valid);
        scene_destroy(&s);
    }
    outcome o = shell("set --; for f in '" LODBENCH_SOURCE
                      "'/scenes/*.json; do set -- \"$@\" -i \"$f\"; done; " VALIDATE "\"$@\"");
    require(o.status == 0, "%s", o.err);
}

TEST(a_folder_is_ranked_past_its_bad_files) {
    write_chain();
    assert_int_equal(shell("mkdir -p pack/deep && mv Ball_LOD?.obj pack/deep && echo 'f 1 2 3' > pack/bad.OBJ && echo "
                           "hello > pack/notes.txt && "
                           "lodbench generate cone --resolution 9 -o 'pack/`x` é.obj'")
                         .status,
                     0);
    for (int resumed = 0; resumed < 2; resumed++) {
        json_t *sweep = shell_json("lodbench sweep --model pack --pixel-error 1,2 " TINY " --out ranked --json");
        const json_t *assets = json_at(sweep, "assets"), *first = json_array_get(assets, 0),
                     *second = json_array_get(assets, 1);
        assert_int_equal(json_array_size(json_at(sweep, "runs")), 4);
        assert_int_equal(json_array_size(assets), 2);
        assert_int_equal(json_number_at(second, "rank"), 2);
        assert_between(json_number_at(first, "ratio"), 1e-9, json_number_at(second, "ratio"));
        assert_int_equal(json_number_at(first, "triangles") + json_number_at(second, "triangles"), 768 + 18);
        assert_int_equal(json_array_size(json_at(sweep, "failed")), 1);
        assert_string_equal(json_text_at(json_array_get(json_at(sweep, "failed"), 0), "model"), "pack/bad.OBJ");
        json_decref(sweep);
    }
    outcome o = shell("lodbench sweep --model pack --pixel-error 1,2 " TINY " --out ranked");
    assert_contains(o.out, " deep/Ball_LOD0.obj ");
    assert_contains(o.out, "Skipped pack/bad.OBJ");
    assert_int_equal(shell("rm -r pack/deep pack/*é.obj; lodbench sweep --model pack " TINY " --out none").status, 2);
}

TEST(names_stay_plain_text_in_charts_and_ci_files) {
    const char *name = "`touch hit` <b>&\"|$(touch hit)_x.obj";
    assert_int_equal(shell("lodbench generate cone --resolution 9 -o '%s'", name).status, 0);
    outcome o =
        shell("lodbench compare --model '%s' " TINY " --frames 40 --out named --markdown n.md --junit n.xml >/dev/null "
              "&& cat n.md n.xml && grep -h touch named/fps.svg",
              name);
    assert_int_equal(o.status, 0);
    assert_null(strstr(o.out, "<b>"));
    assert_contains(o.out, "&#96;touch hit&#96; &#60;b&#62;&#38;\"&#124;");
    assert_contains(o.out, "`touch hit` &lt;b>&amp;\"|$(touch hit)_x.obj");
    assert_false(path_exists("hit"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_masks_and_both_sides_are_drawn_by_every_method),
        cmocka_unit_test(a_far_texture_is_averaged),
        cmocka_unit_test(materials_up_size_and_origin_place_a_survey_model),
        cmocka_unit_test(authored_levels_switch_where_inspect_says),
        cmocka_unit_test(a_plain_name_heads_a_chain_and_odd_levels_get_a_warning),
        cmocka_unit_test(screen_heights_overrule_the_error),
        cmocka_unit_test(many_materials_go_through_the_quality_pass),
        cmocka_unit_test(a_chain_joins_the_default_methods_only),
        cmocka_unit_test(mistakes_in_a_scene_are_named),
        cmocka_unit_test(a_scatter_fills_its_area_and_follows_the_seeds),
        cmocka_unit_test(the_schema_and_the_reader_agree),
        cmocka_unit_test(a_folder_is_ranked_past_its_bad_files),
        cmocka_unit_test(names_stay_plain_text_in_charts_and_ci_files),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

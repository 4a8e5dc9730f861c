/* What happens to a model of any format: normals, welding, its origin, and chains. */
#include "export/obj_writer.h"
#include "import/model_file.h"
#include "import/watertight.h"
#include "support/assets.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "world/loaded_models.h"

#define CUBE_CORNERS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define CUBE_SIDES "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
#define CUBE_ENDS "f 4 3 2 1\nf 5 6 7 8\n"

static lod_mesh make_shape(const char *kind, uint32_t resolution) {
    shape s = test_shape(kind, 0, 1);
    lod_mesh mesh;
    assert_ok(shape_generate(&s, resolution, NULL, &mesh));
    return mesh;
}

/* Each corner is moved by up to `jitter`, in its own way. */
static void write_loose_triangles(const char *path, const lod_mesh *mesh, double jitter) {
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    bool stl = text_ends_with(path, ".stl");
    fputs(stl ? "solid loose\n" : "", file);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *v = mesh->vertices[mesh->indices[i]].position;
        fputs(stl && i % 3 == 0 ? "facet normal 1 0 0\nouter loop\n" : "", file);
        fprintf(file, "%s %.9g %.9g %.9g\n", stl ? "vertex" : "v", v[0] + jitter * sin(i), v[1] + jitter * cos(i),
                v[2]);
        fputs(i % 3 < 2 ? "" : stl ? "endloop\nendfacet\n" : "f -3 -2 -1\n", file);
    }
    fputs(stl ? "endsolid loose\n" : "", file);
    fclose(file);
}

TEST(a_written_obj_loads_as_it_was) {
    lod_mesh cone = make_shape("cone", 24);
    problem p;
    assert_true(obj_write("cone.OBJ", &cone, BOX(0, 0, 0), &p));
    asset a = load_asset("cone.OBJ", NULL);
    assert_int_equal(a.levels->vertex_count, cone.vertex_count);
    assert_true(is_manifold(a.levels) && mesh_is_watertight(a.levels));
    assert_between(slow_hausdorff(&cone, a.levels), 0, 1e-6);
    assert_string_equal(shell("grep -c '^v ' cone.OBJ").out, "26\n");
    assert_true(a.level_count == 1 && a.material_count == 1 &&
                a.materials->maps[MAP_BASE_COLOR].texture == ASSET_NONE && !a.has_colors);
    lod_mesh_destroy(NULL, &cone);
    asset_destroy(&a);
}

TEST(near_equal_stl_facets_are_joined_except_at_creases) {
    lod_mesh cone = make_shape("cone", 24);
    static const double jitters[] = {0, 5e-7, 1e-4};
    for (size_t i = 0; i < COUNT_OF(jitters); i++) {
        write_loose_triangles("cone.stl", &cone, jitters[i]);
        asset a = load_asset("cone.stl", NULL);
        assert_int_equal(a.levels->index_count, cone.index_count);
        assert_int_equal(a.levels->vertex_count, i < 2 ? 2 * 24 + 2 : cone.index_count);
        assert_int_equal(is_manifold(a.levels), i < 2);
        asset_destroy(&a);
    }
    lod_mesh_destroy(NULL, &cone);
}

TEST(near_vertices_stay_apart_unless_joining_closes_a_border) {
    asset a = load_text("touch.obj",
                        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nv -1e-7 0 0\nv -1 0 0\nv 0 -1 0\nf 4 5 6\n"
                        "v 0 0 1e-7\nv 1 0 1e-7\nv 0 1 1e-7\nf 7 8 9\nf 1 1 2\n",
                        NULL);
    assert_int_equal(a.levels->vertex_count, 9);
    assert_int_equal(a.levels->index_count, 12);
    asset_destroy(&a);
}

TEST(round_models_are_smooth_and_boxes_are_creased) {
    lod_mesh sphere = make_shape("sphere", 4);
    write_loose_triangles("sphere.obj", &sphere, 0);
    asset a = load_asset("sphere.obj", NULL);
    assert_int_equal(a.levels->vertex_count, sphere.index_count / 6 + 2);
    asset_destroy(&a);
    lod_mesh_destroy(NULL, &sphere);
    a = load_text("cube.obj", CUBE_CORNERS CUBE_SIDES CUBE_ENDS, NULL);
    assert_int_equal(a.levels->vertex_count, 24);
    assert_true(mesh_is_watertight(a.levels));
    asset_destroy(&a);
}

TEST(smoothing_groups_decide_which_edges_are_hard) {
    asset a = load_text("one.obj", CUBE_CORNERS "s 1\n" CUBE_SIDES CUBE_ENDS, NULL);
    assert_int_equal(a.levels->vertex_count, 8);
    asset_destroy(&a);
    a = load_text("tube.obj", CUBE_CORNERS "s 1\n" CUBE_SIDES "s off\n" CUBE_ENDS, NULL);
    assert_int_equal(a.levels->vertex_count, 16);
    asset_destroy(&a);
}

TEST(a_mesh_is_fitted_by_its_base) {
    asset a = load_text("quad.obj", "v 0 5 0\nv 4 5 0\nv 4 7 0\nv 0 7 0\nf 1 2 3 4\n", NULL);
    assert_false(mesh_is_watertight(a.levels));
    loaded_place(&a, NULL, 2, (double[3]){0});
    assert_bounds(&a, 0, BOX(-1, 0, 0, 1, 1, 0), 0);
    asset_destroy(&a);
}

TEST(survey_data_keeps_its_millimetres_and_stands_up) {
    write_text("site_LOD0.obj", "v 85000.001 447000.002 3\nv 85020.003 447000.002 3\nv 85000.001 447030.004 3.005\n"
                                "vn 0 0 1\nf 1//1 2//1 3//1\n");
    write_text("site_LOD1.obj", "v 85050.001 447000 3\nv 85070 447000 3\nv 85050.001 447030 3\nf 1 2 3\n");
    attempt t = try_asset((asset_def){.path = "site_LOD0.obj", .up = ASSET_UP_Z});
    require(t.ok, "%s", t.problem.message);
    assert_true(t.asset.origin[0] == 85010 && t.asset.origin[1] == 0 && t.asset.origin[2] == -447020);
    assert_bounds(&t.asset, 0, BOX(85000.001, 3, -447030.004, 85020.003, 3.005, -447000.002), 2e-6);
    assert_bounds(&t.asset, 1, BOX(85050.001, 3, -447030, 85070, 3, -447000), 4e-6);
    assert_true(t.asset.levels[0].vertices->normal[1] == 1 && t.asset.levels[1].vertices->normal[1] == 1);
    asset_destroy(&t.asset);
}

TEST(tiny_and_huge_models_keep_their_shape) {
    for (int exponent = -20; exponent <= 20; exponent += 40) {
        char text[128];
        snprintf(text, sizeof text, "v 0 0 0\nv 1e%d 0 0\nv 0 1e%d 0\nf 1 2 3\n", exponent, exponent);
        asset a = load_text("size.obj", text, NULL);
        double side = pow(10, exponent);
        assert_bounds(&a, 0, BOX(0, 0, 0, side, side, 0), side * 1e-6);
        assert_true(a.levels->vertices->normal[2] == 1);
        asset_destroy(&a);
    }
}

/* Each name is an object, and the nth has 2^n triangles. */
static void write_objects(const char *path, const char *names) {
    char text[8192] = "v 0 0 0\nv 1 0 0\nv 0 1 0\n", name[TEXT_ITEM_SIZE];
    for (size_t i = 0; text_list_item(names, i, name); i++) {
        text_append(text, sizeof text, "o %s\ng surface\n", name);
        for (int k = 0; k < 1 << i; k++)
            text_append(text, sizeof text, "f 1 2 3\n");
    }
    write_text(path, text);
}

static void assert_levels(asset a, const char *triangles) {
    char found[256] = "";
    for (uint32_t i = 0; i < a.level_count; i++)
        text_append(found, sizeof found, "%s%u", i ? " " : "", a.levels[i].index_count / 3);
    asset_destroy(&a);
    assert_string_equal(found, triangles);
}

TEST(names_in_one_file_make_a_chain) {
    static const char *const cases[][3] = {
        {"Rock_LOD1,rock_lod0,Rock_Lod2.001", "2 1 4", NULL},
        {"Pot,Trunk_LOD0,Trunk_LOD1,Leaves_LOD0,Leaves_LOD1,Leaves_LOD2", "11 21 37", NULL},
        {"Tree_LOD0_Bark,Tree_LOD0_Leaf,Tree_LOD1_Bark", "3 4", NULL},
        {"LOD0,LOD1", "1 2", NULL},
        {"Rock_LOD0,Rock_LOD3", "1 2", "missing"},
        {"Rock_LOD1,Rock_LOD2", "1 2", "missing"},
        {"Rock_LOD1,Ground", "3", NULL},
        {"Rock_LOD1,Tree_LOD2", "3", "drawn together"},
        {"Ski_lodge0,Ski_lodge1,a_LOD0x,a_LOD1x", "15", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_objects("chain.obj", cases[i][0]);
        assert_levels(load_asset("chain.obj", cases[i][2]), cases[i][1]);
    }
    char text[2048] = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (uint32_t i = 0; i <= ASSET_MAX_LEVELS; i++)
        text_append(text, sizeof text, "g a_LOD%u\nf 1 2 3\n", i);
    write_text("long.obj", text);
    assert_refused("long.obj", "more than 32 levels");
}

TEST(sibling_files_or_a_list_make_a_chain) {
    write_objects("Fir é_LOD0.obj", "a,b,c");
    write_objects("Fir é_lod1.OBJ", "a,b");
    write_objects("Fir é_LOD3.obj", "a");
    write_objects("Oak_LOD1.obj", "a");
    assert_levels(load_asset("Fir é_LOD0.obj", "missing"), "7 3 1");
    assert_levels(load_asset("./Fir é_lod1.OBJ", NULL), "3");
    assert_true(asset_is_later_level("./Fir é_lod1.OBJ") && asset_is_later_level("Fir é_LOD3.obj"));
    assert_false(asset_is_later_level("Fir é_LOD0.obj") || asset_is_later_level("Oak_LOD1.obj"));
    attempt t = try_asset((asset_def){"Fir é_LOD0.obj", KEYS("Oak_LOD1.obj"), 1, ASSET_UP_Y, false});
    assert_int_equal(t.asset.material_count, 1);
    assert_levels(t.asset, "7 1");
    write_text("Fir é_LOD2.obj", "v 0 0\n");
    t = try_asset((asset_def){.path = "Fir é_LOD0.obj"});
    assert_false(t.ok);
    assert_contains(t.problem.message, "LOD2.obj:1:");
    asset_destroy(&t.asset);
}

TEST(what_is_not_a_model_file_is_refused) {
    write_text("notes.txt", "hello");
    write_text("empty.fbx", "");
    write_text("pointer.glb", "version https://git-lfs.github.com/spec/v1\n");
    assert_int_equal(shell("mkfifo pipe.obj && mkdir folder.obj").status, 0);
    static const char *const cases[][2] = {{"notes.txt", ".obj"},        {"empty.fbx", "empty"},
                                           {"gone.obj", "No such file"}, {"pointer.glb", "git lfs pull"},
                                           {"pipe.obj", "regular file"}, {"folder.obj", "it is a folder"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
    assert_true(model_file_has_ending("a.3DS") && !model_file_has_ending("a.mtl"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_obj_loads_as_it_was),
        cmocka_unit_test(near_equal_stl_facets_are_joined_except_at_creases),
        cmocka_unit_test(near_vertices_stay_apart_unless_joining_closes_a_border),
        cmocka_unit_test(round_models_are_smooth_and_boxes_are_creased),
        cmocka_unit_test(smoothing_groups_decide_which_edges_are_hard),
        cmocka_unit_test(a_mesh_is_fitted_by_its_base),
        cmocka_unit_test(survey_data_keeps_its_millimetres_and_stands_up),
        cmocka_unit_test(tiny_and_huge_models_keep_their_shape),
        cmocka_unit_test(names_in_one_file_make_a_chain),
        cmocka_unit_test(sibling_files_or_a_list_make_a_chain),
        cmocka_unit_test(what_is_not_a_model_file_is_refused),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

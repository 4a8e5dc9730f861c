#include "import/model_file.h"
#include "import/obj_writer.h"
#include "import/surface_tools.h"
#include "support/geometry.h"
#include "support/rig.h"
#include "support/sandbox.h"
#include "support/testing.h"

static lod_mesh load(const char *path) {
    lod_mesh mesh;
    problem p;
    require(model_file_load(path, &mesh, &p), "%s", p.message);
    return mesh;
}

static lod_mesh make_cone(void) {
    shape s = test_shape("cone", 0, 1);
    lod_mesh mesh;
    assert_ok(shape_generate(&s, 24, NULL, &mesh));
    return mesh;
}

TEST(a_written_obj_loads_as_it_was) {
    lod_mesh cone = make_cone();
    problem p;
    assert_true(obj_write("cone.OBJ", &cone, &p));
    lod_mesh loaded = load("cone.OBJ");
    assert_int_equal(loaded.vertex_count, cone.vertex_count);
    assert_true(is_manifold(&loaded) && mesh_is_solid(&loaded));
    assert_between(slow_hausdorff(&cone, &loaded), 0, 1e-6);
    assert_string_equal(shell("grep -c '^v ' cone.OBJ").out, "26\n");
    lod_mesh_destroy(NULL, &cone);
    lod_mesh_destroy(NULL, &loaded);
}

TEST(stl_facets_are_joined_except_at_creases) {
    lod_mesh cone = make_cone();
    char text[16384] = "solid cone\n";
    for (uint32_t i = 0; i < cone.index_count; i++) {
        const float *v = cone.vertices[cone.indices[i]].position;
        text_append(text, sizeof text, "%svertex %.9g %.9g %.9g\n%s", i % 3 ? "" : "facet normal 1 0 0\nouter loop\n",
                    v[0], v[1], v[2], i % 3 == 2 ? "endloop\nendfacet\n" : "");
    }
    text_append(text, sizeof text, "endsolid cone\n");
    write_text("cone.stl", text);
    lod_mesh loaded = load("cone.stl");
    assert_int_equal(loaded.vertex_count, 2 * 24 + 2);
    assert_true(is_manifold(&loaded));
    lod_mesh_destroy(NULL, &cone);
    lod_mesh_destroy(NULL, &loaded);
}

TEST(a_ply_keeps_its_colours_and_gets_normals) {
    write_text("quad.ply",
               "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
               "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
               "property list uchar int vertex_indices\nend_header\n"
               "0 0 0 200 100 0\n4 0 0 200 100 0\n4 2 0 200 100 0\n0 2 0 200 100 0\n4 0 1 2 3\n");
    lod_mesh quad = load("quad.ply");
    assert_int_equal(quad.index_count, 6);
    assert_true(quad.vertices[0].normal[2] == 1);
    assert_memory_equal(quad.vertices[0].color, "\xc8\x64\x00\xff", 4);
    assert_false(mesh_is_solid(&quad));
    mesh_fit_to_box(&quad);
    lod_bounds b = lod_mesh_bounds(&quad);
    assert_true(b.min[0] == -1 && b.max[0] == 1 && b.min[1] == -1 && b.max[1] == 0);
    lod_mesh_destroy(NULL, &quad);
}

/* The buffer holds the triangle (0,0,0), (1,0,0), (0,1,0), which faces +z. */
static void write_gltf(const char *path, const char *extra) {
    char text[1024];
    snprintf(text, sizeof text,
             "{\"asset\":{\"version\":\"2.0\"},%s\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],"
             "\"nodes\":[{\"mesh\":0},{\"children\":[2],\"translation\":[0,0,5]},{\"mesh\":0,\"scale\":[-2,1,1]}],"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":"
             "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}",
             extra);
    write_text(path, text);
}

TEST(gltf_nodes_are_placed_and_mirrored_ones_still_face_out) {
    write_gltf("two.gltf", "");
    lod_mesh mesh = load("two.gltf");
    lod_bounds b = lod_mesh_bounds(&mesh);
    assert_true(b.min[0] == -2 && b.max[0] == 1 && b.max[2] == 5);
    assert_int_equal(faces_towards(&mesh, (const float[]){0, 0, 100}), 2);
    lod_mesh_destroy(NULL, &mesh);
}

TEST(bad_models_are_refused_by_name) {
    write_gltf("packed.gltf", "\"extensionsUsed\":[\"KHR_mesh_quantization\"],");
    write_text("empty.obj", "");
    write_text("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n");
    write_text("nan.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n");
    write_text("index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    write_text("notes.txt", "hello");
    write_text("header.ply", "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\n");
    write_text("faces.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty "
                            "float z\nelement face 2\n"
                            "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    write_text("binary.ply",
               "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty double x\nend_header\n1234567");
    static const char *const cases[][2] = {{"packed.gltf", "KHR_mesh_quantization"},
                                           {"empty.obj", "empty"},
                                           {"points.obj", "no triangles"},
                                           {"nan.obj", "not a number"},
                                           {"index.obj", "index"},
                                           {"notes.txt", ".obj"},
                                           {"gone.obj", "No such file"},
                                           {"header.ply", "cut short"},
                                           {"faces.ply", "cut short"},
                                           {"binary.ply", "cut short"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lod_mesh mesh;
        problem p;
        assert_false(model_file_load(cases[i][0], &mesh, &p));
        assert_int_equal(p.status, 2);
        assert_contains(p.message, cases[i][0]);
        assert_contains(p.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_obj_loads_as_it_was),
        cmocka_unit_test(stl_facets_are_joined_except_at_creases),
        cmocka_unit_test(a_ply_keeps_its_colours_and_gets_normals),
        cmocka_unit_test(gltf_nodes_are_placed_and_mirrored_ones_still_face_out),
        cmocka_unit_test(bad_models_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

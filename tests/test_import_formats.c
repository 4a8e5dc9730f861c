/* OBJ, MTL, PLY, STL and OFF. */
#include "import/core/scanner.h"
#include <sys/resource.h>
#include <unistd.h>

#include "support/assets.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define POINTS "0 0 0\n1 0 0\n0 1 0\n"
#define VS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define INDICES "property list uchar int vertex_indices\n"
#define PLY(faces) "ply\nformat ascii 1.0\nelement vertex 3\n" XYZ "element face " #faces "\n" INDICES "end_header\n"
#define FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"

TEST(numbers_are_read_as_strtod_reads_them) {
    static const char *const good[] = {"0",
                                       "-.5",
                                       "+2.",
                                       "447000.001",
                                       "1E-3",
                                       "0.000000000000000000000000123",
                                       "123456789012345678901234567890",
                                       "0.12345678901234567890123",
                                       "1e-999"};
    static const char *const bad[] = {"", "-", ".", "1e", "1.2.3", "1,5", "0x10", "e5", "1f"};
    double value;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        double expected = strtod(good[i], NULL);
        assert_true(word_to_number((word){good[i], strlen(good[i])}, &value));
        assert_near(value, expected, fabs(expected) * (i < 5 ? 0 : 4e-16));
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(word_to_number((word){bad[i], strlen(bad[i])}, &value));
}

TEST(obj_has_relative_indices_continuations_and_colours) {
    asset a =
        load_text("a.obj",
                  "# C:\\models\\\nv 0 0 0 255 128 0\nv 1 0 \\\n 0\nv 0 1 0 1 1 1 # dark\nvt 0.25 0.75\nvn 0 2 0\n"
                  "f -3/-1/-1 -2/1/1\\\n-1/1/1\nv 9 9 9\n",
                  NULL);
    assert_bounds(&a, 0, BOX(0, 0, 0, 1, 1, 0), 0);
    const lod_vertex *v = vertex_at(a.levels, 0, 0, 0);
    assert_true(v->uv[0] == 0.25f && v->uv[1] == 0.25f && v->normal[1] == 1 && a.has_colors);
    assert_memory_equal(v->color, "\xff\x80\x00\xff", 4);
    assert_memory_equal(vertex_at(a.levels, 1, 0, 0)->color, "\xff\xff\xff\xff", 4);
    assert_memory_equal(vertex_at(a.levels, 0, 1, 0)->color, "\x01\x01\x01\xff", 4);
    asset_destroy(&a);
}

TEST(concave_polygons_keep_their_area_from_any_first_corner) {
    static const int keyhole[] = {1, 2, 3, 4, 1, 5, 8, 7, 6, 5}; /* A square with a square hole. */
    for (size_t start = 0; start < 2 * COUNT_OF(keyhole); start++) {
        bool reversed = start >= COUNT_OF(keyhole);
        char text[256] = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 2 1 0\nv 2 2 0\nv 1 2 0\nf";
        for (size_t i = 0; i < COUNT_OF(keyhole); i++)
            text_append(text, sizeof text, " %d", keyhole[(reversed ? start - i : start + i) % COUNT_OF(keyhole)]);
        text_append(text, sizeof text, "\n");
        asset a = load_text("hole.obj", text, NULL);
        assert_near(mesh_area(a.levels), 8, 1e-9);
        assert_int_equal(faces_towards(a.levels, (const float[]){0, 0, reversed ? -9 : 9}), 8);
        asset_destroy(&a);
    }
}

TEST(mtl_gives_colours_textures_and_masks) {
    assert_int_equal(shell("mkdir -p tree/Textures").status, 0);
    write_png("tree/Textures/Leaf Ä.PNG", 1, 2, "\xff\0\0\xff\0\0\xff\xff");
    write_png("tree/mask.png", 1, 2, "\xff\xff\xff\xff\0\0\0\xff");
    write_text("tree/my tree.mtl", "newmtl unused\nmap_Kd gone.png\nnewmtl old bark\nKd 1 0.5 0\nd 0.2\nnewmtl leaf\n"
                                   "Kd 0 0 0\nmap_Kd -s 1 1 1 -clamp on C:\\art\\leaf \xc4.png\nmap_d mask.png\n");
    asset a =
        load_text("tree/tree.obj", "mtllib my tree.mtl\n" VS "usemtl old bark\nf 1 2 3\nusemtl leaf\nf 1 2 3\n", NULL);
    assert_true(a.material_count == 2 && a.texture_count == 1 && a.levels->vertex_count == 6);
    const lod_vertex *bark = &a.levels->vertices[0], *leaf = &a.levels->vertices[5];
    assert_memory_equal(bark->color, "\xff\x80\x00\x33", 4);
    assert_memory_equal(leaf->color, "\xff\xff\xff\xff", 4);
    assert_true(a.materials[bark->material].maps[MAP_BASE_COLOR].texture == ASSET_NONE &&
                a.materials[bark->material].alpha_cutoff == 0);
    const asset_material *m = &a.materials[leaf->material];
    assert_true(m->maps[MAP_BASE_COLOR].texture == 0 && m->alpha_cutoff == 0.5f &&
                m->maps[MAP_BASE_COLOR].sampler.wrap[1] == ASSET_CLAMP);
    assert_memory_equal(a.textures->texels, "\xff\0\0\xff\0\0\xff\0", 8);
    asset_destroy(&a);
    attempt t = try_asset((asset_def){.path = "tree/tree.obj", .skip_textures = true});
    assert_true(t.ok && t.asset.texture_count == 1 && !t.asset.textures->texels);
    asset_destroy(&t.asset);
}

TEST(bad_textures_and_material_files_are_warnings) {
    static const char huge[] = "\0\0\2\0\0\0\0\0\0\0\0\0\x00\x50\x00\x50\x18\0"; /* A TGA of 20,480 pixels a side. */
    write_data("huge.tga", huge, sizeof huge);
    write_png("whole.png", 1, 2, "\xff\0\0\xff\0\0\xff\xff");
    assert_int_equal(shell("mkfifo pipe.png pipe.mtl && head -c 45 whole.png >cut.png").status, 0);
    static const char *const cases[][2] = {{"map_Kd gone.png", "cannot find the texture gone.png"},
                                           {"map_Kd pipe.png", "cannot find"},
                                           {"map_Kd bad.mtl", "not a PNG"},
                                           {"map_Kd cut.png", "cut short"},
                                           {"map_Kd huge.tga", "16384"},
                                           {"Kd 0,5 1 1", "bad.mtl:2: \"0,5\" has a decimal comma"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[64];
        snprintf(text, sizeof text, "newmtl m\n%s\n", cases[i][0]);
        write_text("bad.mtl", text);
        asset a = load_text("b.obj", "mtllib bad.mtl\nusemtl m\n" VS "f 1 2 3\n", cases[i][1]);
        assert_true(a.texture_count == 0 && a.materials->maps[MAP_BASE_COLOR].texture == ASSET_NONE && !a.has_colors);
        asset_destroy(&a);
    }
    asset a = load_text("c.obj", "mtllib pipe.mtl\nusemtl m\n" VS "f 1 2 3\n", "cannot find pipe.mtl");
    asset_destroy(&a);
}

TEST(ply_has_colours_and_textures_by_corner) {
    write_png("scan 1.png", 1, 1, "\1\2\3\4");
    asset a = load_text("scan.ply",
                        "ply\nformat ascii 1.0\ncomment TextureFile gone.png\ncomment TextureFile scan 1.png\n"
                        "element vertex 4\n" XYZ "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                        "element face 1\n" INDICES "property list uchar float texcoord\nproperty int texnumber\n"
                        "end_header\n0 0 0 200 100 0\n4 0 0 0 0 0\n0 2 0 0 0 0\nnan nan nan 0 0 0\n"
                        "3 0 1 2 6 0.5 0.25 1 0 0 1 1\n",
                        NULL);
    const lod_vertex *v = vertex_at(a.levels, 0, 0, 0);
    assert_true(v->normal[2] == 1 && v->uv[0] == 0.5f && v->uv[1] == 0.75f && a.texture_count == 1);
    assert_memory_equal(v->color, "\xc8\x64\x00\xff", 4);
    asset_destroy(&a);
}

static void put_bits(FILE *file, uint64_t bits, int size, bool big_endian) {
    for (int i = 0; i < size; i++)
        fputc((int)(bits >> 8 * (big_endian ? size - 1 - i : i) & 0xff), file);
}

TEST(binary_ply_is_read_in_both_byte_orders) {
    for (int big = 0; big < 2; big++) {
        FILE *file = fopen("binary.ply", "wb");
        require(file, "cannot write binary.ply");
        fprintf(file,
                "ply\r\nformat binary_%s_endian 1.0\r\nelement vertex 4\r\nproperty double x\r\nproperty short y\r\n"
                "property float z\r\nelement tristrips 1\r\nproperty list int int vertex_indices\r\nend_header\r\n",
                big ? "big" : "little");
        for (int v = 0; v < 4; v++) {
            put_bits(file, v % 2 ? 0x4000000000000000u : 0, 8, big); /* 2 */
            put_bits(file, v / 2 ? 0 : 0xfffd, 2, big);              /* -3 */
            put_bits(file, 0x3f000000, 4, big);                      /* 0.5 */
        }
        static const uint32_t strip[] = {5, 0, 1, 2, 3, UINT32_MAX};
        for (size_t i = 0; i < COUNT_OF(strip); i++)
            put_bits(file, strip[i], 4, big);
        fclose(file);
        asset a = load_asset("binary.ply", NULL);
        assert_bounds(&a, 0, BOX(0, -3, 0.5, 2, 0, 0.5), 0);
        assert_int_equal(faces_towards(a.levels, (const float[]){0, 0, 9}), 2);
        asset_destroy(&a);
        assert_int_equal(shell("head -c -3 binary.ply >cut.ply").status, 0);
        assert_refused("cut.ply", "cut short");
    }
}

TEST(binary_stl_may_have_any_header) {
    static const char *const headers[] = {"solid part", "\xff\xfeW", "\xef\xbb\xbfsolid"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        char bytes[134] = {[80] = 1, [111] = 0x40, [127] = 0x40}; /* Two floats are 2. */
        memset(bytes, ' ', 80);
        memcpy(bytes, headers[i], strlen(headers[i]));
        write_data("part.STL", bytes, sizeof bytes);
        asset a = load_asset("part.STL", NULL);
        assert_bounds(&a, 0, BOX(0, 0, 0, 2, 2, 0), 0);
        asset_destroy(&a);
        bytes[83] = 1;
        write_data("part.STL", bytes, sizeof bytes);
        if (i == 0)
            assert_refused("part.STL", "declares 16777217 triangles, and holds 1");
    }
}

TEST(off_has_normals_and_colours_by_vertex_or_face) {
    asset a = load_text("a.off",
                        "# title\nCNOFF3 2 0\n\n0 0 0 1 0 0 255 128 0 255\n1 0 0 1 0 0 0 0 0 255\n"
                        "0 1 0 1 0 0 0 0 0 255\n3 0 1 2\n3 0 1 2 0 0 200\n",
                        NULL);
    assert_true(a.levels->vertex_count == 6 && a.levels->vertices->normal[0] == 1);
    assert_memory_equal(a.levels->vertices[0].color, "\xff\x80\x00\xff", 4);
    assert_memory_equal(a.levels->vertices[5].color, "\x00\x00\xc8\xff", 4);
    asset_destroy(&a);
}

TEST(text_may_be_saved_in_any_way) {
    static const char *const files[][2] = {{"OBJ", VS "f 1 2 3\n"},
                                           {"PLY", PLY(1) POINTS "3 0 1 2\n"},
                                           {"STL", "solid é\n" FACET "endsolid\n"},
                                           {"OFF", "OFF\n3 1 0\n" POINTS "3 0 1 2\n"}};
    static const char *const filters[] = {"sed 's/$/\\r/'", "tr '\\n' '\\r'", "(printf '\\357\\273\\277'; cat)",
                                          "iconv -f UTF-8 -t UTF-16", "sed 's/ /\\t /g; G'"};
    for (size_t i = 0; i < COUNT_OF(files) * COUNT_OF(filters); i++) {
        char path[32];
        snprintf(path, sizeof path, "mon modèle.%s", files[i % COUNT_OF(files)][0]);
        write_text("clean", files[i % COUNT_OF(files)][1]);
        assert_int_equal(shell("cat clean | %s >'%s'", filters[i / COUNT_OF(files)], path).status, 0);
        asset a = load_asset(path, NULL);
        assert_near(mesh_area(a.levels), 0.5, 0);
        asset_destroy(&a);
    }
}

TEST(a_last_line_cut_short_is_left_out_with_a_warning) {
    static const char *const files[][2] = {{"a.obj", VS "f 1 2 3\nf 1 2"},
                                           {"a.obj", VS "f 1 2 3\nv 1 2e"},
                                           {"a.ply", PLY(2) POINTS "3 0 1 2\n3 0 1"},
                                           {"a.off", "OFF\n3 2 0\n" POINTS "3 0 1 2\n3 0 1"},
                                           {"a.stl", "solid\n" FACET "endso"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        asset a = load_text(files[i][0], files[i][1], "cut short");
        assert_int_equal(a.levels->index_count, 3);
        asset_destroy(&a);
    }
}

TEST(faults_are_refused_with_their_line) {
    static const char *const cases[][3] = {
        {"a.obj", VS "l 1 2 3\n", "no triangles"},
        {"a.obj", VS "v 0 nan 0\nf 1 2 3\n", ":4: a coordinate is infinite or not a number"},
        {"a.obj", VS "v 0 -1.#IND 0\nf 1 2 3\n", "not a number"},
        {"a.obj", VS "v 0 1e300 0\nf 1 2 4\n", "beyond"},
        {"a.obj", VS "f 1 2 3\r\nf 1 2 9", ":5: the vertex index in \"9\" is out of range"},
        {"a.obj", VS "f 1 2 -4\n", "out of range"},
        {"a.obj", VS "f 0 1 2\n", "out of range"},
        {"a.obj", "v 0,5 0 0\n", ":1: \"0,5\" has a decimal comma"},
        {"a.obj", VS "v 1 0", "cut short"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\n", "cut short"},
        {"a.ply", PLY(2) POINTS "3 0 1 2\n", "cut short"},
        {"a.ply", PLY(4000000000) POINTS, "too small"},
        {"a.ply", PLY(1) POINTS "3 0 1 3\n", ":13: a vertex index is out of range"},
        {"a.ply", PLY(1) "0 0 0 0\n" POINTS, ":10: the line has more values"},
        {"a.ply", PLY(1) "0 0 0\n1 0 0\n0 inf 0\n3 0 1 2\n", "infinite"},
        {"a.stl", "solid\n" FACET, "cut short"},
        {"a.stl", "solid\nfacet normal 0,0 0,0 1,0\nouter loop\nvertex 0,0 0 0\n", ":4: \"0,0\" has a decimal comma"},
        {"a.off", "OFF\n4000000000 1 0\n" POINTS, "cut short"},
        {"a.off", "OFF\n3 2 0\n" POINTS "3 0 1 2\n3 0 1 3", ":7: the index 3 is out of range"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text(cases[i][0], cases[i][1]);
        assert_refused(cases[i][0], cases[i][2]);
    }
    write_text("clean", VS "f 1 2 3\n");
    assert_int_equal(shell("iconv -f UTF-8 -t UTF-16LE clean >wide.obj").status, 0);
    assert_refused("wide.obj", "UTF-16");
}

/* The files are holes, which take no space on the disk. */
TEST(a_huge_file_is_refused_from_its_header) {
    char stl[84] = "solid";
    memcpy(stl + 80, &(uint32_t){60000000}, 4);
    write_data("huge.stl", stl, sizeof stl);
    write_text("huge.ply",
               "ply\nformat binary_little_endian 1.0\nelement vertex 3\nelement face 60000000\nend_header\n");
    write_text("huge.off", "OFF\n3 60000000 0\n");
    for (const char *const *path = KEYS("huge.stl", "huge.ply", "huge.off"); *path; path++) {
        assert_int_equal(truncate(*path, 84 + 50 * 60000000L), 0);
        assert_refused(*path, "more than 50 million triangles");
    }
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_between(usage.ru_maxrss, 1, 1500000); /* kB: half of one such file. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(obj_has_relative_indices_continuations_and_colours),
        cmocka_unit_test(concave_polygons_keep_their_area_from_any_first_corner),
        cmocka_unit_test(mtl_gives_colours_textures_and_masks),
        cmocka_unit_test(bad_textures_and_material_files_are_warnings),
        cmocka_unit_test(ply_has_colours_and_textures_by_corner),
        cmocka_unit_test(binary_ply_is_read_in_both_byte_orders),
        cmocka_unit_test(binary_stl_may_have_any_header),
        cmocka_unit_test(off_has_normals_and_colours_by_vertex_or_face),
        cmocka_unit_test(text_may_be_saved_in_any_way),
        cmocka_unit_test(a_last_line_cut_short_is_left_out_with_a_warning),
        cmocka_unit_test(faults_are_refused_with_their_line),
        cmocka_unit_test(a_huge_file_is_refused_from_its_header),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* glTF and GLB. JSON is written here with ' for ". */
#include <meshoptimizer.h>

#include "support/assets.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"

/* The triangle (0,0,0), (1,0,0), (0,1,0), which faces +z. */
#define TRIANGLE_URI "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"
#define ACCESSOR(view, offset, component, count, type)                                                                 \
    "{'bufferView':" #view ",'byteOffset':" #offset ",'componentType':" #component ",'count':" #count                  \
    ",'type':'" #type "'"
#define POSITIONS ACCESSOR(0, 0, 5126, 3, VEC3) "}"
#define MESH(attributes, more) "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" more "}]}]"

/* A file with one triangle, in which `changes` replace top-level keys. The caller frees it. */
static char *make_gltf(const char *changes) {
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}]," MESH(
                 "", "") ",'accessors':[" POSITIONS "],"
                         "'bufferViews':[{'buffer':0,'byteLength':36},{'buffer':1,'byteLength':256}],"
                         "'buffers':[{'byteLength':36,'uri':'" TRIANGLE_URI
                         "'},{'byteLength':256,'uri':'my%%20data.bin'}],%s}",
             changes);
    for (char *c = strchr(text, '\''); c; c = strchr(c, '\''))
        *c = '"';
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    require(json, "%s in %s", error.text, text);
    char *dumped = json_dumps(json, 0);
    json_decref(json);
    return dumped;
}

/* The data is the second view's. */
static void write_gltf(const char *changes, const void *data, size_t size) {
    char padded[256] = {0}, *text = make_gltf(changes);
    memcpy(padded, data, size);
    write_data("my data.bin", padded, sizeof padded);
    write_text("a.gltf", text);
    free(text);
}

static asset load_gltf(const char *changes, const void *data, size_t size) {
    write_gltf(changes, data, size);
    return load_asset("a.gltf", NULL);
}

TEST(only_the_default_scene_is_placed_and_mirrors_still_face_out) {
    asset a = load_gltf("'scene':1,'scenes':[{'nodes':[3]},{'nodes':[0,1]}],'nodes':["
                        "{'mesh':0,'rotation':[0,0,0.70710678,0.70710678],'scale':[3,1,1]},"
                        "{'children':[2],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,5,1]},{'mesh':0,'scale':[-2,1,1]},"
                        "{'mesh':0,'translation':[9,9,9]}]",
                        "", 0);
    assert_bounds(&a, 0, BOX(-2, 0, 0, 0, 3, 5), 1e-6);
    assert_int_equal(faces_towards(a.levels, (const float[]){0, 0, 100}), 2);
    asset_destroy(&a);
}

TEST(normals_follow_a_non_uniform_mirror) {
    static const float normals[] = {0.6f, 0, 0.8f, 0.6f, 0, 0.8f, 0.6f, 0, 0.8f};
    asset a = load_gltf("'nodes':[{'mesh':0,'scale':[-0.75,1,1]}]," MESH(
                            ",'NORMAL':1", "") ",'accessors':[" POSITIONS "," ACCESSOR(1, 0, 5126, 3, VEC3) "}]",
                        normals, sizeof normals);
    assert_near(a.levels->vertices->normal[0], -sqrt(0.5), 1e-6);
    assert_near(a.levels->vertices->normal[2], sqrt(0.5), 1e-6);
    asset_destroy(&a);
}

TEST(strips_and_fans_of_quantized_strided_sparse_vertices_are_read) {
    static const int16_t data[] = {-32768, 0, 0, 9, 0,     0, 0, 9, -32767, 32767, 0, 9, 7, 7,
                                   7,      9, 3, 0, 32767, 0, 0, 1, 2,      3,     0, 1, 3, 2};
    for (int fan = 0; fan < 2; fan++) {
        char text[1024];
        snprintf(
            text, sizeof text,
            MESH("", ",'mode':%d,'indices':%d") ",'bufferViews':[{'buffer':1,'byteLength':32,'byteStride':8},"
                                                "{'buffer':1,'byteOffset':32,'byteLength':24}],'accessors':[" ACCESSOR(
                                                    0, 0, 5122, 4,
                                                    VEC3) ",'normalized':true,'sparse':{'count':1,'indices':{'"
                                                          "bufferView':1,'componentType':5123},"
                                                          "'values':{'bufferView':1,'byteOffset':2}}}," ACCESSOR(
                                                              1, 8, 5123, 4, SCALAR) "}," ACCESSOR(1, 16, 5123, 4,
                                                                                                   SCALAR) "}]",
            5 + fan, 1 + fan);
        asset a = load_gltf(text, data, sizeof data);
        assert_bounds(&a, 0, BOX(-1, 0, 0, 0, 1, 0), 0);
        assert_int_equal(faces_towards(a.levels, (const float[]){0, 0, 9}), 2);
        assert_int_equal(open_edges(a.levels), 4);
        asset_destroy(&a);
    }
}

TEST(materials_give_colour_texture_transform_and_mask) {
    write_png("leaf é.png", 1, 1, "\1\2\3\4");
    static const float data[] = {1, 0, 1, 0, 1, 0, 1, 0.5f, 0, 1, 0.5f, 0, 1, 0.5f, 0};
    asset a = load_gltf(
        MESH(",'TEXCOORD_1':1,'COLOR_0':2", ",'material':1") ",'accessors':[" POSITIONS "," ACCESSOR(
            1, 0, 5126, 3, VEC2) "}," ACCESSOR(1, 24, 5126, 3,
                                               VEC3) "}],'materials':[{},{'alphaMode':'MASK','alphaCutoff':0.25,"
                                                     "'doubleSided':true,'pbrMetallicRoughness':{'baseColorFactor':[0."
                                                     "5,0.5,1,0.4],'baseColorTexture':{'index':0,"
                                                     "'texCoord':1,'extensions':{'KHR_texture_transform':{'offset':[5,"
                                                     "6],'scale':[2,3],'rotation':1.57079633}}}}}],"
                                                     "'textures':[{'source':0,'sampler':0}],'samplers':[{'wrapS':33071,"
                                                     "'wrapT':33648}],"
                                                     "'images':[{'uri':'leaf%20%C3%A9.png'}]",
        data, sizeof data);
    const lod_vertex *v = a.levels->vertices;
    assert_memory_equal(v->color, "\xbc\x89\x00\x66", 4);
    assert_near(v->uv[0], 5, 1e-6);
    assert_near(v->uv[1], 4, 1e-6);
    const asset_material *m = a.materials;
    assert_true(a.material_count == 1 && m->double_sided && m->alpha_cutoff == 0.25f &&
                m->maps[MAP_BASE_COLOR].texture == 0);
    assert_true(m->maps[MAP_BASE_COLOR].sampler.wrap[0] == ASSET_CLAMP &&
                m->maps[MAP_BASE_COLOR].sampler.wrap[1] == ASSET_MIRROR);
    assert_memory_equal(a.textures->texels, "\1\2\3\4", 4);
    asset_destroy(&a);
}

TEST(glass_blends_and_an_unreadable_texture_is_a_warning) {
    write_gltf(MESH("", ",'material':0") ",'textures':[{}],'materials':[{'alphaMode':'BLEND','extensions':{"
                                         "'KHR_materials_pbrSpecularGlossiness':{'specularFactor':[0,0,0],'"
                                         "diffuseFactor':[1,0,0,0.2],'"
                                         "diffuseTexture':{'index':0}}}}]",
               "", 0);
    asset a = load_asset("a.gltf", "no PNG, JPEG or WebP");
    assert_memory_equal(a.levels->vertices->color, "\xff\0\0\x33", 4);
    assert_int_equal(a.materials->alpha_mode, ALPHA_BLEND);
    asset_destroy(&a);
}

TEST(instances_are_placed_and_node_names_make_a_chain) {
    asset a = load_gltf("'nodes':[{'name':'Rock_LOD0','children':[1]},{'mesh':0,'scale':[2,2,2],'extensions':{"
                        "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}},{'mesh':0,'name':'Rock_LOD1'}]",
                        "", 0);
    assert_int_equal(a.levels->index_count, 9);
    assert_bounds(&a, 0, BOX(0, 0, 0, 4, 4, 0), 0);
    assert_bounds(&a, 1, BOX(0, 0, 0, 1, 1, 0), 0);
    asset_destroy(&a);
}

TEST(joints_place_a_skinned_mesh) {
    static const struct {
        float binds[2][16];
        uint8_t joints[3][4], weights[3][4];
    } data = {{{[0] = 2, [5] = 2, [10] = 2}, {[0] = 2, [5] = 2, [10] = 2}}, {{0}, {1}, {0, 1}}, {{255}, {255}, {9, 9}}};
    asset a = load_gltf("'nodes':[{'mesh':0,'skin':0,'translation':[50,0,0]},{'children':[2],'translation':[0,0,1]},"
                        "{'translation':[0,0,4]}],'skins':[{'joints':[1,2],'inverseBindMatrices':1}]," MESH(
                            ",'JOINTS_0':2,'WEIGHTS_0':3",
                            "") ",'accessors':[" POSITIONS
                                "," ACCESSOR(1, 0, 5126, 2, MAT4) "}," ACCESSOR(1, 128, 5121, 3, VEC4) "}," ACCESSOR(
                                    1, 140, 5121, 3, VEC4) ",'normalized':true}]",
                        &data, sizeof data);
    assert_true(vertex_at(a.levels, 0, 0, 1) && vertex_at(a.levels, 2, 0, 5) && vertex_at(a.levels, 0, 2, 3));
    asset_destroy(&a);
}

#define PACKED(mode, filter, stride)                                                                                   \
    "{'buffer':9,'byteLength':0,'extensions':{'EXT_meshopt_compression':{'buffer':1,'byteOffset':%d,'byteLength':%zu," \
    "'count':3,'mode':'" #mode "','filter':'" #filter "','byteStride':" #stride "}}}"

TEST(meshopt_compression_is_unpacked_with_its_filters) {
    static const uint32_t positions[9] = {0, 0, 0, 0xff000003, 0, 0, 0, 0x02000001, 0}; /* 3 / 2 and 1 * 4. */
    static const uint8_t colors[3][4] = {{100, 50, 10, 255}, {100, 50, 10, 255}, {100, 50, 10, 255}};
    unsigned char data[256] = {0};
    const size_t sizes[] = {meshopt_encodeVertexBuffer(data, 120, positions, 3, 12),
                            meshopt_encodeIndexBuffer(data + 120, 40, (const unsigned[]){0, 2, 1}, 3),
                            meshopt_encodeVertexBuffer(data + 160, 96, colors, 3, 4)};
    char text[2048];
    snprintf(
        text, sizeof text,
        MESH(",'COLOR_0':2", ",'indices':1") ",'extensionsRequired':['EXT_meshopt_compression'],'accessors':[" POSITIONS
                                             "," ACCESSOR(1, 0, 5123, 3, SCALAR) "}," ACCESSOR(
                                                 2, 0, 5121, 3,
                                                 VEC4) ",'normalized':true}],"
                                                       "'bufferViews':[" PACKED(ATTRIBUTES, EXPONENTIAL, 12) "," PACKED(
                                                           TRIANGLES, NONE, 2) "," PACKED(ATTRIBUTES, COLOR, 4) "]",
        0, sizes[0], 120, sizes[1], 160, sizes[2]);
    asset a = load_gltf(text, data, sizeof data);
    assert_bounds(&a, 0, BOX(0, 0, 0, 1.5, 4, 0), 0);
    assert_true(a.levels->vertices->normal[2] == -1);
    assert_memory_equal(a.levels->vertices->color, "\xc4\xaf\x6e\xff", 4); /* Linear 140, 110 and 40. */
    asset_destroy(&a);
    data[0] = 0;
    write_gltf(text, data, sizeof data);
    assert_refused("a.gltf", "meshopt_compression");
}

TEST(a_glb_is_read_whole_or_refused) {
    char *text = make_gltf("'buffers':[{'byteLength':36}]"), bytes[1024] = {0};
    uint32_t length = ((uint32_t)strlen(text) + 3) / 4 * 4, size = 28 + length + 36;
    memcpy(bytes, (const uint32_t[]){0x46546c67, 2, size, length, 0x4e4f534a}, 20);
    memcpy(bytes + 20, text, strlen(text) + 1);
    memcpy(bytes + 20 + length, (const uint32_t[]){36, 0x004e4942}, 8);
    memcpy(bytes + 28 + length, (const float[]){0, 0, 0, 7, 0, 0, 0, 8, 0}, 36);
    free(text);
    write_data("a.GLB", bytes, size);
    asset a = load_asset("a.GLB", NULL);
    assert_bounds(&a, 0, BOX(0, 0, 0, 7, 8, 0), 0);
    asset_destroy(&a);
    for (size_t cut = 4; cut < size; cut += 13) {
        write_data("a.GLB", bytes, cut);
        assert_refused("a.GLB", "cut short");
    }
}

TEST(faults_and_bombs_are_refused) {
    assert_int_equal(shell("mkfifo pipe.bin").status, 0);
    static const char *const cases[][2] = {
        {"'extensionsRequired':['ACME_voxels']", "ACME_voxels"},
        {"'asset':{'version':'1.0'}", "only glTF 2.0"},
        {"'nodes':[{'mesh':0,'children':[1]},{'children':[0]}]", "cycle"},
        {"'nodes':[{'children':[1,1]},{'mesh':0}]", "two parents"},
        {"'nodes':[{'mesh':1}]", "out of range"},
        {"'nodes':[{'mesh':0,'scale':[1e300,1,1]}]", "beyond"},
        {"'nodes':[{}]", "no triangles"},
        {"'buffers':[{'byteLength':36,'uri':'pipe.bin'}]", "regular file"},
        {"'buffers':[{'byteLength':999,'uri':'my data.bin'}]", "cut short"},
        {"'accessors':[" ACCESSOR(0, 4, 5126, 3, VEC3) "}]", "past the end"},
        {"'accessors':[" ACCESSOR(1, 0, 5126, 3, VEC3) "}]", "not a number"},
        {"'accessors':[{'componentType':5126,'count':90000000,'type':'VEC3'}]", "no data"},
        {MESH("", ",'indices':1") ",'accessors':[" POSITIONS "," ACCESSOR(1, 0, 5121, 3, SCALAR) "}]", "out of range"},
        {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}],'accessors':"
         "[" POSITIONS ",{'count':10000001}]",
         "more than 10 million nodes or instances"},
        {MESH("", ",'indices':1,'extensions':{'KHR_draco_mesh_compression':{'bufferView':1,'attributes':{'POSITION':0}}"
                  "}") ",'accessors':[{'componentType':5126,'count':3,'type':'VEC3'},{'componentType':5123,'count':3,'"
                       "type':'SCALAR'}]",
         "KHR_draco_mesh_compression, so convert it with"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_gltf(cases[i][0], "\xff\xff\xff\x7f", 4);
        assert_refused("a.gltf", cases[i][1]);
    }
    write_text("a.gltf", "{\n\"asset\":");
    assert_refused("a.gltf", ":2: it is cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_default_scene_is_placed_and_mirrors_still_face_out),
        cmocka_unit_test(normals_follow_a_non_uniform_mirror),
        cmocka_unit_test(strips_and_fans_of_quantized_strided_sparse_vertices_are_read),
        cmocka_unit_test(materials_give_colour_texture_transform_and_mask),
        cmocka_unit_test(glass_blends_and_an_unreadable_texture_is_a_warning),
        cmocka_unit_test(instances_are_placed_and_node_names_make_a_chain),
        cmocka_unit_test(joints_place_a_skinned_mesh),
        cmocka_unit_test(meshopt_compression_is_unpacked_with_its_filters),
        cmocka_unit_test(a_glb_is_read_whole_or_refused),
        cmocka_unit_test(faults_and_bombs_are_refused),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

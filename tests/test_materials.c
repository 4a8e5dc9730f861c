/* glTF's materials, as they are drawn. */
#include <webp/encode.h>

#include "support/assets.h"
#include "support/gltf_writer.h"
#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"

#define BLACK_WORLD "'sky_color':'#000000','haze_color':'#000000','ground_color':'#000000'"
#define NO_LIGHT BLACK_WORLD ",'sun_color':'#000000','ambient_color':'#000000'"
#define SKY_LIGHT BLACK_WORLD ",'sun_color':'#000000','ambient_color':'#ffffff'"
#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"
#define NEAREST "'magFilter':9728,'minFilter':9728"

static const char *const methods[] = {"fixed", "dlod", "dlod:source=collapse", "remesh", "collapse", "cluster"};

/* From 1 away, make_wall just fills the picture. */
static void write_scene(const char *environment, double distance) {
    write_quoted("a.json",
                 "{'format':1,'frames':2,'level':'a.gltf','environment':{%s%s'haze_distance':1e6},"
                 "'camera':{'fov':90,'route':[{'eye':[0,0,%g],'target':[0,0,0]}]}}",
                 environment, *environment ? "," : "", distance);
}

/* Texture 0 is red and green above blue and white. Texture 1 is one texel of this colour. */
static gltf_writer begin_with_textures(const char *texel) {
    write_png("four.png", 2, 2, "\xff\0\0\xff\0\xff\0\xff\0\0\xff\xff\xff\xff\xff\xff");
    write_png("one.png", 1, 1, texel);
    gltf_writer w = gltf_begin();
    gltf_add_texture(&w, "four.png", NEAREST);
    gltf_add_texture(&w, "one.png", "");
    return w;
}

static void write_wall(lod_mesh mesh, const char *material, const char *texel, const char *node) {
    gltf_writer w = begin_with_textures(texel);
    gltf_add(&w, "nodes", "{'mesh':%d%s}", gltf_add_mesh(&w, "wall", mesh, gltf_add(&w, "materials", "{%s}", material)),
             node);
    gltf_finish(&w, "a.gltf");
}

static void assert_color(const char *flags, double x, double y, int red, int green, int blue) {
    image picture = take_shot("--scene a.json --method full --size 32x32 %s", flags);
    const uint8_t *rgb = color_at(&picture, x, y);
    require(abs(rgb[0] - red) <= 3 && abs(rgb[1] - green) <= 3 && abs(rgb[2] - blue) <= 3, "%d %d %d is not %d %d %d",
            rgb[0], rgb[1], rgb[2], red, green, blue);
    image_destroy(&picture);
}

TEST(each_map_has_its_own_uv_set_and_glow_needs_no_light) {
    write_scene(NO_LIGHT, 1);
    write_wall(make_wall(2),
               "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},'emissiveFactor':[1,0.5,0],"
               "'emissiveTexture':{'index':0,'texCoord':1}",
               "\0\0\0\0", "");
    assert_color("--show base-color", 0.25, 0.25, 255, 0, 0);
    assert_color("", 0.25, 0.25, 255, 188, 0); /* Half of the light is 188 in sRGB. */
    write_wall(make_wall(2), "'pbrMetallicRoughness':{'baseColorFactor':[0.5,0,1,1]}," UNLIT, "\0\0\0\0", "");
    assert_color("", 0.5, 0.5, 188, 0, 255);
}

TEST(occlusion_dims_the_sky_light_and_metal_mirrors_the_sky) {
    write_scene(SKY_LIGHT, 1);
    write_wall(make_wall(2), "'pbrMetallicRoughness':{'metallicFactor':0}", "\0\0\0\xff", "");
    assert_color("", 0.5, 0.5, 225, 225, 225); /* A wall gets three quarters of it. */
    write_wall(make_wall(2),
               "'pbrMetallicRoughness':{'metallicFactor':0},'occlusionTexture':{'index':1,'strength':0.5}",
               "\0\xff\xff\xff", "");
    assert_color("", 0.5, 0.5, 165, 165, 165);
    /* Roughness is green and metal is blue. A mirror shows the ground below its middle. */
    write_scene("'sun_color':'#000000','ambient_color':'#000000','sky_color':'#0000ff','haze_color':'#0000ff'", 1);
    write_wall(make_wall(2), "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':1}}", "\xff\0\xff\xff", "");
    assert_color("", 0.5, 0.05, 0, 0, 255);
    write_wall(make_wall(2), "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':1}}", "\xff\xff\0\xff", "");
    assert_color("", 0.5, 0.05, 0, 0, 0);
}

/* The texel leans 0.6 towards the picture's top. */
TEST(a_normal_map_follows_given_or_derived_tangents_through_a_mirror) {
    static const char material[] = "'normalTexture':{'index':1},'doubleSided':true", up[] = "\x80\xcc\xe6\xff",
                      right[] = "\xcc\x80\xe6\xff";
    write_scene(NO_LIGHT, 1);
    write_wall(make_wall(2), material, up, "");
    assert_color("--show normals", 0.5, 0.5, 128, 204, 230);
    write_wall(make_wall(2), material, up, ",'scale':[-1,1,1]");
    assert_color("--show normals", 0.5, 0.5, 128, 204, 230);
    write_wall(make_wall(2), material, right, ",'scale':[-1,1,1]");
    assert_color("--show normals", 0.5, 0.5, 51, 128, 230);
    lod_mesh turned = make_wall(2);
    for (uint32_t v = 0; v < turned.vertex_count; v++)
        memcpy(turned.vertices[v].tangent, (const int8_t[]){0, 127, 0, -127}, 4);
    write_wall(turned, material, up, "");
    assert_color("--show normals", 0.5, 0.5, 204, 128, 230);
}

TEST(only_a_double_sided_material_is_seen_from_behind) {
    write_scene(NO_LIGHT, -1);
    write_wall(make_wall(2), UNLIT, "\0\0\0\0", "");
    assert_color("", 0.5, 0.5, 0, 0, 0);
    write_wall(make_wall(2), UNLIT, "\0\0\0\0", ",'scale':[1,1,-1]");
    assert_color("", 0.5, 0.5, 255, 255, 255);
    write_wall(make_wall(2), "'doubleSided':true", "\0\0\0\0", "");
    assert_color("--show normals", 0.5, 0.5, 128, 128, 0);
}

TEST(objects_blend_from_far_to_near_and_alpha_0_draws_nothing) {
    static const char *const colors[] = {"1,0,0,0.5", "0,1,0,0.5", "0,0,1,0"};
    write_scene(NO_LIGHT, 1);
    for (int order = -1; order <= 1; order += 2) {
        gltf_writer w = gltf_begin();
        for (int i = 0; i < 3; i++) {
            gltf_add(&w, "materials", "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[%s]}," UNLIT "}",
                     colors[i]);
            gltf_add(&w, "nodes", "{'mesh':%d,'translation':[0,0,%g]}", gltf_add_mesh(&w, "pane", make_wall(2), i),
                     0.1 * order * i);
        }
        gltf_finish(&w, "a.gltf");
        assert_color("", 0.5, 0.5, order > 0 ? 137 : 188, order > 0 ? 188 : 137, 0);
    }
}

TEST(glass_gets_no_impostor) {
    write_scene(NO_LIGHT, 1);
    write_wall(make_wall(2), "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.25]}," UNLIT,
               "\0\0\0\0", "");
    image picture = take_shot("--scene a.json --method dlod:impostor=on --pixel-error 100 --size 32x32");
    assert_near(color_at(&picture, 0.5, 0.5)[0], 137, 2);
    image_destroy(&picture);
}

#define WAVY "'normalTexture':{'index':2},'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.5"

TEST(every_method_keeps_tangents_and_the_second_uvs) {
    write_waves("waves.png");
    write_scene(NO_LIGHT, 1.8);
    gltf_writer w = begin_with_textures("\0\0\0\0");
    gltf_add_texture(&w, "waves.png", "");
    gltf_add(&w, "materials", "{" WAVY ",'baseColorTexture':{'index':2,'texCoord':1}}}");
    gltf_add(&w, "nodes", "{'mesh':%d}", gltf_add_mesh(&w, "ball", make_ball(32, 0), 0));
    gltf_finish(&w, "a.gltf");
    for (int normals = 0; normals < 2; normals++) {
        const char *flags =
            normals ? "--scene a.json --size 96x96 --show normals" : "--scene a.json --size 96x96 --show base-color";
        image full = take_shot("%s --method full", flags);
        for (size_t m = 0; m < COUNT_OF(methods); m++) {
            image own = take_shot("%s --method %s --pixel-error 0.5", flags, methods[m]);
            size_t off = pixels_off(&full, &own, 40);
            require(off < 300, "%s has %zu of about 3,200 pixels off under %s", methods[m], off, flags);
            image_destroy(&own);
        }
        image_destroy(&full);
    }
}

static double flip_with_coarse_material(const char *material) {
    gltf_writer w = begin_with_textures("\0\0\0\0");
    gltf_add_texture(&w, "waves.png", "");
    gltf_add(&w, "materials", "{" WAVY "}}");
    gltf_add(&w, "materials", "{%s}", material);
    for (int level = 0; level < 2; level++)
        gltf_add(&w, "nodes", "{'name':'Ball_LOD%d','mesh':%d}", level,
                 gltf_add_mesh(&w, "", make_ball(level ? 24 : 32, 0), level));
    gltf_finish(&w, "a.gltf");
    json_t *result = shell_json(
        "lodbench run --scene a.json --methods dlod:source=authored --size 96x96 --laps 1 --warmup 0 --json");
    double flip = json_number_at(method_of(result, 0), "quality.flip_mean");
    json_decref(result);
    return flip;
}

TEST(an_authored_level_is_judged_with_its_own_material) {
    write_waves("waves.png");
    write_scene("", 1.8);
    double sound = flip_with_coarse_material(WAVY "}");
    assert_true(sound > 0);
    assert_between(flip_with_coarse_material("'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.5}"),
                   3 * sound, 1);
    assert_between(flip_with_coarse_material(WAVY "},'emissiveFactor':[1,0,1]"), 3 * sound, 1);
}

TEST(specular_glossiness_is_converted) {
    write_wall(make_wall(2),
               "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.5,"
               "0.04],'glossinessFactor':0.75}}",
               "\0\0\0\0", "");
    asset a = load_asset("a.gltf", NULL);
    assert_near(a.materials->metallic, 1, 0.01);
    assert_near(a.materials->roughness, 0.25, 1e-6);
    assert_true(a.levels->vertices->color[0] == 255 && abs(a.levels->vertices->color[1] - 188) <= 1);
    asset_destroy(&a);
}

static void write_with_texture(const char *texture, const char *uri, const char *more) {
    gltf_writer w = gltf_begin();
    gltf_add(&w, "images", "{'uri':'%s'}", uri);
    gltf_add(&w, "textures", "{'extensions':{'%s':{'source':0}}}", texture);
    gltf_add(&w, "materials", "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}%s}", more);
    gltf_add(&w, "nodes", "{'mesh':%d}", gltf_add_mesh(&w, "", make_wall(2), 0));
    json_object_set_new(w.root, "extensionsRequired", quoted_json("['%s']", texture));
    gltf_finish(&w, "a.gltf");
}

TEST(webp_loads_ktx2_gets_no_verdict_and_other_extensions_are_noted) {
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t *)"\x10\x80\xf0\xff", 1, 1, 4, &webp);
    write_data("a.webp", webp, size);
    WebPFree(webp);
    write_scene(NO_LIGHT, 1);
    write_with_texture("EXT_texture_webp", "a.webp", ",'extensions':{'KHR_materials_sheen':{}}");
    assert_color("--show base-color", 0.5, 0.5, 0x10, 0x80, 0xf0);
    assert_contains(shell_ok("lodbench run --scene a.json" BRIEF "--json | jq .notes").out, "KHR_materials_sheen");
    write_text("a.ktx2", "\xabKTX 20\xbb\r\n\x1a\n");
    write_with_texture("KHR_texture_basisu", "a.ktx2", "");
    assert_contains(shell_refused("--allow-missing", "lodbench compare --scene a.json" BRIEF).err, "ktxdecompress");
}

TEST(obj_materials_map_onto_it) {
    write_png("n.png", 1, 1, "\x80\xcc\xe6\xff");
    write_text("a.mtl", "newmtl a\nKd 1 1 1\nKe 1 0 0\nPr 0.3\nNs 900\nPm 1\nd 0.5\nnorm -bm 2 n.png\n");
    asset a = load_text(
        "a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3\n", NULL);
    const asset_material *m = a.materials;
    assert_true(m->roughness == 0.3f && m->metallic == 1 && m->normal_scale == 2 && material_has(m, MAP_NORMAL));
    assert_true(m->alpha_mode == ALPHA_BLEND && m->opacity == 0.5f && m->double_sided);
    assert_near(m->emissive[0], 1, 1e-6);
    assert_memory_equal(a.levels->vertices->tangent, "\x7f\0\0\x7f", 4);
    asset_destroy(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_map_has_its_own_uv_set_and_glow_needs_no_light),
        cmocka_unit_test(occlusion_dims_the_sky_light_and_metal_mirrors_the_sky),
        cmocka_unit_test(a_normal_map_follows_given_or_derived_tangents_through_a_mirror),
        cmocka_unit_test(only_a_double_sided_material_is_seen_from_behind),
        cmocka_unit_test(objects_blend_from_far_to_near_and_alpha_0_draws_nothing),
        cmocka_unit_test(glass_gets_no_impostor),
        cmocka_unit_test(every_method_keeps_tangents_and_the_second_uvs),
        cmocka_unit_test(an_authored_level_is_judged_with_its_own_material),
        cmocka_unit_test(specular_glossiness_is_converted),
        cmocka_unit_test(webp_loads_ktx2_gets_no_verdict_and_other_extensions_are_noted),
        cmocka_unit_test(obj_materials_map_onto_it),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* What `tune` keeps, what it writes, and what it refuses. */
#include "base/numbers.h"
#include "mesh/mesh.h"
#include "support/assets.h"
#include "support/characters.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "support/tuning.h"

static json_t *item(const json_t *root, const char *list, double index) {
    json_t *found = json_array_get(json_at(root, list), (size_t)index);
    require(found, "%s has no item %g", list, index);
    return found;
}

static size_t level_count(const json_t *result) {
    return json_array_size(json_at(result, "levels"));
}

static json_t *first_primitive(const json_t *root, const char *node) {
    return item(item(root, "meshes", json_number_at(node_named(root, node), "mesh")), "primitives", 0);
}

/* A textured ball under a turned and scaled parent, with a mirrored one and two that share a mesh. */
static void write_machine(const char *path) {
    write_waves("waves.png");
    gltf_writer w = gltf_begin();
    gltf_add_texture(&w, "waves.png", "'wrapS':33648");
    gltf_add(&w, "materials",
             "{'name':'Paint','extras':{'id':9007199254740993},'pbrMetallicRoughness':{'metallicFactor':0,'"
             "baseColorTexture':"
             "{'index':0,'extensions':{'KHR_texture_transform':{'rotation':0.4,'scale':[2,2]}}}}}");
    json_object_set_new(w.root, "extensionsUsed", quoted_json("['KHR_texture_transform']"));
    gltf_add(
        &w, "nodes",
        "{'name':'Machine','children':[1,2,3,4],'scale':[3,3,3],'rotation':[0,0.6,0,0.8],'extras':{'kind':'prop'}}");
    gltf_add(&w, "nodes", "{'name':'Body','mesh':%d,'translation':[0,1,0],'extras':{'mass':4}}",
             gltf_add_mesh(&w, "", make_ball(20, 0.05f), 0));
    gltf_add(&w, "nodes", "{'name':'Lid-col','mesh':%d,'translation':[0,2.3,0],'scale':[-0.5,0.3,0.5]}",
             gltf_add_mesh(&w, "", make_ball(12, 0), 0));
    const int wheel = gltf_add_mesh(&w, "Wheel", make_ball(12, 0), 0);
    for (int side = -1; side < 2; side += 2)
        gltf_add(&w, "nodes", "{'name':'Wheel%d','mesh':%d,'translation':[%d,0,0],'scale':[0.4,0.4,0.4]}", side + 1,
                 wheel, side);
    gltf_add_slide(&w, "open", 2, (const float[]){0, 2.3f, 0, 0, 3, 0});
    gltf_finish(&w, path);
}

TEST(a_model_keeps_all_that_it_had_and_gains_levels) {
    write_machine("machine.gltf");
    json_t *result = shell_json("lodbench tune machine.gltf -o machine.glb --json" SMALL),
           *before = read_json("machine.gltf"), *after = read_glb("machine.glb");
    assert_between((double)level_count(result), 3, 8);
    for (const char *const *key = KEYS("materials", "textures", "samplers", "animations", "scenes"); *key; key++)
        require(json_equal(json_at(before, *key), json_at(after, *key)), "%s changed", *key);
    for (uint32_t i = 0; i < 5; i++)
        for (const char *const *key = KEYS("name", "translation", "rotation", "scale", "extras"); *key; key++)
            assert_true(json_agree(item(before, "nodes", i), item(after, "nodes", i), *key));
    assert_null(json_at(node_named(after, "Body"), "mesh"));
    assert_int_equal(json_array_size(json_at(node_named(after, "Body"), "children")), level_count(result));
    assert_true(json_equal(first_primitive(after, "Body_LOD0"), item(item(before, "meshes", 0), "primitives", 0)));
    assert_non_null(json_at(first_primitive(after, "Body_LOD2"), "attributes.TEXCOORD_1"));
    assert_true(json_agree(node_named(after, "Wheel0_LOD2"), node_named(after, "Wheel2_LOD2"), "mesh"));
    assert_non_null(node_named(after, "Lid_LOD0-col"));
    assert_non_null(node_named(after, "Lid_LOD1"));
    assert_true(path_exists(json_text_at(item(result, "levels", 1), "picture")));
    assert_reads_back(result);
    assert_valid_gltf("machine.glb");
    assert_true(full_mesh_flip("machine.gltf", "machine.glb") == 0);
    shell_ok("lodbench audit machine.glb");
    json_decref(result);
    json_decref(before);
    json_decref(after);
}

static void write_ball(const char *path) {
    gltf_writer w = gltf_begin();
    gltf_add(&w, "nodes", "{'name':'Ball','mesh':%d,'scale':[2,2,2]}", gltf_add_mesh(&w, "", make_ball(12, 0), -1));
    gltf_finish(&w, path);
}

TEST(each_engines_threshold_is_met_at_the_switch_distance) {
    write_ball("ball.gltf");
    json_t *result = shell_json(
               "lodbench tune ball.gltf -o msft.glb --engine msft --size 180x240 --fov 40 --pixel-error 2 --json"),
           *file = read_glb("msft.glb");
    const double tangent = tan(20 * PI / 180);
    assert_between((double)level_count(result), 3, 8);
    assert_int_equal(json_array_size(json_at(node_named(file, "Ball"), "children")), 1);
    const json_t *first = node_named(file, "Ball_LOD0");
    assert_int_equal(json_array_size(json_at(first, "extensions.MSFT_lod.ids")), level_count(result) - 1);
    assert_int_equal(json_array_size(json_at(first, "extras.MSFT_screencoverage")), level_count(result));
    for (uint32_t i = 1; i < level_count(result); i++) {
        const json_t *level = item(result, "levels", i);
        const double distance = json_number_at(level, "switch_distance");
        assert_near(json_number_at(level, "error") * 240 / (2 * tangent * (distance - 2)), 2, 1e-3);
        assert_near(json_number_at(level, "unity_screen_height"), 4 / (2 * distance * tangent), 1e-4);
        assert_near(json_number_at(level, "unreal_screen_size"), 240.0 / 180 * 2 / (distance * tangent), 1e-4);
        assert_near(json_number_at(item(result, "levels", i - 1), "godot_range_end"), distance, 0);
        assert_near(json_number_value(item(first, "extras.MSFT_screencoverage", i - 1)),
                    PI * pow(120 * 2 / (distance * tangent), 2) / (180 * 240), 1e-4);
    }
    assert_reads_back(result);
    shell_ok("lodbench audit msft.glb && lodbench tune msft.glb -o unreal.glb --engine unreal" SMALL
             "&& lodbench audit unreal.glb");
    assert_valid_gltf("msft.glb unreal.glb");
    json_decref(file);
    file = read_glb("unreal.glb");
    assert_int_equal(json_array_size(json_at(file, "nodes")),
                     1 + json_array_size(json_at(node_named(file, "Ball"), "children")));
    assert_int_equal(json_array_size(json_at(file, "meshes")), json_array_size(json_at(file, "nodes")) - 1);
    assert_non_null(node_named(file, "LOD1_Ball"));
    assert_null(json_at(file, "extensionsUsed"));
    json_decref(file);
    json_decref(result);
}

TEST(skins_and_morph_targets_go_to_every_level_even_with_no_clip) {
    const limb shape = {.rings = 24, .sides = 12, .joints = 3, .blend = 0.3f, .swells = true, .conforms = true};
    write_random_limb("moving.gltf", shape, 3);
    gltf_writer w = gltf_begin();
    gltf_add_skeleton(&w, shape.joints);
    gltf_add(&w, "nodes", "{'name':'Limb','skin':0,'weights':[0.5,0],'mesh':%d}", gltf_add_limb(&w, shape));
    gltf_finish(&w, "still.gltf");
    for (const char *const *name = KEYS("moving", "still"); *name; name++) {
        json_t *result = shell_json("lodbench tune %s.gltf -o limb.glb --json" SMALL, *name),
               *file = read_glb("limb.glb");
        assert_between((double)level_count(result), 3, 8);
        assert_non_null(json_at(node_named(file, "Limb_LOD2"), "skin"));
        assert_int_equal(json_array_size(json_at(first_primitive(file, "Limb_LOD2"), "targets")), 2);
        assert_reads_back(result);
        assert_valid_gltf("limb.glb");
        shell_ok("lodbench audit limb.glb");
        /* At rest the limb is a tube, which needs no ring in the middle. Bent, it does. */
        asset a = load_asset("limb.glb", NULL);
        bool has_middle = false;
        for (uint32_t v = 0; v < a.levels[2].vertex_count; v++)
            has_middle = has_middle || fabsf(a.levels[2].vertices[v].position[1]) < 0.6f;
        assert_true(has_middle);
        asset_destroy(&a);
        json_decref(result);
        json_decref(file);
    }
}

/* The wall is flat, so every level's distance is 0. */
TEST(a_tuned_chain_switches_by_its_errors_and_so_keeps_its_paint) {
    FILE *file = fopen("wall.obj", "w");
    lod_mesh wall = make_wall(33);
    for (const lod_vertex *v = wall.vertices; v < wall.vertices + wall.vertex_count; v++)
        fprintf(file, "v %g %g 0 %g 0.2 0.2\n", v->position[0], v->position[1],
                0.5 + 0.5 * sin(9.0 * v->position[0]) * sin(7.0 * v->position[1]));
    for (const uint32_t *t = wall.indices; t < wall.indices + wall.index_count; t += 3)
        fprintf(file, "f %u %u %u\n", t[0] + 1, t[1] + 1, t[2] + 1);
    fclose(file);
    lod_mesh_destroy(NULL, &wall);
    json_t *result = shell_json("lodbench tune wall.obj -o wall.glb --json" SMALL);
    assert_reads_back(result);
    assert_between(full_mesh_flip("wall.obj", "wall.glb"), 0, 1e-4);
    for (uint32_t i = 1; i < level_count(result); i++) {
        const double distance = json_number_at(item(result, "levels", i), "switch_distance");
        for (uint32_t beyond = 0; beyond < 2 && (i == 1 || i + 1 == level_count(result)); beyond++) {
            /* The scene halves the model, and its errors with it. */
            write_quoted("scene.json",
                         "{'format':1,'meshes':{'m':{'file':'wall.glb','size':1}},'placements':[{'mesh':'m'}],'camera':"
                         "{'route':[{'eye':[0,0.5,%g],'target':[0,0.5,0]}]}}",
                         distance / 2 * (beyond ? 1.02 : 0.98));
            json_t *shot =
                shell_json("lodbench shot --scene scene.json --method dlod:source=authored -o a.png --json" SMALL);
            assert_int_equal(json_number_at(shot, "triangles"),
                             json_number_at(item(result, "levels", i + beyond - 1), "triangles"));
            json_decref(shot);
        }
    }
    assert_between((double)level_count(result), 2, 8);
    json_decref(result);
}

TEST(a_level_is_tuned_mesh_by_mesh_and_its_meshes_stay_shared) {
    gltf_writer w = gltf_begin();
    const int rock = gltf_add_mesh(&w, "", make_ball(12, 0.1f), -1), crate = gltf_add_mesh(&w, "", make_cube(), -1);
    for (int i = 0; i < 12; i++)
        gltf_add(&w, "nodes", "{'name':'%s%d','mesh':%d,'translation':[%d,0,%d],'scale':[%d,%d,%d]}",
                 i % 2 ? "Crate" : "Rock", i, i % 2 ? crate : rock, i % 4 * 20, i / 4 * 20, 2 + i / 6 * 2,
                 2 + i / 6 * 2, 2 + i / 6 * 2);
    gltf_add(&w, "nodes", "{'name':'UCX_Rock','mesh':%d}", crate);
    gltf_finish(&w, "level.gltf");
    json_t *result = shell_json("lodbench tune level.gltf -o level.glb --json" SMALL), *file = read_glb("level.glb");
    assert_int_equal(json_array_size(json_at(result, "meshes")), 2);
    const json_t *rocks = item(result, "meshes", 0);
    assert_between((double)level_count(rocks), 3, 8);
    assert_int_equal(json_array_size(json_at(file, "meshes")),
                     level_count(rocks) + level_count(item(result, "meshes", 1)));
    const double error = json_number_at(item(rocks, "levels", 1), "error");
    assert_near(json_number_at(node_named(file, "Rock0_LOD1"), "extras.error"), error, 1e-6);
    assert_near(json_number_at(node_named(file, "Rock6_LOD1"), "extras.error"), 2 * error, 1e-6);
    assert_non_null(json_at(node_named(file, "UCX_Rock"), "mesh"));
    assert_valid_gltf("level.glb");
    shell_ok("lodbench audit level.glb");
    json_decref(result);
    json_decref(file);
}

TEST(a_bake_wins_on_a_bumpy_rock_and_brings_its_material) {
    shell_ok("lodbench generate sphere --resolution 24 --roughness 0.4 --seed 7 -o rock.obj");
    json_t *result = shell_json("lodbench tune rock.obj -o rock.glb --bake --json" SMALL), *file = read_glb("rock.glb");
    assert_string_equal(json_text_at(result, "method"), "dlod:bake=normals");
    const json_t *last = item(item(file, "meshes", (double)level_count(result) - 1), "primitives", 0);
    assert_non_null(json_at(item(file, "materials", json_number_at(last, "material")), "normalTexture"));
    assert_non_null(json_at(last, "attributes.TANGENT"));
    assert_reads_back(result);
    assert_valid_gltf("rock.glb");
    shell_ok("lodbench audit rock.glb");
    json_decref(result);
    json_decref(file);
}

TEST(what_cannot_be_kept_is_refused_by_name) {
    static const char *const cases[][2] = {
        {".meshes[0].primitives[0].extensions = {EXT_mesh_features: {}}", "EXT_mesh_features"},
        {".extensions = {KHR_audio: {audio: [{uri: \"bell.mp3\"}]}}", "bell.mp3"},
        {".images[0].uri = \"gone.png\"", "gone.png"},
        {".animations[0].channels[0].target = {path: \"pointer\", extensions: {KHR_animation_pointer: {pointer: "
         "\"/nodes/1/weights\"}}}",
         "/nodes/1/weights"},
        {".nodes[1].name = \"A_LOD0\" | .nodes[2].name = \"A_LOD1\" | .extensionsUsed += [\"OMI_seat\"]", "OMI_seat"}};
    write_machine("machine.gltf");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        shell_refused(cases[i][1], "jq '%s' machine.gltf >odd.gltf && lodbench tune odd.gltf -o odd.glb", cases[i][0]);
    assert_false(path_exists("odd.glb"));
    shell_refused("--pixel-error", "lodbench tune machine.gltf -o odd.glb --pixel-error 0");
    shell_refused(".glb", "lodbench tune machine.gltf -o odd.obj");
    shell_refused("same.glb", "cp machine.gltf same.glb && lodbench tune same.glb -o ./same.glb");
    shell_ok("cmp machine.gltf same.glb");
}

TEST(a_folder_goes_on_past_a_damaged_file_and_replaces_no_model) {
    shell_ok("mkdir -p art/props && echo '{' >art/broken.gltf && echo x >art/scene.blend && cd art/props && "
             "lodbench generate sphere --resolution 6 -o ball.obj");
    write_ball("art/props/ball.gltf");
    for (int round = 0; round < 2; round++) {
        assert_int_equal(shell("lodbench tune art -o art/tuned --json >list.json" SMALL).status, 2);
        json_t *list = read_json("list.json");
        assert_int_equal(json_array_size(list), 3);
        assert_contains(json_text_at(json_array_get(list, 0), "error"), "broken.gltf");
        assert_string_equal(json_text_at(json_array_get(list, 1), "file"), "art/tuned/props/ball.gltf.glb");
        assert_string_equal(json_text_at(json_array_get(list, 2), "file"), "art/tuned/props/ball.obj.glb");
        json_decref(list);
    }
    shell_refused("folder of the models", "lodbench tune art -o art/");
}

TEST(a_node_of_scale_0_costs_no_levels_and_instances_switch_by_the_largest) {
    double distances[3];
    for (int kind = 0; kind < 3; kind++) {
        gltf_writer w = gltf_begin();
        const int scales = gltf_add_floats(&w, (const float[]){0.2f, 0.2f, 0.2f, 1, 1, 1}, 2, 3);
        gltf_add(&w, "nodes",
                 kind == 2
                     ? "{'name':'A','mesh':%d,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':%d}}}}"
                     : "{'name':'A','mesh':%d}",
                 gltf_add_mesh(&w, "", make_ball(10, 0), -1), scales);
        if (kind == 1)
            gltf_add(&w, "nodes", "{'name':'B','scale':[0,0,0],'mesh':%d}", gltf_add_mesh(&w, "", make_cube(), -1));
        gltf_finish(&w, "parts.gltf");
        json_t *result =
            shell_json("lodbench tune parts.gltf -o parts.glb --json --as %s" SMALL, kind == 2 ? "level" : "model");
        const json_t *chain = kind == 2 ? json_array_get(json_at(result, "meshes"), 0) : result;
        distances[kind] = json_number_at(json_array_get(json_at(chain, "levels"), 1), "switch_distance");
        json_decref(result);
    }
    assert_between(distances[1] / distances[0], 0.99, 1.01);
    assert_between(distances[2] / distances[0], 0.7, 1.4);
}

TEST(a_seam_that_levels_would_smear_is_refused) {
    for (int seam = 0; seam < 2; seam++) {
        gltf_writer w = gltf_begin();
        const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
                    ids[] = {1, 2, 3, seam ? 7 : 2, 4, 3};
        const int positions = gltf_add_floats(&w, corners, 6, 3);
        gltf_add(&w, "meshes", "{'primitives':[{'attributes':{'POSITION':%d,'_ID':%d}}]}", positions,
                 gltf_add_floats(&w, ids, 6, 1));
        gltf_add(&w, "nodes", "{'mesh':0}");
        gltf_finish(&w, "seam.gltf");
        if (seam)
            shell_refused("a seam only in _ID", "lodbench tune seam.gltf -o seam.glb" SMALL);
        else
            shell_ok("lodbench tune seam.gltf -o seam.glb" SMALL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seam_that_levels_would_smear_is_refused),
        cmocka_unit_test(a_node_of_scale_0_costs_no_levels_and_instances_switch_by_the_largest),
        cmocka_unit_test(a_model_keeps_all_that_it_had_and_gains_levels),
        cmocka_unit_test(each_engines_threshold_is_met_at_the_switch_distance),
        cmocka_unit_test(skins_and_morph_targets_go_to_every_level_even_with_no_clip),
        cmocka_unit_test(a_tuned_chain_switches_by_its_errors_and_so_keeps_its_paint),
        cmocka_unit_test(a_level_is_tuned_mesh_by_mesh_and_its_meshes_stay_shared),
        cmocka_unit_test(a_bake_wins_on_a_bumpy_rock_and_brings_its_material),
        cmocka_unit_test(what_cannot_be_kept_is_refused_by_name),
        cmocka_unit_test(a_folder_goes_on_past_a_damaged_file_and_replaces_no_model),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

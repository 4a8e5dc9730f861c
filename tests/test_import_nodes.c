/* What other tools mean by a node's name or extension. */
#include "import/game_level.h"
#include "support/assets.h"
#include "support/gltf_writer.h"
#include "support/sandbox.h"
#include "support/testing.h"

/* Meshes 0, 1 and 2 have 224, 48 and 8 triangles. */
static gltf_writer begin_with_nodes(const char *nodes) {
    gltf_writer w = gltf_begin();
    for (uint32_t rings = 8; rings > 1; rings /= 2)
        gltf_add_mesh(&w, "", make_ball(rings, 0), -1);
    json_object_set_new(w.root, "nodes", quoted_json("[%s]", nodes));
    return w;
}

static void write_nodes(const char *nodes) {
    gltf_writer w = begin_with_nodes(nodes);
    gltf_finish(&w, "a.gltf");
}

static void assert_levels(const asset *a, const char *nodes, const char *expected) {
    char found[64] = "";
    for (uint32_t i = 0; i < a->level_count; i++)
        text_append(found, sizeof found, i ? " %u" : "%u", a->levels[i].index_count / 3);
    require(strcmp(found, expected) == 0, "%s gives %s, not %s", nodes, found, expected);
}

TEST(names_and_extensions_hide_nodes_and_make_chains_in_models_and_levels) {
    static const char *const cases[][2] = {
        {"{'mesh':0},{'name':'UCX_Rock_01','mesh':1},{'name':'UBX_a','mesh':1},{'name':'USP_a','mesh':1},{'name':'UCP_"
         "a','mesh':1}",
         "224"},
        {"{'mesh':0},{'name':'Wall-colonly','children':[2]},{'mesh':1},{'name':'a-convcolonly.001','mesh':1}", "224"},
        {"{'name':'Rock','mesh':0},{'name':'Rock_LOD1','mesh':1},{'name':'Rock_LOD2','mesh':2}", "224 48 8"},
        {"{'name':'Rock_LOD0','mesh':0,'children':[1]},{'name':'Rock_LOD1','mesh':1}", "224 48"},
        {"{'children':[2]},{'children':[3]},{'name':'Rock_LOD0','mesh':0},{'name':'Rock_LOD1','mesh':1}", "224 48"},
        {"{'name':'Trunk_LOD0','mesh':0},{'name':'Trunk_LOD1','mesh':1},{'name':'Leaves_LOD0','mesh':1},{'name':'Card_"
         "LOD1','mesh':2}",
         "272 104"},
        {"{'name':'Wall-col','mesh':0}", "224"},
        {"{'name':'Rock_LOD0','mesh':0},{'name':'Rock_LOD1','mesh':1},{'name':'UCX_Rock_LOD0','mesh':2}", "224 48"},
        {"{'mesh':0},{'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}}},{'mesh':1}", "224"},
        {"{'name':'Rock','mesh':0,'children':[1,2]},{'name':'$LOD1','mesh':1},{'name':'$LOD2','mesh':2}", "224 48 8"},
        {"{'name':'Rock$LOD0','children':[2]},{'name':'Rock$LOD1','children':[3]},{'mesh':0},{'mesh':2}", "224 8"},
        {"{'mesh':0,'extensions':{'MSFT_lod':{'ids':[1,2]}}},{'children':[3]},{'mesh':2},{'mesh':1}", "224 48 8"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_nodes(cases[i][0]);
        asset a = load_asset("a.gltf", NULL);
        assert_levels(&a, cases[i][0], cases[i][1]);
        asset_destroy(&a);
        game_level level;
        problem p;
        require(game_level_load(&(game_level_def){.path = "a.gltf"}, &level, &p), "%s", p.message);
        assert_true(level.objects.count == 1 && level.meshes.count == 1);
        assert_levels(&level.meshes.items->asset, cases[i][0], cases[i][1]);
        game_level_destroy(&level);
    }
}

TEST(the_copies_of_a_chain_in_a_level_share_one_mesh) {
    write_nodes("{'name':'Rock_LOD0','mesh':0},{'name':'Rock_LOD1','mesh':1},"
                "{'name':'Rock_LOD0.001','mesh':0,'translation':[5,0,0]},{'name':'Rock_LOD1.001','mesh':1,'translation'"
                ":[5,0,0]},"
                "{'children':[5,6],'translation':[9,0,0],'scale':[1,-2,1]},{'name':'Rock_LOD0','mesh':0},{'name':'Rock_"
                "LOD1','mesh':1}");
    game_level level;
    problem p;
    require(game_level_load(&(game_level_def){.path = "a.gltf"}, &level, &p), "%s", p.message);
    assert_true(level.objects.count == 3 && level.meshes.count == 1);
    assert_string_equal(level.meshes.items->name, "Rock");
    assert_levels(&level.meshes.items->asset, "Rock", "224 48");
    game_level_destroy(&level);
}

TEST(an_unrelated_mesh_joins_no_chain) {
    write_nodes("{'name':'House_LOD0','mesh':0},{'name':'House_LOD1','mesh':1},{'name':'Terrain_LOD2','mesh':2,'scale':"
                "[50,1,50]}");
    game_level level;
    problem p;
    require(game_level_load(&(game_level_def){.path = "a.gltf"}, &level, &p), "%s", p.message);
    assert_int_equal(level.objects.count, 2);
    game_level_destroy(&level);
}

TEST(a_node_s_morph_weights_outrank_its_mesh_s) {
    for (int own = 0; own < 2; own++) {
        gltf_writer w = gltf_begin();
        const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, moves[] = {0, 0, 0, 0, 0, 0, 0, 4, 0};
        gltf_add_floats(&w, corners, 3, 3);
        gltf_add_floats(&w, moves, 3, 3);
        gltf_add(&w, "meshes",
                 "{'weights':[0.5],'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}");
        gltf_add(&w, "nodes", "{'mesh':0%s}", own ? ",'weights':[1]" : "");
        gltf_finish(&w, "a.gltf");
        asset a = load_asset("a.gltf", NULL);
        assert_bounds(&a, 0, BOX(0, 0, 0, 1, own ? 5 : 3, 0), 0);
        asset_destroy(&a);
    }
}

TEST(a_later_minimum_version_is_refused) {
    for (int minor = 0; minor < 2; minor++) {
        gltf_writer w = begin_with_nodes("{'mesh':0}");
        json_object_set_new(w.root, "asset", quoted_json("{'version':'2.1','minVersion':'2.%d'}", minor));
        gltf_finish(&w, "a.gltf");
        attempt tried = try_asset((asset_def){.path = "a.gltf"});
        assert_int_equal(tried.ok, minor == 0);
        asset_destroy(&tried.asset);
    }
    assert_refused("a.gltf", "2.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_extensions_hide_nodes_and_make_chains_in_models_and_levels),
        cmocka_unit_test(the_copies_of_a_chain_in_a_level_share_one_mesh),
        cmocka_unit_test(an_unrelated_mesh_joins_no_chain),
        cmocka_unit_test(a_node_s_morph_weights_outrank_its_mesh_s),
        cmocka_unit_test(a_later_minimum_version_is_refused),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

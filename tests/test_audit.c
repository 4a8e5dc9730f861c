/* `audit` finds each kind of fault, and none in a sound chain. */
#include "mesh/mesh.h"
#include "support/assets.h"
#include "support/characters.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "support/tuning.h"

typedef enum damage {
    SOUND,
    SHIFTED,
    SCALED,
    TURNED_UVS,
    FLIPPED_NORMALS,
    INSIDE_OUT,
    PARTLY_INSIDE_OUT,
    HOLED,
    DENTED
} damage;

static lod_mesh damaged_ball(uint32_t rings, damage kind) {
    lod_mesh ball = make_ball(rings, 0);
    for (lod_vertex *v = ball.vertices; v < ball.vertices + ball.vertex_count; v++) {
        const double scale = kind == SCALED ? 1.12 : kind == DENTED ? 0.95 + 0.05 * cos(12.0 * v->position[1]) : 1;
        vec_store(vec_add(vec_scale(vec_load(v->position), scale), (vec){kind == SHIFTED ? 0.1 : 0, 0, 0}),
                  v->position);
        vec_store(vec_scale(vec_load(v->normal), kind == FLIPPED_NORMALS ? -1 : 1), v->normal);
        v->uv[0] += kind == TURNED_UVS ? 0.13f : 0;
    }
    for (uint32_t i = 0; i < (kind == INSIDE_OUT          ? ball.index_count
                              : kind == PARTLY_INSIDE_OUT ? ball.index_count / 2
                                                          : 0);
         i += 3)
        memcpy(ball.indices + i, (const uint32_t[]){ball.indices[i + 1], ball.indices[i]}, 2 * sizeof i);
    if (kind == HOLED) {
        ball.index_count -= 3;
        memcpy(ball.indices + ball.index_count / 6 * 3, ball.indices + ball.index_count, 3 * sizeof(uint32_t));
    }
    return ball;
}

typedef struct ball_chain {
    uint32_t rings[3];
    damage kind;           /* Of LOD1, as are the next two. */
    int material;          /* 0 has a texture, and 1 has not. */
    const char *more_keys; /* Of its node. */
} ball_chain;

static void write_chain(const char *path, ball_chain c) {
    write_waves("waves.png");
    gltf_writer w = gltf_begin();
    gltf_add_texture(&w, "waves.png", "");
    gltf_add(&w, "materials", "{'pbrMetallicRoughness':{'metallicFactor':0,'baseColorTexture':{'index':0}}}");
    gltf_add(&w, "materials", "{'pbrMetallicRoughness':{'metallicFactor':0}}");
    for (int i = 0; i < 3 && c.rings[i]; i++)
        gltf_add(&w, "nodes", "{'name':'Ball_LOD%d','mesh':%d%s}", i,
                 gltf_add_mesh(&w, "", damaged_ball(c.rings[i], i == 1 ? c.kind : SOUND), i == 1 ? c.material : 0),
                 i == 1 && c.more_keys ? c.more_keys : "");
    gltf_finish(&w, path);
}

/* With `kind` NULL, it must pass. */
static void assert_finds(const char *path, const char *kind, uint32_t level) {
    const outcome o = shell("lodbench audit '%s' --out found --json >audit.json" SMALL, path);
    json_t *result = read_json("audit.json"), *first = json_array_get(json_at(result, "findings"), 0);
    require(o.status == (kind != NULL) && json_array_size(json_at(result, "findings")) == (kind != NULL) &&
                strcmp(json_text_at(first, "kind"), kind ? kind : "") == 0,
            "%s: wanted %s, and got status %d with %zu findings: %s %s", path, kind ? kind : "none", o.status,
            json_array_size(json_at(result, "findings")), json_text_at(first, "kind"), json_text_at(first, "message"));
    assert_int_equal(json_is_true(json_at(result, "passed")), !kind);
    if (kind) {
        assert_int_equal(json_number_at(first, "level"), level);
        assert_true(path_exists(json_text_at(first, "picture")));
        assert_true(*json_text_at(first, "remedy") && json_is_integer(json_at(first, "tune_saves")));
    }
    json_decref(result);
}

TEST(each_fault_of_a_ball_is_found_and_named) {
    write_chain("half.gltf", (ball_chain){{16, 8}, PARTLY_INSIDE_OUT});
    assert_finds("half.gltf", "normals", 1);
    static const struct {
        const char *kind;
        uint32_t level;
        ball_chain chain;
    } cases[] = {{NULL, 0, {{20, 10, 3}, SOUND, 0, NULL}},
                 {NULL, 0, {{20, 6}, SOUND, 0, ",'extras':{'switch_distance':20}"}},
                 {"early-switch", 1, {{20, 6}, SOUND, 0, ",'extras':{'switch_distance':2}"}},
                 {"early-switch", 1, {{20, 6}, SOUND, 0, ",'extras':{'error':0.005}"}},
                 {"out-of-order", 2, {{20, 6, 10}, SOUND, 0, NULL}},
                 {"small-saving", 1, {{24, 23, 10}, SOUND, 0, NULL}},
                 {"dominated", 1, {{20, 16, 12}, DENTED, 0, NULL}},
                 {"shifted", 1, {{20, 10, 5}, SHIFTED, 0, NULL}},
                 {"scaled", 1, {{20, 10, 5}, SCALED, 0, NULL}},
                 {"uvs", 1, {{20, 10, 5}, TURNED_UVS, 0, NULL}},
                 {"normals", 1, {{20, 10, 5}, FLIPPED_NORMALS, 0, NULL}},
                 {"normals", 1, {{20, 10, 5}, INSIDE_OUT, 0, NULL}},
                 {"holes", 1, {{20, 10, 5}, HOLED, 0, NULL}},
                 {"material", 1, {{20, 10, 5}, SOUND, 1, NULL}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_chain("ball.gltf", cases[i].chain);
        assert_finds("ball.gltf", cases[i].kind, cases[i].level);
    }
}

TEST(a_switch_may_be_stated_by_msft_lod_or_by_a_scene) {
    write_chain("ball.gltf", (ball_chain){.rings = {20, 6}});
    for (int early = 0; early < 2; early++) {
        shell_ok("jq '.scenes[0].nodes = [0] | .nodes[0] += {extensions: {MSFT_lod: {ids: [1]}}, extras: "
                 "{MSFT_screencoverage: [%g, 0]}}' ball.gltf >msft.gltf",
                 early ? 0.6 : 0.005);
        assert_finds("msft.gltf", early ? "early-switch" : NULL, 1);
        write_quoted("scene.json",
                     "{'format':1,'meshes':{'m':{'file':'ball.gltf','screen_heights':[%d]}},'placements':[{'mesh':'m'}]"
                     ",'camera':{'route':[{'eye':[0,0,9],'target':[0,0,0]}]}}",
                     early ? 80 : 10);
        assert_finds("scene.json", early ? "early-switch" : NULL, 1);
    }
}

/* The sound LOD1 has all the bars, each as one quad, and the other has half of them. */
TEST(a_fence_that_loses_bars_loses_coverage) {
    for (int step = 1; step < 3; step++) {
        gltf_writer w = gltf_begin();
        gltf_add(&w, "materials", "{'doubleSided':true}");
        const int bars[2] = {gltf_add_mesh(&w, "", make_wall(4), 0), gltf_add_mesh(&w, "", make_wall(2), 0)};
        for (int level = 0; level < 2; level++)
            for (int i = 0; i < 11; i += level ? step : 1)
                gltf_add(&w, "nodes", "{'name':'Fence_LOD%d','mesh':%d,'translation':[%g,0,0],'scale':[0.04,1,1]}",
                         level, bars[level], 0.2 * i);
        gltf_finish(&w, "fence.gltf");
        assert_finds("fence.gltf", step == 2 ? "coverage" : NULL, 1);
    }
}

TEST(scrambled_joints_are_found_even_with_no_clip) {
    for (int scrambled = 0; scrambled < 2; scrambled++) {
        gltf_writer w = gltf_begin();
        gltf_add_skeleton(&w, 3);
        for (uint32_t i = 0; i < 2; i++)
            gltf_add(&w, "nodes", "{'name':'Limb_LOD%u','skin':0,'mesh':%d}", i,
                     gltf_add_limb(&w, (limb){.rings = 24 >> i,
                                              .sides = 12 >> i,
                                              .joints = 3,
                                              .blend = 0.3f,
                                              .scrambled = i && scrambled}));
        gltf_finish(&w, "limb.gltf");
        assert_finds("limb.gltf", scrambled ? "joints" : NULL, 1);
    }
}

TEST(in_a_folder_a_damaged_file_is_a_finding_and_names_stay_text) {
    shell_ok("mkdir -p art && printf glTF >'art/<a>|b.glb'");
    write_chain("art/sound.gltf", (ball_chain){.rings = {12, 6}});
    shell_ok("cp waves.png art/ && jq '.images[0].uri = \"gone.png\"' art/sound.gltf >art/bare.gltf");
    assert_int_equal(shell("lodbench audit art --junit audit.xml --markdown audit.md --json >audit.json" SMALL).status,
                     1);
    json_t *result = read_json("audit.json"), *findings = json_at(result, "findings");
    assert_int_equal(json_array_size(findings), 2);
    assert_string_equal(json_text_at(json_array_get(findings, 0), "kind"), "unreadable");
    assert_string_equal(json_text_at(json_array_get(findings, 1), "kind"), "missing-file");
    assert_int_equal(json_array_size(json_at(result, "files")), 3);
    json_decref(result);
    shell_ok("grep -q 'tests=\"3\" failures=\"2\"' audit.xml && grep -q '1 of 3 gates' audit.md && ! grep '<a>' "
             "audit.xml audit.md");
    shell_refused("cut short", "lodbench audit art/*.glb");
}

TEST(chains_of_one_model_are_ranked_at_equal_quality) {
    write_chain("sparse.gltf", (ball_chain){.rings = {24, 3}});
    write_chain("even.gltf", (ball_chain){.rings = {24, 12, 6}});
    json_t *result = shell_json("lodbench audit sparse.gltf even.gltf --out ranked --json" SMALL);
    const json_t *best = json_array_get(json_at(result, "ranking"), 0),
                 *other = json_array_get(json_at(result, "ranking"), 1);
    assert_string_equal(json_text_at(best, "file"), "even.gltf");
    assert_between(json_number_at(best, "triangles") / json_number_at(other, "triangles"), 0.05, 0.7);
    assert_between(json_number_at(best, "flip") / json_number_at(other, "flip"), 0.8, 1.25);
    assert_true(path_exists(json_text_at(result, "chart")));
    json_decref(result);
    shell_refused("same model",
                  "lodbench generate cube --resolution 3 -o cube.obj && lodbench audit even.gltf cube.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_of_a_ball_is_found_and_named),
        cmocka_unit_test(a_switch_may_be_stated_by_msft_lod_or_by_a_scene),
        cmocka_unit_test(a_fence_that_loses_bars_loses_coverage),
        cmocka_unit_test(scrambled_joints_are_found_even_with_no_clip),
        cmocka_unit_test(in_a_folder_a_damaged_file_is_a_finding_and_names_stay_text),
        cmocka_unit_test(chains_of_one_model_are_ranked_at_equal_quality),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

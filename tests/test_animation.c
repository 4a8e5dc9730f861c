/* Clips as they are read and drawn. */
#include "support/assets.h"
#include "support/bench.h"
#include "support/characters.h"
#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"

#define BAR ((limb){.rings = 41, .sides = 12, .joints = 2, .blend = 0.5f})
#define STILL_CAMERA "'camera':{'route':[{'eye':[0,0,4.5],'target':[0,0,0]}]}"
#define SIZE "--size 320x180 "

/* One mesh with these keys, at these placements. */
static void write_scene(const char *keys, const char *placements) {
    write_quoted("scene.json",
                 "{'format':1,'frames':120,'ground':'none','meshes':{'m':{%s}},'placements':[%s]," STILL_CAMERA "}",
                 keys, placements ? placements : "{'mesh':'m'}");
}

static size_t differing(image a, image b, int tolerance) {
    const size_t count = pixels_off(&a, &b, tolerance);
    image_destroy(&a);
    image_destroy(&b);
    return count;
}

static gltf_writer begin_limb(limb shape, const char *name) {
    gltf_writer w = gltf_begin();
    gltf_add_skeleton(&w, shape.joints);
    gltf_add(&w, "nodes", "{'name':'%s','skin':0,'mesh':%d}", name, gltf_add_limb(&w, shape));
    return w;
}

static vec top_at(const asset *a, uint32_t clip, double seconds) {
    lod_vertex top = *vertex_at(a->levels, 0, 1, 0);
    assert_true(a->rig &&
                rig_pose_mesh(a->rig, &a->rig->set->clips.items[clip], seconds, &(lod_mesh){&top, NULL, 1, 0}));
    return vec_load(top.position);
}

TEST(keys_are_stepped_blended_and_splined_and_clips_loop) {
    gltf_writer w = begin_limb(BAR, "Bar");
    static const float times[] = {1, 3}, line[] = {0, -1, 0, 8, -1, 0},
                       spline[] = {9, 9, 9, 0, -1, 0, 4, 0, 0, -2, 0, 0, 8, -1, 0, 9, 9, 9};
    for (const char *const *kind = (const char *const[]){"STEP", "LINEAR", "CUBICSPLINE", NULL}; *kind; kind++) {
        gltf_add_clip(&w, *kind);
        gltf_add_channel(&w, (test_channel){0, "translation", *kind, times, **kind == 'C' ? spline : line, 2,
                                            **kind == 'C' ? 18 : 6});
    }
    gltf_add_clip(&w, "Turn"); /* A quarter turn, written the long way round. */
    gltf_add_channel(&w, (test_channel){0, "rotation", "LINEAR", times,
                                        (const float[]){0, 0, 0, 1, 0, 0, -sqrtf(0.5f), -sqrtf(0.5f)}, 2, 8});
    gltf_finish(&w, "a.gltf");
    asset a = load_asset("a.gltf", NULL);
    assert_near(top_at(&a, 0, 2.9).x, 0, 1e-6);
    assert_near(top_at(&a, 0, 3).x, 8, 1e-6);
    assert_near(top_at(&a, 1, 0.5).x, 0, 1e-6);
    assert_near(top_at(&a, 1, 1.5).x, 2, 1e-6);
    assert_near(top_at(&a, 1, 7.5).x, 2, 1e-6);
    assert_near(top_at(&a, 2, 2).x, 4 + 2 * (4 + 2) / 8.0, 1e-6);
    assert_near(top_at(&a, 3, 1.5).x, -2 * sin(acos(0) / 4), 1e-6);
    asset_destroy(&a);
}

/* In a level there is no phase, so the frame says the time. The limb has eight influences at each vertex. */
TEST(the_shader_draws_what_the_cpu_poses_with_shadows_too) {
    const limb shape = {30, 12, 8, 0.3f, 0.1f, true, false};
    gltf_writer w = begin_limb(shape, "Limb");
    enum {
        VERTICES = 30 * 12 + 2
    };
    float extra[2][VERTICES][4];
    for (size_t i = 0; i < (size_t)4 * VERTICES; i++) {
        extra[0][i / 4][i % 4] = (float)(i % 4 * 2);
        extra[1][i / 4][i % 4] = 0.05f;
    }
    for (int i = 0; i < 2; i++)
        json_object_set_new(json_at(gltf_primitive_of(&w, 0), "attributes"), i ? "WEIGHTS_1" : "JOINTS_1",
                            json_integer(gltf_add_floats(&w, *extra[i], VERTICES, 4)));
    gltf_add_random_clips(&w, shape, 8, 2);
    for (int posed = 0; posed < 2; posed++) {
        gltf_add(&w, "nodes", "{'mesh':%d,'translation':[0,0,-2],'scale':[4,4,4]}",
                 gltf_add_mesh(&w, "", make_wall(2), -1));
        gltf_add(&w, "materials", "{'pbrMetallicRoughness':{'metallicFactor':0}}");
        for (int mesh = 0; mesh < 2; mesh++)
            json_object_set_new(gltf_primitive_of(&w, mesh), "material", json_integer(0));
        gltf_finish(&w, posed ? "posed.gltf" : "moving.gltf");
        if (posed)
            break;
        asset a = load_asset("moving.gltf", NULL);
        lod_mesh *mesh = a.levels;
        mesh->index_count -= 6; /* The wall. */
        assert_true(rig_pose_mesh(a.rig, a.rig->set->clips.items, 37.0 / 60, mesh));
        w = gltf_begin();
        gltf_add(&w, "nodes", "{'mesh':%d}", gltf_add_mesh(&w, "", *mesh, -1));
        a.level_count = 0;
        asset_destroy(&a);
    }
    write_quoted("moving.json",
                 "{'format':1,'frames':120,'level':'moving.gltf','environment':{'shadow_distance':9}," STILL_CAMERA
                 "}");
    shell_ok("sed s/moving/posed/ moving.json >posed.json");
    for (const char *const *flags = (const char *const[]){"--shadows", "--show normals --instancing off", NULL}; *flags;
         flags++)
        assert_between(differing(take_shot(SIZE "--scene moving.json --method full --frame 37 %s", *flags),
                                 take_shot(SIZE "--scene posed.json --method full %s", *flags), 8),
                       0, 12);
    assert_between(differing(take_shot(SIZE "--scene moving.json --method full --frame 30"),
                             take_shot(SIZE "--scene posed.json --method full"), 8),
                   200, 1e5);
}

TEST(a_bent_bar_keeps_its_joint_with_few_triangles) {
    gltf_writer w = begin_limb(BAR, "Bar");
    gltf_add_bend(&w);
    gltf_finish(&w, "bar.gltf");
    write_scene("'file':'bar.gltf'", NULL);
    image full = take_shot("--scene scene.json --size 480x270 --method full --frame 5");
    static const char *const methods[] = {"dlod", "collapse", "cluster", "remesh", "fixed"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        json_t *facts = shell_json(
            "lodbench shot --scene scene.json --size 480x270 --method %s --frame 5 -o a.png --json", methods[i]);
        image own = load_picture("a.png");
        print_message("%s: %zu pixels off with %g triangles\n", methods[i], pixels_off(&full, &own, 40),
                      json_number_at(facts, "triangles"));
        assert_between(pixels_off(&full, &own, 40), 0, 300);
        assert_between(json_number_at(facts, "triangles"), 20, 2 * 41 * 12 / (i < 2 ? 3.0 : 2));
        image_destroy(&own);
        json_decref(facts);
    }
    assert_between(differing(full, take_shot("--scene scene.json --size 480x270 --method full --animation none"), 40),
                   900, 1e5);
}

TEST(time_goes_by_the_route_and_each_object_has_its_phase) {
    gltf_writer w = begin_limb(BAR, "Bar");
    gltf_add_slide(&w, "Right", 0, (const float[]){0, -1, 0, 1, -1, 0});
    gltf_add_slide(&w, "Left", 0, (const float[]){0, -1, 0, -1, -1, 0});
    gltf_finish(&w, "a.gltf");
    write_scene("'file':'a.gltf'", NULL);
#define SHOT(flags) take_shot(SIZE "--scene scene.json --method full " flags)
    assert_int_equal(differing(SHOT("--frame 10"), SHOT("--frame 70"), 2), 0);
    assert_int_equal(differing(SHOT("--frame 20 --animation Right"), SHOT("--frames 30 --frame 5"), 2), 0);
    assert_between(differing(SHOT("--frame 10"), SHOT("--frame 40"), 40), 500, 1e5);
    assert_between(differing(SHOT(""), SHOT("--seed 2"), 40), 100, 1e5);
    image left = SHOT("--animation Left");
    write_scene("'file':'a.gltf','animation':'Left'", NULL);
    assert_int_equal(differing(left, SHOT(""), 0), 0);
    write_scene("'file':'a.gltf'", "{'mesh':'m','grid':{'count':[200,1,1],'spacing':[0,0,0]}}");
    bench *b = open_bench(PICTURE_SIZE "--scene scene.json --methods full");
    bool seen[LAYOUT_PHASES] = {false};
    for (const uint8_t *phase = b->session.world.layout.phases; phase < b->session.world.layout.phases + 200;
         seen[*phase++] = true)
        assert_false(seen[*phase]);
    time_frame(b->session.stages, 0);
    assert_true(b->session.stages->list.draw_count == 1 && b->session.stages->list.instance_count == 200);
    close_bench(b);
    shell_refused("did you mean \"Left\"", "lodbench run --model a.gltf --animation Lft");
    shell_refused("nothing in the scene", "lodbench run --scene forest --animation Left");
    write_scene("'generator':'cube','resolution':2,'animation':'walk'", NULL);
    shell_refused("for a file or a figure", "lodbench run --scene scene.json");
}

TEST(a_crowd_that_moves_does_not_pop_and_its_baseline_knows_the_clip) {
    write_random_limb("a.gltf", (limb){12, 6, 3, 0.3f, 0, false, false}, 1);
    json_t *result = shell_json("lodbench run --model a.gltf --animation STEP --methods full,dlod:impostor=on" BRIEF
                                "--out r --json");
    assert_near(json_number_at(method_of(result, 0), "quality.pop"), 0, 0);
    assert_string_equal(json_text_at(result, "settings.animation"), "STEP");
    json_decref(result);
    shell_ok("grep -q 'no impostors' r/result.json && lodbench check r");
}

/* The second level is in the same file, or in one of its own that has no clips and lists its nodes in another order. */
static void write_chain(bool scrambled, bool apart) {
    gltf_writer w = begin_limb(BAR, "Bar_LOD0");
    const limb coarser = {21, 12, 2, 0.5f, 0, false, scrambled};
    gltf_add_bend(&w);
    if (apart) {
        gltf_finish(&w, "bar_LOD0.gltf");
        w = begin_limb(coarser, "Bar_LOD1");
        json_array_append_new(json_at(json_array_get(json_at(w.root, "nodes"), 0), "children"), json_integer(3));
        json_array_insert_new(json_at(json_array_get(json_at(w.root, "nodes"), 0), "children"), 0, json_integer(4));
        gltf_add(&w, "nodes", "{'name':'Socket'}");
        gltf_add(&w, "nodes", "{'name':'Other'}");
    } else {
        gltf_add(&w, "nodes", "{'name':'Bar_LOD1','skin':0,'mesh':%d}", gltf_add_limb(&w, coarser));
    }
    gltf_finish(&w, apart ? "bar_LOD1.gltf" : "bar_LOD0.gltf");
}

TEST(scrambled_joints_show_in_an_authored_level_s_error_and_pictures) {
    write_scene("'file':'bar_LOD0.gltf','screen_heights':[500]", NULL);
    for (int apart = 0; apart < 2; apart++) {
        double errors[2], flips[2];
        for (int scrambled = 0; scrambled < 2; scrambled++) {
            write_chain(scrambled, apart);
            json_t *facts = shell_json("lodbench inspect bar_LOD0.gltf --json"),
                   *result = shell_json("rm -rf r; lodbench run --scene scene.json --methods dlod:source=authored" BRIEF
                                        "--out r --json");
            errors[scrambled] = json_number_at(json_array_get(json_at(facts, "levels"), 1), "error");
            flips[scrambled] = json_number_at(method_of(result, 0), "quality.flip_mean");
            json_decref(facts);
            json_decref(result);
        }
        print_message("errors %g and %g, FLIP %g and %g\n", errors[0], errors[1], flips[0], flips[1]);
        assert_between(errors[0], 1e-3, 0.03);
        assert_between(errors[1], 0.7, 2);
        assert_between(flips[1], 3 * flips[0], 1);
    }
}

/* The camera and a ball fly side by side, each in a clip of its own. A limb is carried along too, and another ball
 * grows from nothing. */
TEST(a_level_s_nodes_move_on_the_camera_s_clock_and_keep_their_instancing) {
    gltf_writer w = begin_limb(BAR, "Bar");
    const int ball = gltf_add_mesh(&w, "", make_ball(12, 0.1f), -1);
    gltf_add(&w, "cameras", "{'type':'perspective','perspective':{'yfov':1,'znear':0.1}}");
    gltf_add_slide(&w, "Flight", gltf_add(&w, "nodes", "{'camera':0}"), (const float[]){0, 0, 6, 500, 0, 6});
    gltf_add_slide(&w, "Ball", gltf_add(&w, "nodes", "{'mesh':%d}", ball), (const float[]){2, 0, 0, 502, 0, 0});
    gltf_add_slide(&w, "Bar", 0, (const float[]){0, -1, 0, 500, -1, 0});
    gltf_add_slide(&w, "Left out", 0, (const float[]){0, 50, 0, 0, 50, 0});
    gltf_add_clip(&w, "Grow");
    gltf_add_channel(&w,
                     (test_channel){gltf_add(&w, "nodes", "{'mesh':%d,'translation':[498,0,0],'scale':[0,0,0]}", ball),
                                    "scale", "STEP", (const float[]){0, 1}, (const float[]){0, 0, 0, 1, 1, 1}, 2, 6});
    gltf_finish(&w, "a.gltf");
    bench *b = open_bench(PICTURE_SIZE "--scene a.gltf --methods dlod,cluster --frames 7");
    assert_int_equal(b->session.scene.mesh_count, 2);
    assert_between(lod_model_bounds(b->session.world.models[0]).radius, 1, 1.3);
    for (stage *s = b->session.stages; s < b->session.stages + 2; s++) {
        for (uint32_t frame = 0; frame < 7; frame++) {
            time_frame(s, frame);
            assert_near(s->layout->objects[1].transform[0][3] - s->camera.eye[0], 2, 1e-3);
            assert_int_equal(s->list.instance_count, frame < 6 ? 2 : 3);
        }
    }
    close_bench(b);
#define LEVEL(flags) take_shot(SIZE "--scene a.gltf --method dlod --show base-color " flags)
    assert_between(differing(LEVEL("--frame 0"), LEVEL("--frame 41"), 40), 0, 10);
    assert_between(differing(LEVEL("--frame 0"), LEVEL("--frame 41 --animation none"), 40), 1000, 1e5);
}

TEST(parts_that_nodes_carry_move_in_a_model) {
    gltf_writer w = gltf_begin();
    const int cube = gltf_add_mesh(&w, "", make_cube(), -1);
    gltf_add_slide(&w, "Camera only", gltf_add(&w, "nodes", "{}"), (const float[]){0, 0, 0, 1, 0, 0});
    gltf_add(&w, "nodes", "{'mesh':%d,'translation':[0,-5,0]}", cube);
    const int arm = gltf_add(&w, "nodes", "{'matrix':[0,2,0,0,-2,0,0,0,0,0,2,0,0,0,0,1],'children':[%d]}",
                             gltf_add(&w, "nodes", "{'mesh':%d,'translation':[4,0,0]}", cube));
    gltf_add_slide(&w, "Lift", arm, (const float[]){0, 0, 0, 0, 0, 30});
    gltf_finish(&w, "a.gltf");
    attempt z_up = try_asset((asset_def){.path = "a.gltf", .up = ASSET_UP_Z});
    asset *a = &z_up.asset;
    require(z_up.ok && a->rig && a->rig->clip == 1 && a->rig->bindings.count == 2, "%s", z_up.problem.message);
    assert_true(rig_pose_mesh(a->rig, &a->rig->set->clips.items[1], 0.5, a->levels));
    assert_bounds(a, 0, BOX(-2, -1, -10, 2, 17, 6), 1e-5);
    asset_destroy(a);
}

TEST(an_fbx_skin_plays_its_clip) {
    write_text(
        "a.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
        "Geometry: 1, \"Geometry::t\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 "
        "{\na: 0,1,-3\n}\n}\n"
        "Model: 2, \"Model::Body\", \"Mesh\" {\nVersion: 232\n}\n"
        "Model: 3, \"Model::Bone\", \"LimbNode\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl Translation\", "
        "\"\", \"A\",5,0,0\n}\n}\n"
        "Deformer: 4, \"Deformer::Skin\", \"Skin\" {\nVersion: 101\n}\n"
        "Deformer: 5, \"SubDeformer::Bone\", \"Cluster\" {\nIndexes: *1 {\na: 2\n}\nWeights: *1 {\na: 0.5\n}\n"
        "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,-5,0,0,1\n}\nTransformLink: *16 {\na: "
        "1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1\n}\n}\n"
        "AnimationStack: 10, \"AnimStack::Armature|Wave\", \"\" {\n}\nAnimationLayer: 11, \"AnimLayer::l\", \"\" {\n}\n"
        "AnimationCurveNode: 12, \"AnimCurveNode::T\", \"\" {\n}\nAnimationCurve: 13, \"AnimCurve::\", \"\" {\n"
        "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: 5,9\n}\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",3,0\nC: \"OO\",1,2\nC: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5\n"
        "C: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OP\",12,3, \"Lcl Translation\"\nC: \"OP\",13,12, \"d|X\"\n}\n");
    attempt own = try_asset((asset_def){.path = "a.fbx", .animation = "Wave"});
    require(own.ok, "%s", own.problem.message);
    assert_near(top_at(&own.asset, 0, 0.25).x, 1, 1e-5);
    assert_true(rig_pose_mesh(own.asset.rig, own.asset.rig->set->clips.items, 1, own.asset.levels));
    assert_bounds(&own.asset, 0, BOX(0, 0, 0, 4, 1, 0), 1e-5);
    asset_destroy(&own.asset);
}

/* Writes a bent bar in which the floats of one accessor, from `first` on, are these. */
static void write_damaged(const char *accessor, size_t first, const float *values, size_t count) {
    gltf_writer w = begin_limb(BAR, "Bar");
    gltf_add_bend(&w);
    const json_t *owners[] = {json_at(gltf_primitive_of(&w, 0), "attributes"),
                              json_array_get(json_at(w.root, "skins"), 0),
                              json_array_get(json_at(json_array_get(json_at(w.root, "animations"), 0), "samplers"), 0)};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        const json_t *view =
            json_array_get(json_at(w.root, "bufferViews"), (size_t)json_number_at(owners[i], accessor));
        if (json_at(owners[i], accessor))
            memcpy(w.bytes.items + (size_t)json_number_at(view, "byteOffset") + 4 * first, values, 4 * count);
    }
    gltf_finish(&w, "bad.gltf");
}

TEST(bad_skins_and_clips_are_refused_with_the_place_and_the_cause) {
    static const struct {
        const char *accessor;
        size_t first;
        float value;
        const char *message;
    } cases[] = {{"JOINTS_0", 1, 7, "the joint index 7 in meshes[0] is out of range: skins[0] has 2 joints"},
                 {"WEIGHTS_0", 9, NAN, "a weight of vertex 2 of meshes[0] is not a number"},
                 {"inverseBindMatrices", 16, 0, "skins[0].joints[1] is singular"},
                 {"input", 2, 0,
                  "key 2 is earlier than the one before, so the times go backwards, in animations[0].samplers[0]"},
                 {"input", 1, NAN, "key 1 has a time that is not a number"},
                 {"output", 5, INFINITY, "key 1 has a value that is not a number"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_damaged(cases[i].accessor, cases[i].first, &cases[i].value, 1);
        assert_refused("bad.gltf", cases[i].message);
    }
    shell_ok("lodbench inspect bad.gltf --animation none");
    write_damaged("WEIGHTS_0", 0, (const float[8]){0}, 8);
    asset a = load_asset("bad.gltf", "the weights of 2 vertices of meshes[0] sum to 0");
    asset_destroy(&a);
    write_damaged("output", 4, (const float[4]){0}, 4);
    shell_ok("lodbench inspect bad.gltf && jq '.animations = [{channels: [], samplers: []}] + .animations' bad.gltf "
             ">empty.gltf && "
             "jq '.animations[0].samplers[0].interpolation = \"SMOOTH\"' bad.gltf >smooth.gltf && "
             "jq '.accessors[.animations[0].samplers[0].input].count = 0' bad.gltf >keyless.gltf && "
             "jq '.accessors[.animations[0].samplers[0].output].count = 2' bad.gltf >short.gltf && "
             "jq '.skins[0].joints = [range(16385) | 0]' bad.gltf >joints.gltf && "
             "jq '.animations = [range(65537) | {}]' bad.gltf >clips.gltf && "
             "jq '.animations[0].samplers[0] as $s | .accessors[$s.input, $s.output] |= (del(.bufferView) | .count = "
             "60000) | "
             ".animations[0].channels[0] as $c | .animations[0].channels = [range(900) | $c]' bad.gltf >keys.gltf");
    a = load_asset("empty.gltf", "animations[0] is empty");
    assert_true(a.rig && a.rig->set->clips.count == 1);
    asset_destroy(&a);
    assert_refused("smooth.gltf", "unknown interpolation \"SMOOTH\", in animations[0].samplers[0]");
    assert_refused("keyless.gltf", "no key times, in animations[0].samplers[0]");
    assert_refused("short.gltf", "2 output values do not fit 3 key times");
    assert_refused("joints.gltf", "more than 16,384 joints");
    assert_refused("clips.gltf", "more than 65,536 animations");
    assert_refused("keys.gltf", "more than 50 million keys");
}

TEST(figures_walk_in_a_streaming_scene_under_every_method) {
    write_quoted(
        "scene.json",
        "{'format':1,'frames':60,'copies':3,'area':[8,8],'streaming':{'reach':12,'memory_mb':50},'meshes':{'m':{'"
        "generator':'figure','"
        "resolution':6}},"
        "'placements':[{'mesh':'m','position':[0,1,0]}],'camera':{'route':[{'eye':[0,1,3],'target':[0,1,0]}]}}");
    for (const char *const *method = (const char *const[]){"dlod", "collapse", "remesh", "cluster", NULL}; *method;
         method++) {
        image own = take_shot(SIZE "--scene scene.json --frame 19 --method %s", *method),
              full = take_shot(SIZE "--scene scene.json --frame 19 --method full");
        assert_between(pixels_off(&own, &full, 40), 0, 150);
        image_destroy(&own);
        assert_between(
            differing(full, take_shot(SIZE "--scene scene.json --frame 19 --method full --animation none"), 40), 300,
            1e5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_stepped_blended_and_splined_and_clips_loop),
        cmocka_unit_test(the_shader_draws_what_the_cpu_poses_with_shadows_too),
        cmocka_unit_test(a_bent_bar_keeps_its_joint_with_few_triangles),
        cmocka_unit_test(time_goes_by_the_route_and_each_object_has_its_phase),
        cmocka_unit_test(a_crowd_that_moves_does_not_pop_and_its_baseline_knows_the_clip),
        cmocka_unit_test(scrambled_joints_show_in_an_authored_level_s_error_and_pictures),
        cmocka_unit_test(a_level_s_nodes_move_on_the_camera_s_clock_and_keep_their_instancing),
        cmocka_unit_test(parts_that_nodes_carry_move_in_a_model),
        cmocka_unit_test(an_fbx_skin_plays_its_clip),
        cmocka_unit_test(bad_skins_and_clips_are_refused_with_the_place_and_the_cause),
        cmocka_unit_test(figures_walk_in_a_streaming_scene_under_every_method),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* A level as a scene: its objects, cameras, routes, borders and ranking; and the crowd of a --model. */
#include "base/numbers.h"
#include "support/bench.h"
#include "support/fixture.h"
#include "support/gltf_writer.h"
#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"

#define SMALL " --size 160x90 --laps 1 --warmup 0 --quality-frames 2 "
#define LENS "{'type':'perspective','perspective':{'yfov':1,'znear':0.1}}"
#define VIEW "'camera':{'route':[{'eye':[0,2,5],'target':[6,0,-20]},{'eye':[9,2,-9],'target':[6,0,-60]}]}"

static gltf_writer begin_level(void) {
    gltf_writer w = gltf_begin();
    gltf_add(&w, "materials", "{'pbrMetallicRoughness':{'metallicFactor':0}}");
    gltf_add_mesh(&w, "Ball", make_ball(16, 0.1f), 0);
    gltf_add_mesh(&w, "Cube", make_cube(), 0);
    gltf_add_mesh(&w, "Floor", make_sheet(2, 0, 1), 0);
    return w;
}

/* 16 balls, 4 and 12 apart. */
static void ball_places(float places[16][3]) {
    for (int i = 0; i < 16; i++) {
        int row = i / 4;
        memcpy(places[i], (const float[]){(float)(i % 4 * 4), 1, (float)(-12 * row)}, sizeof places[i]);
    }
}

static void add_balls(gltf_writer *w) {
    float places[16][3];
    ball_places(places);
    for (int i = 0; i < 16; i++)
        gltf_add(w, "nodes", "{'mesh':0,'translation':[%g,%g,%g]}", places[i][0], places[i][1], places[i][2]);
}

TEST(nodes_instances_and_placements_draw_the_same_triangles) {
    float places[16][3];
    ball_places(places);
    for (int kind = 0; kind < 3; kind++) {
        gltf_writer w = begin_level();
        if (kind == 0)
            add_balls(&w);
        else if (kind == 1)
            gltf_add(&w, "nodes",
                     "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':%d}}}}",
                     gltf_add_floats(&w, *places, 16, 3));
        else
            gltf_add(&w, "nodes", "{'mesh':0}");
        gltf_finish(&w, (const char *[]){"nodes.gltf", "instances.gltf", "ball.gltf"}[kind]);
    }
    write_quoted("0.json", "{'format':1,'level':'nodes.gltf'," VIEW "}");
    write_quoted("1.json", "{'format':1,'level':'instances.gltf'," VIEW "}");
    write_quoted("2.json", "{'format':1,'ground':'none','meshes':{'b':{'file':'ball.gltf','origin':[0,0,0]}}," VIEW
                           ",'placements':[{'mesh':'b',"
                           "'position':[6,1,-18],'grid':{'count':[4,1,4],'spacing':[4,0,12]}}]}");
    json_t *results[3];
    for (int i = 0; i < 3; i++)
        results[i] = shell_json(
            "lodbench run --scene %d.json --methods dlod,collapse,cluster --frames 8 --quality off --json" SMALL, i);
    for (size_t i = 0; i < 9; i++) {
        assert_near(json_number_at(results[i / 3], "scene.objects"), 16, 0);
        assert_between(json_number_at(method_of(results[i / 3], i % 3), "triangles.mean"), 100, 4 * 960);
        assert_true(json_agree(method_of(results[i / 3], i % 3), method_of(results[2], i % 3), "triangles"));
        assert_true(json_agree(method_of(results[i / 3], i % 3), method_of(results[2], i % 3), "memory_bytes"));
    }
    for (int i = 0; i < 3; i++)
        json_decref(results[i]);
}

TEST(mirrored_and_stretched_nodes_look_as_if_they_were_baked) {
    gltf_writer w = begin_level();
    gltf_add(&w, "nodes", "{'mesh':0,'scale':[-1,2,0.5],'translation':[0,1,0],'rotation':[0,0.6,0,0.8]}");
    gltf_add(&w, "nodes", "{'mesh':0,'scale':[0.5,1,2],'translation':[3,1,0]}");
    gltf_finish(&w, "a.gltf");
    write_quoted("level.json", "{'format':1,'level':'a.gltf'," VIEW "}");
    write_quoted("baked.json", "{'format':1,'ground':'none','meshes':{'b':{'file':'a.gltf','origin':[0,0,0]}},'"
                               "placements':[{'mesh':'b'}]," VIEW "}");
    image baked = take_shot("--scene baked.json --method full --size 160x90 --show normals");
    for (const char *const *method = KEYS("full", "dlod", "collapse", "cluster"); *method; method++) {
        image level =
            take_shot("--scene level.json --method %s --pixel-error 0.2 --size 160x90 --show normals", *method);
        assert_in_range(pixels_off(&baked, &level, 40), 0, 40);
        assert_true(color_at(&level, 0.4, 0.6)[2] > 128);
        image_destroy(&level);
    }
    image_destroy(&baked);
}

static camera camera_of(const bench *b, uint32_t frame) {
    const scene *s = b->session.world.scene;
    return route_camera(&s->route, frame, s->frames);
}

TEST(an_animated_camera_is_the_route_and_another_can_be_named) {
    gltf_writer w = begin_level();
    add_balls(&w);
    gltf_add(&w, "cameras", LENS);
    gltf_add(&w, "nodes", "{'name':'Still','camera':0,'translation':[-9,3,0]}");
    int dolly = gltf_add(&w, "nodes", "{'children':[%d]}",
                         gltf_add(&w, "nodes", "{'name':'Flight','camera':0,'translation':[0,2,0]}"));
    int times = gltf_add_floats(&w, (const float[]){0, 2}, 2, 1);
    gltf_add(
        &w, "animations",
        "{'channels':[{'sampler':0,'target':{'node':%d,'path':'translation'}}],'samplers':[{'input':%d,'output':%d}]}",
        dolly, times, gltf_add_floats(&w, (const float[]){2, 0, 10, 2, 0, -20}, 2, 3));
    gltf_finish(&w, "a.gltf");
    bench *b = open_bench(PICTURE_SIZE "--scene a.gltf --methods dlod");
    assert_int_equal(b->session.world.scene->frames, 121);
    for (uint32_t frame = 0; frame <= 120; frame += 40) {
        camera c = camera_of(b, frame);
        assert_near(c.eye[1], 2, 1e-5);
        assert_near(c.eye[2], 10 - 0.25 * frame, 1e-4);
        assert_near(c.forward[2], -1, 1e-5);
        assert_near(c.fov_y, 1, 1e-5);
    }
    close_bench(b);
    b = open_bench(PICTURE_SIZE "--scene a.gltf --methods dlod --camera Still");
    assert_near(camera_of(b, 0).eye[0], -9, 1e-5);
    close_bench(b);
    shell_refused("Flight", "lodbench run --scene a.gltf --camera Fligt");
    shell_refused("--camera", "lodbench run --scene forest --camera Flight");
}

/* Blocks of 8 x 10 x 8 with lanes of 2 between, on a ground that is 2,000 times as wide. */
TEST(a_planned_route_stays_in_the_open_and_sees_near_and_far) {
    gltf_writer w = begin_level();
    gltf_add(&w, "nodes", "{'mesh':2,'scale':[50000,1,50000],'translation':[9000,0,0]}");
    for (int i = 0; i < 25; i++)
        gltf_add(&w, "nodes", "{'mesh':1,'scale':[4,5,4],'translation':[%d,5,%d]}", i % 5 * 10 - 20, i / 5 * 10 - 20);
    gltf_finish(&w, "a.gltf");
    bench *b = open_bench(PICTURE_SIZE "--scene a.gltf --methods dlod"),
          *again = open_bench(PICTURE_SIZE "--scene a.gltf --methods full --seed 5");
    double nearest = INFINITY, furthest = 0;
    for (uint32_t frame = 0; frame < 300; frame++) {
        camera c = camera_of(b, frame), same = camera_of(again, frame);
        assert_memory_equal(&c, &same, sizeof c);
        double outside[3];
        for (int axis = 0; axis < 3; axis++)
            outside[axis] = fmax(
                axis == 1 ? c.eye[1] - 10 : fabs(c.eye[axis] - clamp(10 * round(c.eye[axis] / 10.0), -20, 20)) - 4, 0);
        double distance = hypot(hypot(outside[0], outside[1]), outside[2]);
        require(distance > c.near_distance && c.eye[1] > 0, "frame %u is in a block or under the ground", frame);
        nearest = fmin(nearest, distance);
        furthest = fmax(furthest, distance);
    }
    assert_between(nearest, 0, 15);
    assert_between(furthest, 70, 300);
    close_bench(again);
    close_bench(b);
}

TEST(a_planned_route_stays_in_its_room) {
    gltf_writer w = begin_level();
    add_balls(&w);
    static const char *const walls[] = {"[6,-1,-18],'scale':[12,1,24]", "[6,5,-18],'scale':[12,1,24]",
                                        "[-5,2,-18],'scale':[1,4,24]",  "[17,2,-18],'scale':[1,4,24]",
                                        "[6,2,5],'scale':[12,4,1]",     "[6,2,-41],'scale':[12,4,1]"};
    for (size_t i = 0; i < COUNT_OF(walls); i++)
        gltf_add(&w, "nodes", "{'mesh':1,'translation':%s}", walls[i]);
    gltf_finish(&w, "a.gltf");
    bench *b = open_bench(PICTURE_SIZE "--scene a.gltf --methods dlod");
    float least = INFINITY, most = -INFINITY;
    for (uint32_t frame = 0; frame < 300; frame++) {
        camera c = camera_of(b, frame);
        assert_between(c.eye[0], -4, 16);
        assert_between(c.eye[1], 0, 4);
        assert_between(c.eye[2], -40, 4);
        least = fminf(least, c.eye[2]);
        most = fmaxf(most, c.eye[2]);
    }
    assert_between(most - least, 20, 44);
    close_bench(b);
}

/* One of two pieces of a hilly sheet, which meet at x = 0. They are in their own spaces, 1 from there. */
static lod_mesh make_tile(float side) {
    lod_mesh mesh = make_sheet(33, 0, 1);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++)
        v->position[1] = 0.03f * sinf(9 * v->position[2]) * cosf(3 * (v->position[0] + side) + 1);
    lod_mesh_compute_normals(&mesh);
    return mesh;
}

TEST(meshes_that_share_a_border_stay_joined_across_nodes_and_files) {
    for (int file = 0; file < 3; file++) {
        gltf_writer w = gltf_begin();
        gltf_add(&w, "materials", "{'doubleSided':true}");
        for (int side = -1; side <= 1; side += 2)
            if (file != (side + 1) / 2)
                gltf_add(&w, "nodes", "{'mesh':%d,'translation':[%d,0,0]}",
                         gltf_add_mesh(&w, "", make_tile((float)side), 0), side);
        gltf_finish(&w, (const char *[]){"right.gltf", "left.gltf", "both.gltf"}[file]);
    }
#define FROM_ABOVE "'camera':{'fov':40,'route':[{'eye':[-0.9,1.5,0.01],'target':[0,0,0]}]}"
    write_quoted("0.json", "{'format':1,'level':'both.gltf'," FROM_ABOVE "}");
    write_quoted(
        "1.json",
        "{'format':1,'ground':'none','level':'left.gltf','meshes':{'r':{'file':'right.gltf','origin':[0,0,0]}},"
        "'placements':[{'mesh':'r'}]," FROM_ABOVE "}");
    for (int i = 0; i < 2; i++) {
        for (const char *const *method = KEYS("dlod", "collapse", "cluster", "remesh"); *method; method++) {
            image own =
                take_shot("--scene %d.json --method %s --pixel-error 6 --size 128x128 --show base-color", i, *method);
            size_t holes = 0;
            for (size_t at = 0; at < (size_t)128 * 128; at++)
                holes += own.pixels[at].rgb[0] == 0;
            require(!holes, "%s has %zu holes in scene %d", *method, holes, i);
            image_destroy(&own);
        }
    }
}

TEST(meshes_are_ranked_and_check_follows_the_stored_route) {
    gltf_writer w = begin_level();
    add_balls(&w);
    gltf_add(&w, "nodes", "{'mesh':2,'scale':[90,1,90]}");
    gltf_finish(&w, "a.gltf");
    assert_contains(shell_ok("lodbench run --model a.gltf --quality off" BRIEF).err, "--scene");
    json_t *result = shell_json("lodbench run --scene a.gltf --methods dlod --frames 12 --out base --json" SMALL);
    const json_t *meshes = json_at(method_of(result, 0), "meshes"), *first = json_array_get(meshes, 0),
                 *second = json_array_get(meshes, 1);
    assert_string_equal(json_text_at(first, "name"), "Ball");
    assert_near(json_number_at(first, "objects"), 16, 0);
    assert_between(json_number_at(first, "error_share"), 0.95, 1);
    assert_between(json_number_at(second, "triangle_share"), 1e-5, 0.05);
    assert_near(json_number_at(first, "triangle_share") + json_number_at(second, "triangle_share"), 1, 1e-9);
    json_decref(result);
    shell_ok("lodbench report base -o page.html && grep -q '>Floor<' page.html && lodbench check base");
    /* A later lodbench might plan another route, as this one does for a baseline whose own has been changed. */
    shell_ok("jq '.scene.derived.camera.fov = 20' base/result.json >edited && mv edited base/result.json && "
             "lodbench check base --update && jq -e '.scene.derived.camera.fov == 20' base/result.json && lodbench "
             "check base");
    shell_ok("jq '.nodes[3].translation[0] += 0.01' a.gltf >edited && mv edited a.gltf && "
             "lodbench check base --tolerance 50 | grep -q 'Changed since the baseline: a.gltf'");
    /* That route would miss a level that has moved. */
    shell_ok("jq '.nodes[:16][].translation[0] += 300' a.gltf >edited && mv edited a.gltf && lodbench check base "
             "--update >said && grep -q 'The route has changed' said && "
             "jq -e '.scene.derived.camera.fov == 60' base/result.json");
}

TEST(a_town_in_millimetres_runs) {
    gltf_writer w = begin_level();
    for (int i = 0; i < 9; i++)
        gltf_add(&w, "nodes", "{'mesh':0,'scale':[9e4,9e4,9e4],'translation':[%de6,0,%de6]}", i % 3, i / 3);
    gltf_finish(&w, "a.gltf");
    shell_ok("lodbench run --scene a.gltf" BRIEF);
}

TEST(a_baseline_of_another_measure_is_neither_passed_nor_failed) {
    write_small_scene("small.json", "", "");
    shell_ok("lodbench run --scene small.json --out old" BRIEF "&& jq 'del(.measure)' old/result.json >edited && "
             "mv edited old/result.json && lodbench report old -o old.html");
    shell_refused("--update", "lodbench check old");
    shell_ok("lodbench check old --update && lodbench check old");
}

/* As a share of the picture's height. */
static void find_sizes(const bench *b, double *largest, double *least_largest, double *small_share) {
    const world *w = &b->session.world;
    lod_bounds bounds = lod_model_bounds(w->models[0]);
    double seen = 0, small = 0;
    *largest = 0;
    *least_largest = INFINITY;
    for (uint32_t frame = 0; frame < 300; frame += 3) {
        camera c = camera_of(b, frame);
        double own = 0;
        for (const lod_object *object = w->layout.objects; object < w->layout.objects + w->layout.count; object++) {
            const affine place = affine_from_rows(object->transform);
            assert_near(affine_point(&place, vec_load(bounds.min)).y, 0, 1e-5);
            vec way = vec_sub(affine_point(&place, vec_load(bounds.center)), vec_load(c.eye));
            double size = bounds.radius * object->transform[1][1] / (vec_length(way) * tan(c.fov_y / 2.0));
            bool shown = vec_dot(way, vec_load(c.forward)) > vec_length(way) * cos(0.7 * c.fov_y);
            seen += shown;
            small += shown && size < 0.05;
            own = shown ? fmax(own, size) : own;
        }
        *largest = fmax(*largest, own);
        *least_largest = fmin(*least_largest, own);
    }
    *small_share = small / seen;
}

TEST(a_crowd_stands_on_the_ground_and_is_seen_from_near_to_far_whatever_its_shape) {
    for (const char *const *scale = KEYS("1,1,1", "0.01,0.2,0.01", "900,30,400"); *scale; scale++) {
        gltf_writer w = begin_level();
        gltf_add(&w, "nodes", "{'mesh':1,'scale':[%s],'translation':[5,7,0]}", *scale);
        gltf_finish(&w, "a.gltf");
        bench *b = open_bench(PICTURE_SIZE "--model a.gltf --methods full");
        double largest, least_largest, small_share;
        find_sizes(b, &largest, &least_largest, &small_share);
        assert_between(largest, 0.35, 0.75);
        assert_between(720 * least_largest, 2, 15);
        assert_between(small_share, 0.6, 1);
        close_bench(b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_instances_and_placements_draw_the_same_triangles),
        cmocka_unit_test(mirrored_and_stretched_nodes_look_as_if_they_were_baked),
        cmocka_unit_test(an_animated_camera_is_the_route_and_another_can_be_named),
        cmocka_unit_test(a_planned_route_stays_in_the_open_and_sees_near_and_far),
        cmocka_unit_test(a_planned_route_stays_in_its_room),
        cmocka_unit_test(meshes_that_share_a_border_stay_joined_across_nodes_and_files),
        cmocka_unit_test(meshes_are_ranked_and_check_follows_the_stored_route),
        cmocka_unit_test(a_town_in_millimetres_runs),
        cmocka_unit_test(a_baseline_of_another_measure_is_neither_passed_nor_failed),
        cmocka_unit_test(a_crowd_stands_on_the_ground_and_is_seen_from_near_to_far_whatever_its_shape),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

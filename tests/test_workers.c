/* Background work: the worker, remesh:async=on, and streaming. CI runs this under ThreadSanitizer too. */
#include "stats/paired.h"
#include "support/bench.h"
#include "support/fixture.h"
#include "support/sandbox.h"
#include "support/testing.h"

enum {
    AREA_FRAMES = 10
};

#define VALLEY "--scene valley.json " PICTURE_SIZE
#define SHORT_RUN "--warmup 2 --quality-frames 1 "

/* With the first `from` in it replaced by `to`. An area takes about 0.1 MB under dlod. */
static void write_valley(const char *from, const char *to) {
    const char *text =
        "{\"format\": 1, \"frames\": 40, \"copies\": 4, \"area\": [0, 20],\n"
        "\"streaming\": {\"reach\": 25, \"memory_mb\": 2},\n"
        "\"ground\": {\"size\": [40, 20], \"tiles\": [2, 1], \"resolution\": 9, \"height\": 1, \"frequency\": 0.1},\n"
        "\"meshes\": {\"rock\": {\"generator\": \"sphere\", \"resolution\": 7, \"roughness\": 0.3}},\n"
        "\"placements\": [{\"mesh\": \"rock\", \"scatter\": {\"count\": 9, \"area\": [30, 20]}, \"on_ground\": "
        "true}],\n"
        "\"camera\": {\"route\": [{\"eye\": [0, 4, 0], \"target\": [0, 1, -9]}]}}\n";
    const char *at = strstr(text, from);
    require(at, "the scene has no %s", from);
    char changed[2048];
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
    write_text("valley.json", changed);
}

static void count_up(void *counter, uint32_t unused) {
    (void)unused;
    ++*(uint64_t *)counter;
}

static void pass_gate(void *gate, uint32_t unused) {
    (void)unused;
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
}

TEST(a_worker_runs_its_queue_in_order_and_refuses_more_than_it_holds) {
    worker w;
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    uint64_t count = 0, last = 0;
    worker_create(NULL, &w);
    pthread_mutex_lock(&gate);
    assert_int_equal(worker_start(&w, pass_gate, &gate), 1);
    for (uint32_t i = 1; i < WORKER_QUEUE; i++)
        last = worker_start(&w, count_up, &count);
    assert_int_equal(worker_start(&w, count_up, &count), 0);
    assert_false(worker_is_done(&w, 2, false));
    pthread_mutex_unlock(&gate);
    assert_true(worker_is_done(&w, last, true));
    assert_int_equal(count, WORKER_QUEUE - 1);
    assert_true(worker_start(&w, count_up, &count) > last);
    worker_destroy(&w);
    assert_int_equal(count, WORKER_QUEUE);
}

static float error_of(lod_draw_list list, uint32_t object) {
    for (uint32_t i = 0; i < list.instance_count; i++)
        if (list.instances[i].object == object)
            return list.instances[i].error;
    return INFINITY;
}

TEST(remesh_draws_the_old_mesh_until_the_new_one_is_ready_nearest_first) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.2f, 1), 20, false);
    r.objects[0].transform[2][3] = -9;
    fixture_define(&r, "remesh:async=on");
    r.def.setup.object_count = 2;
    fixture_start(&r);
    lod_view far = view_from(30), near = view_from(3);
    far.waits = true;
    lod_draw_list list = fixture_select(&r, far);
    const float old[2] = {error_of(list, 0), error_of(list, 1)};
    for (uint32_t ready = 0; ready <= 2; ready++) {
        list = fixture_select(&r, near);
        assert_int_equal(list.late_count, 2 - ready);
        assert_true(ready > 0 ? error_of(list, 1) <= 0.02 : error_of(list, 1) == old[1]);
        assert_true(ready > 1 ? error_of(list, 0) <= 0.11 : error_of(list, 0) == old[0]);
        assert_int_equal(fixture_work(&r), ready < 2);
    }
    lod_selector_reset(r.selector);
    near.upload_budget = 1; /* One mesh a frame. */
    fixture_select(&r, near);
    while (fixture_work(&r)) {
    }
    assert_int_equal(fixture_select(&r, near).late_count, 1);
    assert_int_equal(fixture_select(&r, near).late_count, 0);
    fixture_select(&r, view_from(7)); /* It is destroyed with orders out. */
    assert_true(r.queued > r.done);
    fixture_destroy(&r);
}

TEST(a_mesh_that_comes_a_frame_late_is_still_drawn) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.2f, 1), 30, false);
    fixture_define(&r, "remesh:async=on");
    r.def.setup.policy = LOD_POLICY_DISTANCE;
    fixture_start(&r);
    uint32_t triangles = 0;
    for (int distance = 90; distance > 5; distance -= 10) {
        uint32_t now = first_triangles(fixture_select(&r, view_from((float)distance)));
        assert_true(now > triangles && fixture_work(&r));
        triangles = now;
    }
    fixture_destroy(&r);
}

TEST(a_stream_that_keeps_up_draws_what_the_others_do_within_its_upload_budget) {
    write_valley("", "");
    bench *b = open_bench(
        VALLEY
        "--upload-budget 20 --shadows --shadow-size 64 --methods dlod:fade=on,dlod:fade=on:stream=sync,dlod:fade=on");
    stage *apart = b->session.stages, *at_once = apart + 1, *patient = apart + 2;
    apart->timed = at_once->timed = true;
    uint64_t uploads = 0, largest_at_once = 0;
    for (uint32_t frame = 0; frame < apart->frames; frame++) {
        sample timed = time_frame(apart, frame);
        uint8_t *drawn = last_frame(apart);
        stage_drain(apart);
        assert_false(timed.late);
        assert_in_range(timed.upload_bytes, 0, 20000);
        uploads += timed.upload_bytes;
        timed = time_frame(at_once, frame);
        largest_at_once = timed.upload_bytes > largest_at_once ? timed.upload_bytes : largest_at_once;
        assert_int_equal(difference(drawn, last_frame(at_once)), 0);
        if (frame % 13)
            continue;
        problem p;
        assert_true(stage_rewind(patient, &p) && stage_seek(patient, frame, &p));
        assert_int_equal(stage_hash(patient, 0), stage_hash(at_once, 0));
        assert_int_equal(difference(picture(patient), picture(at_once)), 0);
    }
    assert_true(uploads > 60000 && largest_at_once > 20000);
    close_bench(b);
}

TEST(frames_are_late_while_the_worker_is_held_up_and_then_recover) {
    write_valley("\"memory_mb\": 2", "\"memory_mb\": 0");
    bench *b = open_bench(VALLEY "--methods collapse:impostor=on:impostor-texels=16:impostor-views=3");
    stage *s = b->session.stages;
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    s->timed = true;
    assert_false(time_frame(s, 0).late);
    pthread_mutex_lock(&gate);
    assert_true(worker_start(&s->cells.worker, pass_gate, &gate));
    sample timed = {0};
    for (uint32_t frame = 1; frame < s->frames; frame++)
        timed = time_frame(s, frame);
    pthread_mutex_unlock(&gate);
    assert_true(timed.late && timed.triangles == 0);
    for (int tries = 0; timed.late && tries < 20; tries++) {
        stage_drain(s);
        timed = time_frame(s, s->frames - 1);
    }
    assert_false(timed.late);
    uint8_t *recovered = last_frame(s);
    assert_int_equal(shell("lodbench shot " VALLEY "--method %s --frame 39 -o late.png", s->def.spec->text).status, 0);
    image shot;
    assert_true(image_load("late.png", &shot, &(problem){0}));
    assert_int_equal(difference(recovered, (uint8_t *)shot.pixels), 0);
    close_bench(b);
}

/* So that no area is seen to arrive. */
TEST(nothing_beyond_the_reach_shows) {
    write_valley("", "");
    bench *b = open_bench(VALLEY "--methods full");
    stage *s = b->session.stages;
    for (uint32_t frame = 0; frame < AREA_FRAMES; frame++) {
        time_frame(s, frame);
        uint8_t *near = last_frame(s);
        list_buffer all = {0};
        lod_draw_list list;
        lod_view view = s->view;
        view.plane_count = 0;
        problem p;
        assert_true(cell_set_select(&s->cells, &view, &all, &list, &p) && stage_fit(s, &list, &p));
        assert_true(list.instance_count > s->list.instance_count);
        stage_draw_as(s, &s->camera, &list);
        assert_int_equal(difference(near, last_frame(s)), 0);
        list_buffer_destroy(&all, &s->meter);
    }
    close_bench(b);
}

TEST(the_route_goes_on_smoothly_through_every_area) {
    write_valley("[0, 1, -9]}", "[0, 1, -9]}, {\"eye\": [2, 4, -10], \"target\": [0, 1, -19]}");
    scene s;
    assert_true(scene_load("valley.json", NULL, NULL, &s, &(problem){0}));
    assert_int_equal(scene_frames(&s, 40), 400);
    for (uint32_t frame = 0; frame < 400; frame++) {
        camera c = scene_camera(&s, 40, frame, 400);
        assert_near(c.eye[2], -2.0 * frame, 1e-3);
        assert_near(c.eye[0], scene_camera(&s, 4, frame % AREA_FRAMES, 40).eye[0], 1e-4);
    }
    scene_destroy(&s);
}

TEST(areas_differ_and_their_ground_meets) {
    write_valley("", "");
    bench *b = open_bench(VALLEY "--methods full");
    cell areas[2];
    for (int i = 0; i < 2; i++)
        assert_true(cell_create(&b->session.world, 6 + i, NULL, &areas[i], &(problem){0}));
    assert_memory_not_equal(lod_model_mesh(areas[0].models[0])->vertices, lod_model_mesh(areas[1].models[0])->vertices,
                            sizeof(lod_vertex));
    const lod_mesh *before = lod_model_mesh(areas[0].models[1]), *after = lod_model_mesh(areas[1].models[1]);
    assert_true(areas[0].layout.objects->transform[2][3] == -130 && areas[1].layout.objects->transform[2][3] == -150);
    uint32_t shared = 0;
    for (const lod_vertex *u = before->vertices; u < before->vertices + before->vertex_count; u++)
        for (const lod_vertex *v = after->vertices; v < after->vertices + after->vertex_count; v++)
            shared += u->position[0] == v->position[0] && u->position[1] == v->position[1] &&
                      u->position[2] == v->position[2] - 20;
    assert_int_equal(shared, 9);
    for (int i = 0; i < 2; i++)
        cell_destroy(&areas[i]);
    close_bench(b);
}

TEST(memory_keeps_to_the_budget_however_long_the_world) {
    write_valley("", "");
    double peaks[2];
    for (int i = 0; i < 2; i++) {
        bench *b = open_bench(i ? VALLEY "--copies 60 --methods dlod" : VALLEY "--copies 6 --methods dlod");
        stage *s = b->session.stages;
        s->timed = true;
        for (uint32_t frame = 0; frame < s->frames; frame++) {
            assert_true((frame || stage_rewind(s, &(problem){0})) && stage_select(s, frame, &(problem){0}));
            if (!frame)
                meter_take_peak(&s->meter);
            stage_drain(s);
        }
        peaks[i] = (double)s->meter.peak;
        assert_between(peaks[i], 1.4e6, 2.1e6);
        stage_destroy(s);
        assert_int_equal(s->meter.bytes, 0);
        close_bench(b);
    }
    assert_near(peaks[1] / peaks[0], 1, 0.05);
}

TEST(methods_with_workers_are_not_repeatable_and_check_knows) {
    write_valley("", "");
    json_t *json = shell_json(
        "lodbench " VALLEY SHORT_RUN "--frames 20 --laps 2 --in-flight 2 --shadows --shadow-size 64 --methods "
        "dlod:stream=sync,dlod,remesh:async=on:stream=sync,remesh:async=on,cluster:stream=sync --out mixed --json");
    for (size_t m = 0; m < 5; m++) {
        const json_t *method = method_of(json, m);
        assert_int_equal(json_is_true(json_at(method, "uses_worker")), m % 4 != 0);
        assert_int_equal(json_is_true(json_at(method, "repeatable")), m % 4 == 0);
        assert_between(json_number_at(method, "late_share"), 0, m % 4 != 0);
        assert_int_equal(json_number_at(method, "frames"), 40);
    }
    assert_true(json_agree(method_of(json, 0), method_of(json, 1), "quality.flip_mean"));
    assert_true(json_agree(method_of(json, 0), method_of(json, 1), "quality.pop"));
    assert_int_equal(lround(40 * json_number_at(method_of(json, 3), "late_share")),
                     strtol(shell("grep -c '^remesh:async=on,.*,1$' mixed/frames.csv").out, NULL, 10));
    json_decref(json);

    json = shell_json("lodbench " VALLEY SHORT_RUN "--copies 1 --laps 1 --methods dlod --json");
    json_object_set_new(json_at(method_of(json, 0), "triangles"), "mean", json_real(1));
    assert_int_equal(json_dump_file(json, "fewer.json", 0), 0);
    outcome o = shell("lodbench check fewer.json --laps 1");
    require(o.status == 0, "%s%s", o.out, o.err);
    assert_contains(o.out, "dlod is not repeatable");
    assert_contains(o.out, "ok    dlod FLIP");
    assert_int_equal(shell("lodbench check fewer.json --laps 1 --tolerance triangles=50").status, 1);
    json_decref(json);
}

/* Each frame is in a new area, and an area takes a frame to ask for. */
TEST(a_late_method_gets_no_verdict_and_passes_no_gate) {
    write_valley("\"memory_mb\": 2", "\"memory_mb\": 0");
    outcome o =
        shell("lodbench compare " VALLEY
              "--copies 20 --frames 4 --laps 1 --warmup 0 --quality off dlod dlod:stream=sync --max-slowdown 500");
    assert_int_equal(o.status, 1);
    assert_contains(o.out, "As configured: unclear");
    assert_contains(o.err, "late in too many frames");
}

TEST(remesh_works_apart_in_an_ordinary_scene_too) {
    write_small_scene("s.json", "", "");
    json_t *json = shell_json("lodbench --scene s.json --copies 3 " PICTURE_SIZE SHORT_RUN
                              "--laps 2 --methods remesh,remesh:async=on,dlod:stream=async --json");
    assert_true(json_number_at(method_of(json, 1), "late_share") > 0); /* A mesh comes in the next frame at best. */
    assert_true(json_agree(method_of(json, 0), method_of(json, 1), "quality.flip_mean"));
    assert_true(json_is_true(json_at(method_of(json, 2), "repeatable")));
    json_decref(json);
}

/* Each lap is steady in itself, and the laps drift by 10%. */
TEST(turns_by_whole_laps_widen_the_interval) {
    double candidate[60], baseline[60];
    for (int i = 0; i < 60; i++) {
        candidate[i] = i < 20 ? 11 : i < 40 ? 10 : 9;
        baseline[i] = 10;
    }
    paired_ratio r;
    assert_true(paired_compare(&(paired_times){candidate, baseline, 60, 20, true}, &r));
    assert_true(r.low < 0.85 && r.high > 1.15);
    for (int by_laps = 0; by_laps < 2; by_laps++) {
        assert_true(paired_compare(&(paired_times){candidate, baseline, 20, 20, by_laps}, &r));
        assert_int_equal(paired_verdict(r), by_laps ? VERDICT_UNCLEAR : VERDICT_SLOWER);
    }
}

TEST(a_sweep_charts_journeys_of_different_lengths) {
    write_valley("", "");
    assert_int_equal(shell("lodbench sweep " VALLEY "--copies 1,3 --laps 1 --warmup 0 --quality off --methods "
                           "dlod:stream=sync --out lengths && test -s lengths/copies.png")
                         .status,
                     0);
}

TEST(what_cannot_stream_is_refused) {
    static const char *const cases[][4] = {
        {"\"reach\": 25", "\"reach\": 2500", "", "valley.json:2: \"reach\" spans up to 252 cells"},
        {", \"memory_mb\": 2", "", "", "memory_mb"},
        {"[0, 20]", "[0, 0]", "", "valley.json:1: a streaming scene's \"area\""},
        {"[40, 20]", "[40, 30]", "", "valley.json:3: in a streaming scene the ground's \"size\""},
        {"\"camera\"", "\"landmarks\": [{\"mesh\": \"rock\"}], \"camera\"", "", "cannot have \"landmarks\""},
        {"\"camera\"", "\"water\": {\"level\": 0, \"size\": [9, 9]}, \"camera\"", "", "cannot have \"water\""},
        {"", "", "--copies 60000", "a world 1,200,000 long"},
        {"", "", "--methods remesh:async=on:every-frame=on", "choose one"},
        {"", "", "--methods dlod:stream=asink", "did you mean \"async\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_valley(cases[i][0], cases[i][1]);
        outcome o = shell("lodbench " VALLEY "%s", cases[i][2]);
        assert_contains(o.err, cases[i][3]);
        assert_int_equal(o.status, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_runs_its_queue_in_order_and_refuses_more_than_it_holds),
        cmocka_unit_test(remesh_draws_the_old_mesh_until_the_new_one_is_ready_nearest_first),
        cmocka_unit_test(a_mesh_that_comes_a_frame_late_is_still_drawn),
        cmocka_unit_test(a_stream_that_keeps_up_draws_what_the_others_do_within_its_upload_budget),
        cmocka_unit_test(frames_are_late_while_the_worker_is_held_up_and_then_recover),
        cmocka_unit_test(nothing_beyond_the_reach_shows),
        cmocka_unit_test(the_route_goes_on_smoothly_through_every_area),
        cmocka_unit_test(areas_differ_and_their_ground_meets),
        cmocka_unit_test(memory_keeps_to_the_budget_however_long_the_world),
        cmocka_unit_test(methods_with_workers_are_not_repeatable_and_check_knows),
        cmocka_unit_test(a_late_method_gets_no_verdict_and_passes_no_gate),
        cmocka_unit_test(remesh_works_apart_in_an_ordinary_scene_too),
        cmocka_unit_test(turns_by_whole_laps_widen_the_interval),
        cmocka_unit_test(a_sweep_charts_journeys_of_different_lengths),
        cmocka_unit_test(what_cannot_stream_is_refused),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* What OpenGL really draws, against what is reported. */
#include <glad/gl.h>

#include "platform/clock.h"

#include "run/measure/timing.h"
#include "support/bench.h"
#include "support/sandbox.h"
#include "support/testing.h"

enum {
    FRAMES = 24
};

#define SETTINGS "--scene s.json --copies 5 " PICTURE_SIZE
#define ALL_METHODS "full,fixed,dlod,dlod:fade=on,remesh,remesh:every-frame=on,collapse,collapse:morph=off,cluster"

TEST(reported_triangles_are_the_primitives_generated) {
    write_small_scene("s.json", "", "");
    for (int way = 0; way < 4; way++) {
        char flags[512];
        snprintf(flags, sizeof flags,
                 SETTINGS "%s %s --methods " ALL_METHODS ",dlod:impostor=on:impostor-texels=16:impostor-views=3",
                 way & 1 ? "--policy distance --instancing off" : "", way & 2 ? "--shadows --shadow-size 64" : "");
        bench *b = open_bench(flags);
        renderer *r = &b->session.renderer;
        glGenQueries(1, &r->primitive_query);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            for (uint32_t m = 0; m < b->session.stage_count; m++) {
                sample timed = time_frame(&b->session.stages[m], frame);
                GLuint64 generated = 0;
                glGetQueryObjectui64v(r->primitive_query, GL_QUERY_RESULT, &generated);
                assert_true(generated > 0);
                assert_int_equal(timed.triangles + timed.shadow_triangles, generated);
                assert_int_equal(timed.shadow_triangles > 0, way >= 2);
            }
        }
        close_bench(b);
    }
}

TEST(shot_shows_exactly_what_was_timed) {
    write_small_scene("s.json", "", "");
    bench *b = open_bench(SETTINGS "--methods dlod:fade=on:hysteresis=0.4,remesh,collapse");
    for (stage *s = b->session.stages; s < b->session.stages + b->session.stage_count; s++) {
        sample timed = {0};
        for (uint32_t i = 0; i <= FRAMES + 7; i++) /* To frame 7 of the second lap. */
            timed = time_frame(s, i % FRAMES);
        uint8_t *drawn = last_frame(s);
        json_t *shot =
            shell_json("lodbench shot " SETTINGS "--method %s --frame 7 -o shot.png --json", s->def.spec->text);
        assert_int_equal(json_number_at(shot, "triangles"), timed.triangles);
        image saved;
        require(image_load("shot.png", &saved, &(problem){0}) && saved.width == 160 && saved.height == 90,
                "shot.png is not the picture asked for");
        assert_memory_equal(drawn, saved.pixels, PICTURE_BYTES);
        assert_true(drawn[2] > drawn[0] && drawn[PICTURE_BYTES - 3] > drawn[PICTURE_BYTES - 2]); /* Sky above grass. */
        image_destroy(&saved);
        free(drawn);
        json_decref(shot);
    }
    close_bench(b);
}

TEST(instancing_changes_the_calls_and_not_the_picture) {
    write_small_scene("s.json", "", "");
    uint8_t *pictures[2];
    uint32_t draws[2];
    for (int on = 0; on < 2; on++) {
        bench *b = open_bench(on ? SETTINGS "--methods collapse" : SETTINGS "--methods collapse --instancing off");
        time_frame(&b->session.stages[0], 0);
        draws[on] = time_frame(&b->session.stages[0], 9).draws;
        pictures[on] = last_frame(&b->session.stages[0]);
        close_bench(b);
    }
    assert_true(draws[0] > draws[1]);
    assert_int_equal(difference(pictures[0], pictures[1]), 0);
}

/* This holds on any machine, since a spin is never shorter than asked. */
TEST(a_handicap_spins_for_its_share_of_the_frame) {
    sample frame = {.frame_ns = 4000000};
    int64_t start = clock_ns();
    timing_apply_handicap(&frame, 50);
    assert_in_range(frame.frame_ns, 6000000, 4000000 + clock_ns() - start);
}

TEST(culling_removes_nothing_that_can_be_seen) {
    write_small_scene("s.json", "", "");
    bench *b = open_bench(SETTINGS "--copies 25 --methods full");
    stage *s = &b->session.stages[0];
    for (uint32_t frame = 0; frame < FRAMES; frame += 3) {
        problem p;
        assert_true(stage_select(s, frame, &p));
        assert_in_range(s->list.instance_count, 1, 99);
        uint8_t *culled = picture(s);
        lod_view view = camera_view(&s->camera, 160, 90, 1);
        view.plane_count = 0;
        assert_ok(lod_selector_select(s->cells.cells[0]->selector, &view, &s->list));
        assert_int_equal(difference(culled, picture(s)), 0);
    }
    close_bench(b);
}

static uint8_t *picture_at(stage *s, float pixel_error) {
    lod_view view = camera_view(&s->camera, 160, 90, pixel_error);
    assert_ok(lod_selector_select(s->cells.cells[0]->selector, &view, &s->list));
    return picture(s);
}

/* As the error allowed creeps up, the largest change from one picture to the next. */
static size_t largest_jump(stage *s) {
    problem p;
    assert_true(stage_rewind(s, &p));
    size_t largest = 0;
    for (int step = 0; step < 250; step++) {
        uint8_t *before = picture_at(s, 2 * powf(1.002f, (float)step));
        size_t jump = difference(before, picture_at(s, 2 * powf(1.002f, (float)step + 1)));
        largest = jump > largest ? jump : largest;
    }
    return largest;
}

TEST(the_shader_morphs_without_popping) {
    write_small_scene("s.json", "", "");
    bench *b = open_bench("--scene s.json --size 160x90 --methods collapse,collapse:morph=off");
    assert_true(4 * largest_jump(&b->session.stages[0]) < largest_jump(&b->session.stages[1]));
    close_bench(b);
}

TEST(the_halves_of_a_fade_cover_each_pixel_once) {
    write_small_scene("s.json", "[2, 1, 1]", "[1, 1, 1]");
    bench *b = open_bench("--scene s.json --size 160x90 --methods dlod:fade=on");
    stage *s = &b->session.stages[0];
    problem p;
    assert_true(stage_rewind(s, &p));
    lod_draw draw = s->list.draws[0];
    lod_instance instance = s->list.instances[0];
    s->list = (lod_draw_list){&draw, &instance, 0, 1};
    uint8_t *nothing = picture(s);
    s->list.draw_count = 1;
    uint8_t *whole = picture(s);
    draw.flags = LOD_DRAW_FADE;
    instance.fade = 0.25f;
    uint8_t *entering = picture(s);
    instance.fade = -0.25f;
    uint8_t *leaving = picture(s);
    double covered = 0, entered = 0;
    for (size_t i = 0; i < PICTURE_BYTES; i++) {
        assert_in_range(entering[i] + leaving[i] + 1, whole[i] + nothing[i], whole[i] + nothing[i] + 2);
        covered += whole[i] != nothing[i];
        entered += entering[i] != nothing[i];
    }
    assert_near(entered / covered, 0.25, 0.03);
    free(nothing);
    free(whole);
    free(entering);
    free(leaving);
    close_bench(b);
}

/* Under remesh, which depends on the scene and on no simplifier. */
TEST(the_forest_is_in_its_triangle_range) {
    bench *b = open_bench("--scene forest --copies 18 --methods remesh");
    stage *s = &b->session.stages[0];
    double total = 0;
    for (uint32_t frame = 0; frame < 1000; frame++) {
        problem p;
        assert_true(stage_select(s, frame, &p));
        total += (double)stage_triangles(s);
    }
    assert_between(total / 1000, 150000, 250000);
    close_bench(b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reported_triangles_are_the_primitives_generated),
        cmocka_unit_test(shot_shows_exactly_what_was_timed),
        cmocka_unit_test(instancing_changes_the_calls_and_not_the_picture),
        cmocka_unit_test(a_handicap_spins_for_its_share_of_the_frame),
        cmocka_unit_test(culling_removes_nothing_that_can_be_seen),
        cmocka_unit_test(the_shader_morphs_without_popping),
        cmocka_unit_test(the_halves_of_a_fade_cover_each_pixel_once),
        cmocka_unit_test(the_forest_is_in_its_triangle_range),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

/* The counters against OpenGL's queries, and against what can be worked out by hand. */
#include <glad/gl.h>

#include "support/bench.h"
#include "support/characters.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "work/raster.h"
#include "work/work_count.h"

static frame_work count_frame(stage *s) {
    frame_work work = {0};
    problem p;
    const drawing d = stage_drawing(s);
    require(work_count(s->def.renderer, &d, &work, &p), "%s", p.message);
    return work;
}

/* A picture of normals has the objects alone. */
static double query_samples(stage *s, bool tests_depth) {
    GLuint query;
    GLuint64 samples;
    glGenQueries(1, &query);
    (tests_depth ? glEnable : glDisable)(GL_DEPTH_TEST);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    stage_draw(s);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &samples);
    glDeleteQueries(1, &query);
    glEnable(GL_DEPTH_TEST);
    return (double)samples;
}

static void assert_counts_match(const char *flags) {
    bench *b = open_bench(flags);
    renderer *r = &b->session.renderer;
    problem p;
    assert_true(renderer_show(r, PURPOSE_NORMALS, &p));
    glGenQueries(1, &r->primitive_query);
    for (uint32_t frame = 0; frame < 3; frame++) {
        for (stage *s = b->session.stages; s < b->session.stages + b->session.stage_count; s++) {
            assert_true(stage_seek(s, frame, &p));
            const frame_work work = count_frame(s);
            const double samples = query_samples(s, false);
            GLuint64 generated;
            glGetQueryObjectui64v(r->primitive_query, GL_QUERY_RESULT, &generated);
            assert_between(samples, 100, INFINITY);
            assert_near(work.of[WORK_TRIANGLES], (double)generated, 0);
            assert_near(work.of[WORK_FRAGMENTS] / samples, 1, 0.02);
            assert_between(query_samples(s, true), work.of[WORK_VISIBLE_QUADS], 4 * work.of[WORK_VISIBLE_QUADS]);
            assert_between(work.of[WORK_VERTICES], 0.5 * work.of[WORK_TRIANGLES], 3 * work.of[WORK_TRIANGLES]);
        }
    }
    close_bench(b);
}

TEST(triangles_and_fragments_are_those_of_opengls_queries) {
    write_small_scene("s.json", "", "");
    assert_counts_match(
        PICTURE_SIZE "--scene s.json --copies 2 --frames 3 --methods full,dlod,remesh,collapse:pixel-error=4,cluster");
    write_random_limb("limb.gltf", (limb){16, 8, 3, 0.3f, 0.1f, .swells = true}, 1);
    assert_counts_match("--size 480x270 --model limb.gltf --copies 2 --frames 3 --methods dlod,collapse");
}

static raster_counts draw(raster_state state, const clip_vertex *corners, int triangles) {
    float depths[8 * 8] = {0};
    raster_counts counts = {0};
    for (int i = 0; i < triangles; i++)
        raster_draw(&(raster){8, 8, depths}, state, corners + 3 * i, &counts);
    return counts;
}

TEST(a_square_has_each_pixel_once_and_its_diagonals_quads_twice) {
    const clip_vertex a = {-1, -1, 0.5f, 1}, b = {1, -1, 0.5f, 1}, c = {1, 1, 0.5f, 1}, d = {-1, 1, 0.5f, 1};
    const clip_vertex square[] = {a, b, c, a, c, d, {-2, -2, 0.5f, 2}, {2, -2, 0.5f, 2}, {2, 2, 0.5f, 2}};
    const raster_counts counts = draw((raster_state){1}, square, 2), behind = draw((raster_state){1}, square, 3);
    assert_int_equal(counts.fragments, 64);
    assert_int_equal(counts.quads, 16 + 4);
    assert_int_equal(counts.blocks, 4 + 2);
    assert_int_equal(counts.sizes[raster_size_class(32)], 2);
    assert_int_equal(behind.quads, 30);
    assert_int_equal(behind.visible_quads, 20);
    assert_int_equal(draw((raster_state){-1}, square, 2).fragments, 0);
}

TEST(a_triangle_that_passes_the_eye_is_clipped_and_one_that_is_no_number_is_dropped) {
    const clip_vertex ground[] = {{-1e4f, -0.01f, 0.1f, -1}, {1e4f, -0.01f, 0.1f, -1}, {0, -0.01f, 0.1f, 1e4f}},
                      broken[] = {{NAN, 0, 0, 1}, {1, 0, 0, 1}, {0, INFINITY, 0, 1}};
    assert_int_equal(draw((raster_state){0}, ground, 1).clipped, 1);
    assert_int_equal(draw((raster_state){0}, ground, 1).fragments, 0); /* It stays within a tenth of the horizon. */
    const clip_vertex lower[] = {{-1e4f, -1, 0.1f, -1}, {1e4f, -1, 0.1f, -1}, {0, -1, 0.1f, 1e4f}};
    assert_int_equal(draw((raster_state){0}, lower, 1).fragments, 32);
    assert_int_equal(draw((raster_state){0}, broken, 1).fragments, 0);
}

#define RUN "lodbench --scene s.json --methods dlod,remesh --shadows --shadow-size 64 --quality off" BRIEF

TEST(counts_do_not_depend_on_the_driver_and_check_gates_them) {
    write_small_scene("s.json", "", "");
    json_t *drawn = shell_json(RUN "--json --out drawn"),
           *not_drawn = shell_json(NO_DRAWING RUN "--json --out not-drawn");
    for (size_t m = 0; m < 2; m++) {
        assert_true(json_number_at(method_of(drawn, m), "counters.quads") > 0);
        assert_true(json_number_at(method_of(drawn, m), "counters.shadow_blocks") > 0);
        assert_true(json_agree(method_of(drawn, m), method_of(not_drawn, m), "counters"));
        assert_true(json_agree(method_of(drawn, m), method_of(not_drawn, m), "triangles"));
    }
    json_decref(drawn);
    json_decref(not_drawn);
    shell_ok(
        "jq '.methods[0].counters.quads *= 0.9' drawn/result.json >fewer.json && lodbench check fewer.json --out a");
    const outcome o = shell("lodbench check fewer.json --tolerance quads=5,vertices=0 --out b");
    assert_int_equal(o.status, 1);
    assert_contains(o.out, "WORSE dlod quads");
    assert_contains(o.out, "ok    dlod vertices");
    shell_refused("no counters",
                  "jq 'del(.methods[].counters)' fewer.json >old.json && lodbench check old.json --tolerance quads=5");
}

TEST(finer_detail_is_painted_as_smaller_triangles_and_more_overdraw) {
    write_small_scene("s.json", "", "");
    bench *b = open_bench(PICTURE_SIZE "--scene s.json --copies 2 --methods full,dlod:pixel-error=8");
    for (work_view shown = 0; shown <= VIEW_QUAD_OVERDRAW; shown++) {
        double red[2] = {0};
        for (int m = 0; m < 2; m++) {
            problem p;
            image painted;
            assert_true(stage_select(&b->session.stages[m], 0, &p));
            const drawing d = stage_drawing(&b->session.stages[m]);
            require(work_paint(&b->session.renderer, &d, shown, &painted, &p), "%s", p.message);
            for (size_t i = 0; i < (size_t)painted.width * painted.height; i++)
                red[m] += painted.pixels[i].rgb[0] > 0;
            image_destroy(&painted);
        }
        assert_true(red[0] > 1.5 * red[1]);
    }
    close_bench(b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_and_fragments_are_those_of_opengls_queries),
        cmocka_unit_test(a_square_has_each_pixel_once_and_its_diagonals_quads_twice),
        cmocka_unit_test(a_triangle_that_passes_the_eye_is_clipped_and_one_that_is_no_number_is_dropped),
        cmocka_unit_test(counts_do_not_depend_on_the_driver_and_check_gates_them),
        cmocka_unit_test(finer_detail_is_painted_as_smaller_triangles_and_more_overdraw),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

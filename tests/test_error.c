/* Seeded properties of the error that methods report, against the slow check in support/geometry.c. */
#include "base/hash.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

enum {
    SUBJECTS = 8,
    CLOSED_SUBJECTS = 7
};

static void make_subject(fixture *r, uint32_t index) {
    static const struct {
        const char *kind;
        float roughness;
        uint32_t resolution;
        bool loaded;
    } shapes[CLOSED_SUBJECTS] = {{"sphere", 0.3f, 10, false}, {"sphere", 0.15f, 9, true}, {"sphere", 0, 8, false},
                                 {"cube", 0.2f, 8, false},    {"cube", 0, 6, true},       {"cone", 0.25f, 36, false},
                                 {"cone", 0, 48, true}};
    if (index < CLOSED_SUBJECTS) {
        fixture_from_shape(r, test_shape(shapes[index].kind, shapes[index].roughness, index + 1),
                           shapes[index].resolution, shapes[index].loaded);
        return;
    }
    lod_mesh sheet = make_sheet(20, 0.2f, index);
    fixture_from_mesh(r, &sheet);
    lod_mesh_destroy(NULL, &sheet);
}

/* A morph reports the worst of all its way, which is only an upper bound at its start. */
static void check_honest(const fixture *r, const lod_mesh *mesh, double reported, bool morphing) {
    double truth = slow_hausdorff(lod_model_mesh(r->model), mesh);
    float distance, error;
    assert_ok(lod_model_distance(r->model, mesh, &distance));
    assert_ok(lod_model_measure(r->model, mesh, &error));
    assert_true(error >= distance);
    if (reported == 0) {
        assert_between(fmax(truth, error), 0, 1.25e-5 * lod_model_bounds(r->model).radius);
        return;
    }
    assert_between(truth / distance, 0.5, 1.25);
    assert_between(fmax(truth, error) / reported, morphing ? 0 : 0.5, 1.25);
}

/* Walks away from each subject in uneven strides. Returns how many of the meshes seen were mid-morph. */
static uint32_t walk_away(const char *method) {
    uint32_t morphing = 0;
    for (uint32_t subject = 0; subject < SUBJECTS; subject++) {
        fixture r;
        make_subject(&r, subject);
        fixture_define(&r, method);
        fixture_start(&r);
        uint64_t random = subject;
        uint32_t last_triangles = UINT32_MAX;
        float last_error = -1;
        double allowed = 1e-4;
        while (allowed < 3) {
            lod_draw_list list = fixture_select(&r, fixture_view(&r, allowed));
            lod_instance drawn = list.instances[0];
            assert_between(drawn.error, fmax(last_error, 0), allowed * 1.0001);
            assert_in_range(first_triangles(list), 1, last_triangles);
            if (drawn.error > last_error || drawn.morph > 0) {
                lod_mesh mesh = fixture_mesh(&r, list);
                check_honest(&r, &mesh, drawn.error, drawn.morph > 0);
                if (subject < CLOSED_SUBJECTS)
                    assert_int_equal(open_edges(&mesh), 0);
                lod_mesh_destroy(NULL, &mesh);
            }
            morphing += drawn.morph > 0 && drawn.morph < 1;
            last_error = drawn.error;
            last_triangles = first_triangles(list);
            allowed *= 1.19 + 0.12 * random_signed(&random);
        }
        assert_in_range(last_triangles, 1, 64);
        fixture_destroy(&r);
    }
    return morphing;
}

TEST(dlod_is_honest_and_closed_at_every_level) {
    assert_int_equal(walk_away("dlod:hysteresis=0"), 0);
    assert_int_equal(walk_away("dlod:hysteresis=0:source=collapse"), 0);
}

TEST(remesh_is_honest_and_closed_at_every_resolution) {
    assert_int_equal(walk_away("remesh"), 0);
}

TEST(collapse_is_honest_and_closed_mid_morph) {
    assert_in_range(walk_away("collapse"), 40, UINT32_MAX);
    assert_int_equal(walk_away("collapse:morph=off"), 0);
}

TEST(collapse_is_honest_between_measured_steps) {
    for (uint32_t subject = 0; subject < SUBJECTS; subject++) {
        fixture r;
        make_subject(&r, subject);
        fixture_define(&r, "collapse");
        uint64_t random = subject;
        for (uint32_t count = lod_model_mesh(r.model)->index_count / 3 - 2; count > 12;) {
            lod_extraction e = fixture_extract(&r, count);
            check_honest(&r, &e.mesh, e.error, false);
            lod_mesh_destroy(NULL, &e.mesh);
            count = (uint32_t)((float)count * (0.5f + 0.2f * random_signed(&random)));
        }
        fixture_destroy(&r);
    }
}

/* A sphere of resolution 2 is a cube inside the unit sphere, furthest from it at the middles of its faces. */
TEST(a_known_distance_is_measured) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), 9, false);
    fixture_define(&r, "remesh");
    lod_extraction e = fixture_extract(&r, 12);
    assert_near(e.error, 1 - 1 / sqrt(3), 1e-6);
    assert_near(slow_hausdorff(lod_model_mesh(r.model), &e.mesh), 1 - 1 / sqrt(3), 1e-6);
    lod_mesh_destroy(NULL, &e.mesh);
    fixture_destroy(&r);
}

/* No vertex of either mesh is off the other, and no edge of the cover crosses the hole. */
TEST(a_covered_hole_is_found_wherever_it_is) {
    lod_mesh cover = make_sheet(2, 0, 1);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint64_t random = seed;
        const uint32_t n = 9 + 4 * (uint32_t)seed;
        const float x = 0.6f * random_signed(&random), z = 0.6f * random_signed(&random), radius = 2.2f / (float)n;
        lod_mesh holed = make_sheet(n, 0, 1);
        uint32_t kept = 0;
        for (uint32_t first = 0; first < holed.index_count; first += 3) {
            const float *p = holed.vertices[holed.indices[first]].position;
            for (uint32_t i = 0; hypotf(p[0] - x, p[2] - z) > radius && i < 3; i++)
                holed.indices[kept++] = holed.indices[first + i];
        }
        holed.index_count = kept;
        for (int covered = 0; covered < 2; covered++) {
            fixture r;
            fixture_from_mesh(&r, covered ? &holed : &cover);
            float distance;
            assert_ok(lod_model_distance(r.model, covered ? &cover : &holed, &distance));
            assert_between(slow_hausdorff(&holed, &cover) / distance, 0.5, 1.25);
            fixture_destroy(&r);
        }
        lod_mesh_destroy(NULL, &holed);
    }
    lod_mesh_destroy(NULL, &cover);
}

/* Large enough for the coarse levels to be measured against finer ones. */
TEST(a_long_chain_claims_what_its_levels_measure) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 5), 40, true);
    fixture_define(&r, "dlod");
    lod_build *build;
    assert_ok(lod_build_create(&r.def, &build, NULL));
    lod_level level;
    uint32_t raised = 0;
    for (uint32_t i = 1; lod_build_level(build, 0, 0, i, &level); i++) {
        float error;
        assert_ok(lod_model_measure(r.model, &level.geometry.mesh, &error));
        assert_between(error / level.error, 0.75, 1.05);
        raised += level.error > error;
    }
    assert_true(raised > 3);
    lod_build_destroy(build);
    fixture_destroy(&r);
}

TEST(a_mesh_with_a_position_that_is_no_number_has_an_infinite_error) {
    lod_mesh sheet = make_sheet(4, 0.1f, 1);
    fixture r;
    fixture_from_mesh(&r, &sheet);
    sheet.vertices[5].position[1] = NAN;
    float error;
    uint32_t points[16];
    assert_ok(lod_mesh_find_points(NULL, &sheet, points));
    assert_ok(lod_model_measure(r.model, &sheet, &error));
    assert_true(isinf(error) && points[5] == 5);
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &sheet);
}

TEST(a_flat_cube_costs_nothing_to_simplify) {
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0, 1), 9, false);
    fixture_define(&r, "collapse");
    fixture_start(&r);
    lod_draw_list list = fixture_select(&r, fixture_view(&r, 1e-9));
    assert_int_equal(first_triangles(list), 12);
    assert_true(list.instances[0].error == 0);
    fixture_destroy(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dlod_is_honest_and_closed_at_every_level),
        cmocka_unit_test(remesh_is_honest_and_closed_at_every_resolution),
        cmocka_unit_test(collapse_is_honest_and_closed_mid_morph),
        cmocka_unit_test(collapse_is_honest_between_measured_steps),
        cmocka_unit_test(a_known_distance_is_measured),
        cmocka_unit_test(a_covered_hole_is_found_wherever_it_is),
        cmocka_unit_test(a_long_chain_claims_what_its_levels_measure),
        cmocka_unit_test(a_mesh_with_a_position_that_is_no_number_has_an_infinite_error),
        cmocka_unit_test(a_flat_cube_costs_nothing_to_simplify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

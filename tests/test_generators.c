#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static const char *const kinds[] = {"cube", "sphere", "cone"};

static lod_mesh generate(const char *kind, uint32_t resolution, float roughness, uint32_t seed) {
    shape s = test_shape(kind, roughness, seed);
    lod_mesh mesh;
    assert_ok(shape_generate(&s, resolution, NULL, &mesh));
    assert_int_equal(mesh.index_count, 3 * s.kind->count_triangles(&s, resolution));
    return mesh;
}

TEST(triangle_counts_follow_the_formulas) {
    for (uint32_t n = 3; n < 30; n++) {
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            lod_mesh mesh = generate(kinds[k], n, 0, 1);
            assert_int_equal(mesh.index_count / 3, k == 2 ? 2 * n : 12 * (n - 1) * (n - 1));
            lod_mesh_destroy(NULL, &mesh);
        }
    }
}

TEST(shapes_are_closed_and_face_outwards) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (uint32_t n = test_shape(kinds[k], 0, 1).kind->min_resolution; n < 40; n += 1 + n / 12) {
            for (int rough = 0; rough < 3; rough++) {
                lod_mesh mesh = generate(kinds[k], n, 0.45f * (float)rough, n);
                assert_true(is_manifold(&mesh));
                assert_int_equal(faces_towards(&mesh, (const float[3]){0}), 0);
                for (uint32_t v = 0; v < mesh.vertex_count; v++) {
                    const float *normal = mesh.vertices[v].normal, *p = mesh.vertices[v].position;
                    assert_near(hypotf(hypotf(normal[0], normal[1]), normal[2]), 1, 1e-5);
                    assert_true(normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2] > 0);
                }
                lod_mesh_destroy(NULL, &mesh);
            }
        }
    }
}

TEST(volumes_approach_the_solids) {
    const double volumes[] = {8, 4 * M_PI / 3, 2 * M_PI / 3};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        lod_mesh mesh = generate(kinds[k], 64, 0, 1);
        assert_between(mesh_volume(&mesh) / volumes[k], 0.998, 1.000001);
        lod_mesh_destroy(NULL, &mesh);
    }
}

static uint32_t shared_vertices(const lod_mesh *a, const lod_mesh *b) {
    uint32_t shared = 0;
    for (const lod_vertex *x = a->vertices; x < a->vertices + a->vertex_count; x++) {
        bool found = false;
        for (const lod_vertex *y = b->vertices; y < b->vertices + b->vertex_count; y++)
            found |= fabsf(x->position[0] - y->position[0]) + fabsf(x->position[1] - y->position[1]) +
                         fabsf(x->position[2] - y->position[2]) <
                     1e-5f;
        shared += found;
    }
    return shared;
}

/* Each coarse grid here is a subset of the fine one. */
TEST(every_resolution_samples_one_seeded_surface) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        lod_mesh coarse = generate(kinds[k], k == 2 ? 12 : 5, 0.3f, 7),
                 fine = generate(kinds[k], k == 2 ? 24 : 9, 0.3f, 7);
        lod_mesh reseeded = generate(kinds[k], k == 2 ? 24 : 9, 0.3f, 7 + 256);
        assert_int_equal(shared_vertices(&coarse, &fine), coarse.vertex_count);
        assert_in_range(shared_vertices(&coarse, &reseeded), 0, 2);
        lod_mesh_destroy(NULL, &coarse);
        lod_mesh_destroy(NULL, &fine);
        lod_mesh_destroy(NULL, &reseeded);
    }
}

TEST(resolutions_out_of_range_are_refused) {
    shape cube = test_shape("cube", 0, 1), cone = test_shape("cone", 0, 1);
    lod_mesh mesh;
    assert_int_equal(shape_generate(&cube, 1, NULL, &mesh), LOD_INVALID);
    assert_int_equal(shape_generate(&cone, 2, NULL, &mesh), LOD_INVALID);
    assert_int_equal(shape_max_resolution(&cube), 2042); /* 12 * 2041^2 is the last under 50 million. */
    assert_int_equal(shape_generate(&cube, 2043, NULL, &mesh), LOD_INVALID);
}

TEST(every_dlod_chain_gets_down_to_64_triangles) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (uint32_t n = 4; n <= 32; n *= 2) {
            for (int rough = 0; rough < 2; rough++) {
                fixture r;
                fixture_from_shape(&r, test_shape(kinds[k], 0.3f * (float)rough, n), k == 2 ? n * (rough ? 3 : 8) : n,
                                   false);
                fixture_define(&r, "dlod");
                fixture_start(&r);
                assert_in_range(first_triangles(fixture_select(&r, fixture_view(&r, 100))), 1, 64);
                fixture_destroy(&r);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangle_counts_follow_the_formulas),
        cmocka_unit_test(shapes_are_closed_and_face_outwards),
        cmocka_unit_test(volumes_approach_the_solids),
        cmocka_unit_test(every_resolution_samples_one_seeded_surface),
        cmocka_unit_test(resolutions_out_of_range_are_refused),
        cmocka_unit_test(every_dlod_chain_gets_down_to_64_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

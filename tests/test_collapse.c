/* The simplifier's promises: features, topology, folds and continuity. */
#include "base/hash.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static void fixture_from_sheet(fixture *r, lod_mesh sheet) {
    fixture_from_mesh(r, &sheet);
    lod_mesh_destroy(NULL, &sheet);
    fixture_define(r, "collapse");
}

TEST(any_triangle_count_can_be_extracted) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 3), 4, true);
    fixture_define(&r, "collapse");
    for (uint32_t count = 4; count <= 109; count += 7) {
        lod_extraction e = fixture_extract(&r, count);
        assert_int_equal(e.mesh.index_count / 3, count - count % 2); /* A closed mesh has an even number. */
        assert_true(is_manifold(&e.mesh));
        lod_mesh_destroy(NULL, &e.mesh);
    }
    fixture_destroy(&r);
}

/* The share of the area that faces the wrong way. */
static double folded_share(const lod_mesh *mesh, const float inside[3]) {
    double folded = 0;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        lod_mesh one = {mesh->vertices, mesh->indices + first, mesh->vertex_count, 3};
        folded += faces_towards(&one, inside) ? mesh_area(&one) : 0;
    }
    return folded / mesh_area(mesh);
}

/* Mid-morph, a sliver on its way to vanishing can turn over. */
TEST(no_collapse_folds_a_triangle) {
    for (uint32_t seed = 1; seed <= 6; seed++) {
        fixture r;
        if (seed % 2)
            fixture_from_shape(&r, test_shape("sphere", 0.15f, seed), 12, true);
        else
            fixture_from_sheet(&r, make_sheet(24, 0.1f, seed));
        for (int morph = 0; morph < 2; morph++) {
            fixture_define(&r, morph ? "collapse" : "collapse:morph=off:ratio=0.9");
            fixture_start(&r);
            for (int step = 0; step < 90; step++) {
                lod_mesh mesh = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, 1e-4 * pow(1.1, step))));
                assert_between(folded_share(&mesh, (const float[]){0, seed % 2 ? 0 : -1e4f, 0}), 0, morph ? 5e-3 : 0);
                lod_mesh_destroy(NULL, &mesh);
            }
        }
        fixture_destroy(&r);
    }
}

TEST(a_border_keeps_its_outline) {
    fixture r;
    fixture_from_sheet(&r, make_sheet(17, 0, 1));
    lod_extraction e = fixture_extract(&r, 2);
    assert_int_equal(e.mesh.index_count / 3, 2);
    assert_near(mesh_area(&e.mesh), 4, 1e-4); /* The outline, 8 long, may move by what counts as no error. */
    lod_mesh_destroy(NULL, &e.mesh);
    fixture_destroy(&r);
}

TEST(a_hole_stays_open_while_it_is_larger_than_the_error) {
    lod_mesh sheet = make_sheet(9, 0.1f, 2);
    sheet.index_count -= 6;
    memcpy(sheet.indices + (size_t)6 * 27, sheet.indices + sheet.index_count, 6 * sizeof(uint32_t));
    fixture r;
    fixture_from_sheet(&r, sheet);
    lod_extraction e = fixture_extract(&r, 40);
    /* Euler's formula: a disc with one hole has V - E + F = 0, where 2E = 3F + borders. */
    assert_int_equal(2 * e.mesh.vertex_count, e.mesh.index_count / 3 + open_edges(&e.mesh));
    assert_in_range(e.mesh.index_count / 3, 39, 40);
    lod_mesh_destroy(NULL, &e.mesh);
    fixture_destroy(&r);
}

/* A sphere whose halves, either side of x = 0, have UVs 10 apart. Within a half, u is x and v is y. */
static lod_mesh make_seamed_sphere(void) {
    shape s = test_shape("sphere", 0, 1);
    lod_mesh whole, split;
    assert_ok(shape_generate(&s, 11, NULL, &whole));
    assert_ok(lod_mesh_create(NULL, whole.index_count, whole.index_count, &split));
    for (uint32_t i = 0; i < whole.index_count; i++) {
        float side = 0;
        for (uint32_t c = i - i % 3; c < i - i % 3 + 3; c++)
            side += whole.vertices[whole.indices[c]].position[0];
        lod_vertex *v = &split.vertices[i];
        *v = whole.vertices[whole.indices[i]];
        v->uv[0] = v->position[0] + (side > 0 ? 10.0f : 0);
        v->uv[1] = v->position[1];
        split.indices[i] = i;
    }
    lod_mesh_destroy(NULL, &whole);
    return split;
}

TEST(a_seam_stays_shut_and_in_place) {
    fixture r;
    fixture_from_sheet(&r, make_seamed_sphere());
    fixture_start(&r);
    uint32_t triangles = UINT32_MAX;
    for (int step = 0; triangles > 40; step++) {
        require(step < 50, "stuck at %u triangles", triangles);
        lod_mesh mesh = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, 1e-3 * pow(1.2, step))));
        assert_int_equal(open_edges(&mesh), 0);
        for (uint32_t i = 0; mesh.index_count / 3 > 40 && i < mesh.index_count; i++) {
            const lod_vertex *v = &mesh.vertices[mesh.indices[i]];
            bool right = mesh.vertices[mesh.indices[i - i % 3]].uv[0] > 5;
            assert_near(v->uv[0] - (right ? 10 : 0), fmax(fmin(v->position[0], 1), -1),
                        0.2); /* UVs keep to their range. */
            assert_true(v->position[0] * (right ? 1 : -1) > -0.05);
        }
        triangles = mesh.index_count / 3;
        lod_mesh_destroy(NULL, &mesh);
    }
    fixture_destroy(&r);
}

TEST(hard_edges_stay_hard) {
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0, 1), 7, true);
    fixture_define(&r, "collapse");
    for (uint32_t count = 12; count < 400; count *= 3) {
        lod_extraction e = fixture_extract(&r, count);
        assert_near(mesh_volume(&e.mesh), 8, 1e-5);
        for (uint32_t i = 0; i < e.mesh.index_count; i++) {
            double n[3];
            face_normal(&e.mesh, i / 3, n);
            for (int axis = 0; axis < 3; axis++)
                assert_near(e.mesh.vertices[e.mesh.indices[i]].normal[axis], n[axis] / hypot(hypot(n[0], n[1]), n[2]),
                            1e-4);
        }
        lod_mesh_destroy(NULL, &e.mesh);
    }
    fixture_destroy(&r);
}

TEST(the_surface_does_not_jump_between_levels) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 5), 6, true);
    for (int morph = 0; morph < 2; morph++) {
        fixture_define(&r, morph ? "collapse" : "collapse:morph=off");
        fixture_start(&r);
        for (uint32_t count = 280; count > 20; count /= 2) {
            double fine = 1e-6, coarse = 10; /* Close in on the error at which the count falls past this one. */
            for (int i = 0; i < 23; i++)
                *(first_triangles(fixture_select(&r, fixture_view(&r, sqrt(fine * coarse)))) > count ? &fine
                                                                                                     : &coarse) =
                    sqrt(fine * coarse);
            lod_mesh before = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, fine)));
            lod_mesh after = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, coarse)));
            assert_true(after.index_count < before.index_count);
            assert_between(slow_hausdorff(&before, &after) / fine, morph ? 0 : 0.1, morph ? 0.002 : 3);
            lod_mesh_destroy(NULL, &before);
            lod_mesh_destroy(NULL, &after);
        }
    }
    fixture_destroy(&r);
}

/* Triangles between random vertices: non-manifold, doubled, degenerate, wound both ways and full of seams. */
TEST(any_triangle_soup_is_survived) {
    static const char *const methods[] = {"collapse", "dlod", "remesh", "fixed", "cluster"};
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint64_t random = seed;
        lod_mesh soup = make_sheet(3 + (uint32_t)seed % 4, 0.3f, (uint32_t)seed);
        for (uint32_t i = 3; i < soup.index_count; i++)
            if (random_signed(&random) > 0.9f - 0.03f * (float)seed)
                soup.indices[i] = (uint32_t)(random % soup.vertex_count);
        memcpy(soup.vertices[soup.vertex_count - 1].position, soup.vertices[soup.vertex_count / 2].position,
               3 * sizeof(float));
        fixture r;
        fixture_from_sheet(&r, soup);
        for (size_t m = 0; m < COUNT_OF(methods); m++) {
            fixture_define(&r, methods[m]);
            fixture_start(&r);
            lod_draw_list list = fixture_select(&r, fixture_view(&r, 0.05 * pow(2, (double)(seed % 8))));
            lod_mesh mesh = fixture_mesh(&r, list);
            assert_in_range(mesh.index_count, 3, lod_model_mesh(r.model)->index_count);
            assert_between(slow_hausdorff(lod_model_mesh(r.model), &mesh), 0, 1.25 * list.instances[0].error + 2e-5);
            lod_mesh_destroy(NULL, &mesh);
        }
        fixture_destroy(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_triangle_count_can_be_extracted),
        cmocka_unit_test(no_collapse_folds_a_triangle),
        cmocka_unit_test(a_border_keeps_its_outline),
        cmocka_unit_test(a_hole_stays_open_while_it_is_larger_than_the_error),
        cmocka_unit_test(a_seam_stays_shut_and_in_place),
        cmocka_unit_test(hard_edges_stay_hard),
        cmocka_unit_test(the_surface_does_not_jump_between_levels),
        cmocka_unit_test(any_triangle_soup_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

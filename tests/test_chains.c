/* What makes the built levels good: refitting, their spacing, and doubled sheets, fans and batches of models. */
#include <string.h>

#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static const char *const methods[] = {"dlod", "collapse", "cluster", "remesh", "dlod:source=meshopt"};

enum {
    REFITTING_METHODS = 4
};

/* The x of a sheet's normal. */
static double ripple(double x) {
    return 0.5 * sin(9 * x);
}

/* Averaging flattens a wave and picking samples of it cuts its crests. A fit does neither, so what it draws has no
 * bias: the wave explains the same share of it as of itself. */
TEST(refitted_normals_keep_the_strength_of_the_shading) {
    lod_mesh sheet = make_sheet(61, 0, 1);
    for (lod_vertex *v = sheet.vertices; v < sheet.vertices + sheet.vertex_count; v++) {
        v->position[1] = 0.1f * (v->position[0] * v->position[0] + v->position[2] * v->position[2]);
        v->normal[0] = (float)ripple(v->position[0]);
        v->normal[1] = sqrtf(1 - v->normal[0] * v->normal[0]);
    }
    fixture r;
    fixture_from_mesh(&r, &sheet);
    for (size_t m = 0; m < REFITTING_METHODS; m++) {
        fixture_define(&r, methods[m]);
        lod_mesh mesh = fixture_extract(&r, 150).mesh;
        double shared = 0, own = 0;
        for (uint32_t i = 0; i < 3 * mesh.index_count; i++) {
            const uint32_t *corners = &mesh.indices[(size_t)i / 9 * 3];
            double weights[3] = {(i % 3 + 0.5) / 3, (i / 3 % 3 + 0.5) / 3, 0}, x = 0, normal[3] = {0}, area[3];
            weights[1] *= 1 - weights[0];
            weights[2] = 1 - weights[0] - weights[1];
            for (int c = 0; c < 3; c++) {
                x += weights[c] * mesh.vertices[corners[c]].position[0];
                for (int axis = 0; axis < 3; axis++)
                    normal[axis] += weights[c] * mesh.vertices[corners[c]].normal[axis];
            }
            face_normal(&mesh, i / 9, area);
            double drawn = normal[0] / hypot(hypot(normal[0], normal[1]), normal[2]),
                   share = area[1] * (1 - weights[0]);
            shared += share * drawn * ripple(x);
            own += share * drawn * drawn;
        }
        require(fabs(shared / own - 1) < 0.1, "%s: %g", methods[m], shared / own);
        lod_mesh_destroy(NULL, &mesh);
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &sheet);
}

/* With its vertices on the sphere, a mesh of 100 triangles lacks a ninth of the volume. */
TEST(refitted_levels_lie_through_the_surface_and_not_inside_it) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), 20, true);
    for (size_t m = 0; m < REFITTING_METHODS; m++) {
        fixture_define(&r, methods[m]);
        lod_mesh mesh = fixture_extract(&r, 100).mesh;
        double share = mesh_volume(&mesh) / mesh_volume(lod_model_mesh(r.model));
        require(fabs(share - 1) < 0.05, "%s keeps %g of the volume", methods[m], share);
        lod_mesh_destroy(NULL, &mesh);
    }
    fixture_destroy(&r);
}

static lod_build *build_of(fixture *r, const char *method) {
    fixture_define(r, method);
    lod_build *build;
    assert_ok(lod_build_create(&r->def, &build, NULL));
    return build;
}

TEST(levels_lie_closer_where_they_are_cheap_and_collapse_has_the_same) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 3), 25, true);
    lod_build *chain = build_of(&r, "dlod"), *morphing = build_of(&r, "collapse");
    lod_level level, other;
    double all = 0, full = lod_model_mesh(r.model)->index_count;
    uint32_t count = 0, shared = 0, morphing_count = 0;
    for (; lod_build_level(chain, 0, 0, count, &level); count++) {
        const lod_mesh *mesh = &level.geometry.mesh;
        all += mesh->index_count;
        for (morphing_count = 0; lod_build_level(morphing, 0, 0, morphing_count, &other); morphing_count++)
            shared += other.geometry.mesh.index_count == mesh->index_count &&
                      fabs(mesh_volume(&other.geometry.mesh) - mesh_volume(mesh)) < 1e-9;
    }
    assert_true(count > log2(full / 12) + 3);
    assert_between(all / full, 2, 3);
    assert_true(shared + 2 >= morphing_count);
    lod_build_destroy(chain);
    lod_build_destroy(morphing);
    fixture_destroy(&r);
}

typedef enum back_side {
    SAME_VERTICES,
    TURNED_NORMALS,
    OTHER_MATERIAL,
    BACK_SIDES
} back_side;

/* Fronts and backs come in either order, so that the first of each pair is not on one side. */
static lod_mesh make_doubled(const lod_mesh *sheet, back_side back) {
    const uint32_t offset = back == SAME_VERTICES ? 0 : sheet->vertex_count;
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, sheet->vertex_count + offset, 2 * sheet->index_count, &mesh));
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        mesh.vertices[v] = sheet->vertices[v % sheet->vertex_count];
        for (int axis = 0; v >= sheet->vertex_count && axis < 3; axis++)
            mesh.vertices[v].normal[axis] *= -1;
        mesh.vertices[v].material = v >= sheet->vertex_count && back == OTHER_MATERIAL;
    }
    for (uint32_t i = 0; i < sheet->index_count; i++) {
        uint32_t first = i - i % 3, swapped = first % 7 < 3 ? 3 : 0;
        mesh.indices[2 * first + swapped + i % 3] = sheet->indices[i];
        mesh.indices[2 * first + 3 - swapped + 2 - i % 3] = sheet->indices[i] + offset;
    }
    return mesh;
}

/* Summed over some errors. With `paired`, every edge must have as many running the other way. */
static double triangles_drawn(const lod_mesh *mesh, const char *method, bool paired) {
    fixture r;
    fixture_from_mesh(&r, mesh);
    fixture_define(&r, method);
    fixture_start(&r);
    double triangles = 0;
    for (int step = 0; step < 6; step++) {
        lod_view view = fixture_view(&r, 0.01 * pow(1.5, step));
        view.whole_objects = true;
        lod_mesh drawn = fixture_mesh(&r, fixture_select(&r, view));
        require(!paired || open_edges(&drawn) == 0, "%s takes the sides apart", method);
        triangles += drawn.index_count / 3.0;
        lod_mesh_destroy(NULL, &drawn);
    }
    fixture_destroy(&r);
    return triangles;
}

TEST(a_doubled_sheet_simplifies_like_a_single_one) {
    lod_mesh sheet = make_sheet(33, 0.15f, 2);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        double single = triangles_drawn(&sheet, methods[m], false);
        for (back_side back = 0; back < BACK_SIDES; back++) {
            lod_mesh doubled = make_doubled(&sheet, back);
            double ratio = triangles_drawn(&doubled, methods[m], m < 3) / single;
            /* meshoptimizer simplifies each side by itself, and the worse of them counts. */
            require(ratio > 1.5 && ratio < (m < 3 ? 2.5 : 3), "%s draws %g times as much with back %d", methods[m],
                    ratio, back);
            lod_mesh_destroy(NULL, &doubled);
        }
    }
    lod_mesh_destroy(NULL, &sheet);
}

/* Two cones base to base: each tip is a hub, and every triangle a sliver. */
TEST(fans_of_slivers_simplify_and_are_measured) {
    enum {
        SIDES = 600
    };
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, SIDES + 2, 6 * SIDES, &mesh));
    mesh.vertices[SIDES].position[1] = 0.5f;
    mesh.vertices[SIDES + 1].position[1] = -0.5f;
    for (uint32_t i = 0; i < SIDES; i++) {
        mesh.vertices[i].position[0] = cosf(6.2831853f * (float)i / SIDES);
        mesh.vertices[i].position[2] = -sinf(6.2831853f * (float)i / SIDES);
        const uint32_t next = (i + 1) % SIDES, pair[6] = {i, next, SIDES, next, i, SIDES + 1};
        memcpy(&mesh.indices[6 * (size_t)i], pair, sizeof pair);
    }
    lod_mesh_compute_normals(&mesh);
    fixture r;
    fixture_from_mesh(&r, &mesh);
    for (size_t m = 0; m < 3; m++) {
        fixture_define(&r, methods[m]);
        lod_extraction e = fixture_extract(&r, 100);
        assert_int_equal(open_edges(&e.mesh), 0);
        assert_between(e.error, 0, 0.03); /* A rim of 25 sides is 0.008 off. */
        assert_between(slow_hausdorff(&mesh, &e.mesh), 0, 1.25 * e.error);
        lod_mesh_destroy(NULL, &e.mesh);
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &mesh);
}

/* Counts the calls that share out a task for each model, and runs every call backwards. */
static void run_backwards(void *user, uint32_t count, lod_task *task, void *context) {
    *(uint32_t *)user += count == 3;
    while (count--)
        task(context, count);
}

TEST(small_models_are_built_side_by_side_with_the_same_result_and_no_leak) {
    fixture rigs[3];
    const lod_model *models[3];
    for (uint32_t i = 0; i < 3; i++) {
        fixture_from_shape(&rigs[i], test_shape("sphere", 0.3f, i), 3, true);
        models[i] = rigs[i].model;
    }
    for (size_t m = 0; m < 4; m++) {
        fixture_define(rigs, methods[m]);
        lod_selector_def def = rigs->def;
        def.setup.models = models;
        def.setup.model_count = 3;
        def.setup.parallel = (lod_parallel){0};
        lod_build *alone, *batched = NULL;
        assert_ok(lod_build_create(&def, &alone, NULL));
        uint32_t batches = 0;
        def.setup.parallel = (lod_parallel){run_backwards, &batches};
        ledger l = {0};
        def.setup.allocator = ledger_allocator(&l);
        for (size_t fail_at = 1; !batched; fail_at += 1 + fail_at / 8) {
            assert_int_equal(l.live, 0);
            l = (ledger){.fail_at = fail_at};
            batches = 0;
            lod_status status = lod_build_create(&def, &batched, NULL);
            assert_int_equal(status, l.calls < fail_at ? LOD_OK : LOD_NO_MEMORY);
        }
        assert_int_equal(batches, 1);
        l.fail_at = 0;
        for (uint32_t i = 0; i < 3; i++) {
            lod_extraction a, b;
            assert_ok(lod_build_extract(alone, i, 24, &a, NULL));
            assert_ok(lod_build_extract(batched, i, 24, &b, NULL));
            assert_true(a.error == b.error && a.mesh.vertex_count == b.mesh.vertex_count);
            assert_memory_equal(a.mesh.vertices, b.mesh.vertices, a.mesh.vertex_count * sizeof(lod_vertex));
            lod_mesh_destroy(NULL, &a.mesh);
            lod_mesh_destroy(&def.setup.allocator, &b.mesh);
        }
        lod_build_destroy(alone);
        lod_build_destroy(batched);
        assert_int_equal(l.live, 0);
    }
    for (uint32_t i = 0; i < 3; i++)
        fixture_destroy(&rigs[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refitted_normals_keep_the_strength_of_the_shading),
        cmocka_unit_test(refitted_levels_lie_through_the_surface_and_not_inside_it),
        cmocka_unit_test(levels_lie_closer_where_they_are_cheap_and_collapse_has_the_same),
        cmocka_unit_test(a_doubled_sheet_simplifies_like_a_single_one),
        cmocka_unit_test(fans_of_slivers_simplify_and_are_measured),
        cmocka_unit_test(small_models_are_built_side_by_side_with_the_same_result_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the error counts beyond distance, and what the simplifiers protect: paint, shading, UVs, layers and thin parts.
 */
#include "core/vec.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/gltf_writer.h"
#include "support/testing.h"

static const char *const methods[] = {"dlod", "collapse", "cluster"};

typedef enum pattern {
    PAINT,
    SHADING,
    WARPED_UVS,
    PATTERNS
} pattern;

/* Flat, with a disc of radius 0.5 that only one attribute shows. */
static lod_mesh make_patterned(pattern kind) {
    lod_mesh mesh = make_wall(41);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        float inside = (float)clamp(5.5 - 10 * hypotf(v->position[0], v->position[1]), 0, 1);
        v->color[0] = kind == PAINT ? (uint8_t)(255 * inside) : 0;
        v->uv[0] += kind == WARPED_UVS ? 0.1f * inside : 0;
        vec_store(vec_normalize((vec){kind == SHADING ? inside : 0, 0, 1}, (vec){0}), v->normal);
    }
    return mesh;
}

/* Finds where a line along z meets the nearest triangle, and gives the attributes there. */
static bool look_at(const lod_mesh *mesh, double x, double y, lod_vertex *seen) {
    double nearest = -INFINITY;
    for (const uint32_t *t = mesh->indices; t < mesh->indices + mesh->index_count; t += 3) {
        const lod_vertex *v[3] = {&mesh->vertices[t[0]], &mesh->vertices[t[1]], &mesh->vertices[t[2]]};
        double w[3];
        for (int i = 0; i < 3; i++) {
            const float *a = v[(i + 1) % 3]->position, *b = v[(i + 2) % 3]->position;
            w[i] = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
        }
        double sum = w[0] + w[1] + w[2];
        if (sum == 0 || w[0] * sum < 0 || w[1] * sum < 0 || w[2] * sum < 0)
            continue;
        lod_vertex edge = w[0] + w[1] != 0 ? lod_vertex_morph(v[0], v[1], (float)(w[1] / (w[0] + w[1]))) : *v[0];
        lod_vertex there = lod_vertex_morph(&edge, v[2], (float)(w[2] / sum));
        *seen = there.position[2] > nearest ? there : *seen;
        nearest = fmax(nearest, there.position[2]);
    }
    return isfinite(nearest);
}

/* The caller destroys it. */
static lod_mesh drawn_at(fixture *r, const char *method, double max_error) {
    fixture_define(r, method);
    fixture_start(r);
    return fixture_mesh(r, fixture_select(r, fixture_view(r, max_error)));
}

TEST(a_lost_pattern_has_an_error_and_no_distance_and_the_full_mesh_has_neither) {
    for (pattern kind = 0; kind < PATTERNS; kind++) {
        lod_mesh full = make_patterned(kind), plain = make_wall(2);
        fixture r;
        fixture_from_mesh(&r, &full);
        float error, distance;
        for (uint32_t v = 0; v < plain.vertex_count; v++)
            memset(plain.vertices[v].uv1, 0, sizeof plain.vertices[v].uv1);
        assert_ok(lod_model_measure(r.model, &plain, &error));
        assert_ok(lod_model_distance(r.model, &plain, &distance));
        assert_true(distance == 0);
        assert_between(error, 0.03, 1);
        assert_ok(lod_model_measure(r.model, lod_model_mesh(r.model), &error));
        assert_true(error == 0);
        fixture_destroy(&r);
        lod_mesh_destroy(NULL, &full);
        lod_mesh_destroy(NULL, &plain);
    }
}

TEST(every_method_keeps_a_pattern_with_far_fewer_triangles) {
    for (pattern kind = 0; kind < PATTERNS; kind++) {
        lod_mesh full = make_patterned(kind);
        fixture r;
        fixture_from_mesh(&r, &full);
        for (size_t m = 0; m < COUNT_OF(methods); m++) {
            lod_mesh drawn = drawn_at(&r, methods[m], 0.01);
            int off = 0;
            for (int i = 0; i < 400; i++) {
                double x = 0.7 * sin(i * 0.77), y = 0.7 * sin(i * 1.31);
                lod_vertex a = {0}, b = {0};
                assert_true(look_at(&full, x, y, &a) && look_at(&drawn, x, y, &b));
                off += abs(a.color[0] - b.color[0]) > 40 || fabsf(a.normal[0] - b.normal[0]) > 0.3f ||
                       fabsf(a.uv[0] - b.uv[0]) > 0.02f;
            }
            require(off <= 8 && drawn.index_count <= 0.4 * full.index_count,
                    "%s has %d of 400 points off in pattern %d, with %u triangles", methods[m], off, kind,
                    drawn.index_count / 3);
            lod_mesh_destroy(NULL, &drawn);
        }
        fixture_destroy(&r);
        lod_mesh_destroy(NULL, &full);
    }
}

/* Destroys the part. */
static void append(lod_mesh *all, lod_mesh part) {
    lod_mesh joined;
    assert_ok(
        lod_mesh_create(NULL, all->vertex_count + part.vertex_count, all->index_count + part.index_count, &joined));
    for (uint32_t v = 0; v < joined.vertex_count; v++)
        joined.vertices[v] = v < all->vertex_count ? all->vertices[v] : part.vertices[v - all->vertex_count];
    for (uint32_t i = 0; i < joined.index_count; i++)
        joined.indices[i] =
            i < all->index_count ? all->indices[i] : all->vertex_count + part.indices[i - all->index_count];
    lod_mesh_destroy(NULL, all);
    lod_mesh_destroy(NULL, &part);
    *all = joined;
}

/* Wavy sheets 0.003 apart, with materials from the back one's 0. The front one is this wide, and the others 2. */
static lod_mesh make_layers(uint16_t count, float front_width) {
    lod_mesh all = {0};
    for (uint16_t layer = 0; layer < count; layer++) {
        lod_mesh sheet = make_wall(41u + 3u * layer);
        for (lod_vertex *v = sheet.vertices; v < sheet.vertices + sheet.vertex_count; v++) {
            for (int axis = 0; axis < 2 && layer + 1 == count; axis++)
                v->position[axis] *= front_width / 2;
            *v = (lod_vertex){
                .position = {v->position[0], v->position[1],
                             0.003f * (float)layer + 0.15f * sinf(3 * v->position[0]) * cosf(2 * v->position[1])},
                .material = layer};
        }
        lod_mesh_compute_normals(&sheet);
        append(&all, sheet);
    }
    return all;
}

static int count_covered(const lod_mesh *mesh, uint16_t front, double reach) {
    int covered = 0;
    for (int i = 0; i < 1500; i++) {
        lod_vertex seen = {0};
        covered += !look_at(mesh, reach * sin(i * 0.77), reach * sin(i * 1.31), &seen) || seen.material != front;
    }
    return covered;
}

TEST(labels_linings_and_three_layers_stay_in_order) {
    static const struct {
        uint16_t count;
        float width;
    } cases[] = {{2, 0.8f}, {2, 2}, {3, 2}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        lod_mesh full = make_layers(cases[c].count, cases[c].width);
        fixture r;
        fixture_from_mesh(&r, &full);
        for (size_t m = 0; m < COUNT_OF(methods); m++) {
            lod_mesh drawn = drawn_at(&r, methods[m], 0.02);
            int covered = count_covered(&drawn, cases[c].count - 1, 0.45 * cases[c].width);
            require(covered == 0 && drawn.index_count <= 0.5 * full.index_count,
                    "%s has %d points covered in case %zu, with %u of %u triangles", methods[m], covered, c,
                    drawn.index_count / 3, full.index_count / 3);
            lod_mesh_destroy(NULL, &drawn);
        }
        fixture_destroy(&r);
        lod_mesh_destroy(NULL, &full);
    }
}

TEST(a_label_that_has_sunk_has_an_error_far_over_its_distance) {
    lod_mesh full = make_layers(2, 0.8f), sunk;
    fixture r;
    fixture_from_mesh(&r, &full);
    assert_ok(lod_mesh_weld(NULL, lod_model_mesh(r.model), &sunk));
    for (lod_vertex *v = sunk.vertices; v < sunk.vertices + sunk.vertex_count; v++)
        v->position[2] -= 0.006f * (float)v->material;
    float error, distance;
    assert_ok(lod_model_measure(r.model, &sunk, &error));
    assert_ok(lod_model_distance(r.model, &sunk, &distance));
    assert_between(distance, 0.002, 0.007);
    assert_between(error, 0.1, 0.5);
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &full);
    lod_mesh_destroy(NULL, &sunk);
}

/* As seen along z, by the triangles that face that way. */
static double outline_area(const lod_mesh *mesh) {
    double area = 0, normal[3];
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        face_normal(mesh, t, normal);
        area += fmax(normal[2], 0) / 2;
    }
    return area;
}

TEST(a_fence_keeps_its_outline_by_default) {
    lod_mesh fence = {0};
    for (int bar = 0; bar < 40; bar++) {
        lod_mesh rod = make_ball(6, 0);
        for (lod_vertex *v = rod.vertices; v < rod.vertices + rod.vertex_count; v++)
            *v = (lod_vertex){
                .position = {0.1f * (float)bar + 0.01f * v->position[0], v->position[1], 0.01f * v->position[2]}};
        lod_mesh_compute_normals(&rod);
        append(&fence, rod);
    }
    fixture r;
    fixture_from_mesh(&r, &fence);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        for (int step = 0; step < 3; step++) {
            lod_mesh drawn = drawn_at(&r, methods[m], ldexp(0.02, step));
            double kept = outline_area(&drawn) / outline_area(&fence);
            require(kept > 0.9 && kept < 1.3 && drawn.index_count <= fence.index_count / 2,
                    "%s keeps %.2f at step %d, with %u triangles", methods[m], kept, step, drawn.index_count / 3);
            lod_mesh_destroy(NULL, &drawn);
        }
    }
    lod_mesh bare = drawn_at(&r, "dlod:preserve-area=off", 0.3);
    assert_between(outline_area(&bare) / outline_area(&fence), 0, 0.8);
    lod_mesh_destroy(NULL, &bare);
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &fence);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_pattern_has_an_error_and_no_distance_and_the_full_mesh_has_neither),
        cmocka_unit_test(every_method_keeps_a_pattern_with_far_fewer_triangles),
        cmocka_unit_test(labels_linings_and_three_layers_stay_in_order),
        cmocka_unit_test(a_label_that_has_sunk_has_an_error_far_over_its_distance),
        cmocka_unit_test(a_fence_keeps_its_outline_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What makes real meshes hard, under every method that simplifies. */
#include "base/hash.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static const char *const methods[] = {"dlod", "dlod:source=collapse", "remesh", "collapse", "cluster"};

/* A vertex for every corner, so that a test can change them apart. Destroys the mesh. */
static lod_mesh unweld(lod_mesh whole) {
    lod_mesh split;
    assert_ok(lod_mesh_create(NULL, whole.index_count, whole.index_count, &split));
    for (uint32_t i = 0; i < whole.index_count; i++) {
        split.vertices[i] = whole.vertices[whole.indices[i]];
        split.indices[i] = i;
    }
    lod_mesh_destroy(NULL, &whole);
    return split;
}

static lod_mesh make_ball(float roughness, uint32_t resolution) {
    shape s = test_shape("sphere", roughness, 2);
    lod_mesh mesh;
    assert_ok(shape_generate(&s, resolution, NULL, &mesh));
    return mesh;
}

static float centroid(const lod_mesh *mesh, uint32_t corner, int axis) {
    float sum = 0;
    for (uint32_t c = corner - corner % 3; c < corner - corner % 3 + 3; c++)
        sum += mesh->vertices[mesh->indices[c]].position[axis];
    return sum / 3;
}

static lod_extraction simplify(const lod_mesh *mesh, const char *method, uint32_t triangles) {
    fixture r;
    fixture_from_mesh(&r, mesh);
    fixture_define(&r, method);
    lod_extraction e = fixture_extract(&r, triangles);
    fixture_destroy(&r);
    require(e.mesh.index_count > 0 && e.mesh.index_count <= 3 * triangles, "%s kept %u triangles, not %u", method,
            e.mesh.index_count / 3, triangles);
    return e;
}

static lod_description describe(const lod_mesh *mesh) {
    fixture r;
    fixture_from_mesh(&r, mesh);
    lod_description d;
    assert_ok(lod_model_describe(r.model, &d));
    fixture_destroy(&r);
    return d;
}

static uint32_t chart_at(const lod_mesh *mesh, uint32_t corner) {
    uint32_t chart = 0;
    for (int axis = 0; axis < 3; axis++)
        chart = 5 * chart + (uint32_t)(2.49f * (centroid(mesh, corner, axis) + 1));
    return chart;
}

/* About ninety charts, ten apart in u, in three materials: far more than the coarse meshes have room for. */
TEST(seams_open_no_holes_and_no_triangle_spans_two_charts) {
    lod_mesh mesh = unweld(make_ball(0, 13));
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        lod_vertex *v = &mesh.vertices[i];
        v->uv[0] = 10 * (float)chart_at(&mesh, i) + v->position[0] + 0.3f * v->position[2];
        v->uv[1] = v->position[1] + 0.4f * v->position[2];
        v->material = (uint16_t)(chart_at(&mesh, i) % 3);
    }
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        for (uint32_t count = 800; count > 40; count /= 4) {
            lod_extraction e = simplify(&mesh, methods[m], count);
            assert_int_equal(open_edges(&e.mesh), 0);
            assert_between(e.error, 0, 20.0 / count + 0.15);
            for (uint32_t i = 0; i < e.mesh.index_count; i++) {
                const lod_vertex *v = &e.mesh.vertices[e.mesh.indices[i]],
                                 *first = &e.mesh.vertices[e.mesh.indices[i - i % 3]];
                assert_int_equal(lroundf(v->uv[0] / 10), lroundf(first->uv[0] / 10));
                assert_int_equal(v->material, lroundf(v->uv[0] / 10) % 3);
            }
            lod_mesh_destroy(NULL, &e.mesh);
        }
    }
    lod_mesh_destroy(NULL, &mesh);
}

/* The sheet is flat, so nothing but the texture marks the fold. */
TEST(mirrored_uvs_do_not_smear) {
    lod_mesh sheet = make_sheet(17, 0, 1);
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        sheet.vertices[v].uv[0] = fabsf(sheet.vertices[v].position[0]);
        sheet.vertices[v].uv[1] = sheet.vertices[v].position[2];
    }
    assert_int_equal(describe(&sheet).seam_edges, 16);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        lod_extraction e = simplify(&sheet, methods[m], 12);
        for (uint32_t first = 0; first < e.mesh.index_count; first += 3) {
            float u = 0;
            for (uint32_t i = first; i < first + 3; i++)
                u += e.mesh.vertices[e.mesh.indices[i]].uv[0] / 3;
            require(fabsf(u - fabsf(centroid(&e.mesh, first, 0))) < 1e-3f, "%s smears", methods[m]);
        }
        lod_mesh_destroy(NULL, &e.mesh);
    }
    lod_mesh_destroy(NULL, &sheet);
}

/* A red square in a flat white wall: to surface distance alone, two white triangles would be exact. */
TEST(a_patch_on_a_flat_wall_is_not_painted_over_for_free) {
    lod_mesh wall = unweld(make_sheet(17, 0, 1));
    for (uint32_t i = 0; i < wall.index_count; i++)
        wall.vertices[i].color[0] =
            fabsf(centroid(&wall, i, 0)) < 0.25f && fabsf(centroid(&wall, i, 2)) < 0.25f ? 255 : 0;
    fixture r;
    fixture_from_mesh(&r, &wall);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        fixture_define(&r, methods[m]);
        fixture_start(&r);
        lod_mesh drawn = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, 0.002)));
        double red = 0;
        for (uint32_t first = 0; first < drawn.index_count; first += 3)
            if (drawn.vertices[drawn.indices[first]].color[0])
                red += mesh_area(&(lod_mesh){drawn.vertices, drawn.indices + first, drawn.vertex_count, 3});
        require(fabs(red - 0.25) < 0.04, "%s leaves %g of the patch's 0.25", methods[m], red);
        assert_in_range(drawn.index_count / 3, 8, 40);
        assert_in_range(first_triangles(fixture_select(&r, fixture_view(&r, 3))), 1, 4);
        lod_mesh_destroy(NULL, &drawn);
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &wall);
}

TEST(a_flat_shaded_mesh_simplifies_as_well_as_a_smooth_one) {
    lod_mesh smooth = make_ball(0.3f, 15), flat = unweld(make_ball(0.3f, 15));
    lod_mesh_compute_normals(&flat);
    lod_description d = describe(&flat);
    assert_int_equal(d.hard_edges, flat.index_count / 2);
    assert_int_equal(d.plain_floor, flat.index_count / 3);
    assert_in_range(d.floor, 1, 16);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        lod_extraction e = simplify(&flat, methods[m], 300), peer = simplify(&smooth, methods[m], 300);
        assert_between(e.error, 0, 1.5 * peer.error);
        require(open_edges(&e.mesh) == 0, "%s opens the mesh", methods[m]);
        double agreement = 0;
        for (uint32_t i = 0; i < e.mesh.index_count; i++) {
            double n[3];
            face_normal(&e.mesh, i / 3, n);
            const float *own = e.mesh.vertices[e.mesh.indices[i]].normal;
            agreement += (n[0] * own[0] + n[1] * own[1] + n[2] * own[2]) / 6;
        }
        assert_between(agreement / mesh_area(&e.mesh), 0.93, 1.001);
        lod_mesh_destroy(NULL, &e.mesh);
        lod_mesh_destroy(NULL, &peer.mesh);
    }
    lod_mesh_destroy(NULL, &smooth);
    lod_mesh_destroy(NULL, &flat);
}

TEST(open_borders_do_not_shrink) {
    lod_mesh sheet = make_sheet(33, 0.05f, 3);
    assert_int_equal(describe(&sheet).border_edges, 4 * 32);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        lod_extraction e = simplify(&sheet, methods[m], 40);
        for (uint32_t v = 0; v < e.mesh.vertex_count; v++)
            e.mesh.vertices[v].position[1] = 0;
        assert_near(mesh_area(&e.mesh), 4, 0.06);
        lod_mesh_destroy(NULL, &e.mesh);
    }
    lod_mesh_destroy(NULL, &sheet);
}

/* Two sheets that cross along x = 0, with a triangle that has no area and vertices that nothing uses. */
TEST(non_manifold_edges_and_rubbish_stop_nothing) {
    enum {
        N = 65
    };
    lod_mesh sheet = make_sheet(N, 0, 1), cross;
    assert_ok(lod_mesh_create(NULL, 2 * N * N + 1, 2 * sheet.index_count + 3, &cross));
    for (uint32_t v = 0; v < N * N; v++) {
        const float *p = sheet.vertices[v].position;
        cross.vertices[v] = sheet.vertices[v];
        cross.vertices[N * N + v] = (lod_vertex){.position = {0, p[0], p[2]}, .normal = {-1, 0, 0}};
    }
    cross.vertices[cross.vertex_count - 1].position[0] = 1000;
    for (uint32_t i = 0; i < 2 * sheet.index_count; i++)
        cross.indices[i] = sheet.indices[i % sheet.index_count] + (i < sheet.index_count ? 0 : N * N);
    assert_int_equal(describe(&cross).non_manifold_edges, N - 1);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        lod_extraction e = simplify(&cross, methods[m], 64);
        assert_between(lod_mesh_bounds(&e.mesh).radius, 1, 1.8);
        /* cluster cannot fall back on a grid until one group is left, and by then it has spent the sheets' corners. */
        assert_between(e.error, 0, strstr(methods[m], "collapse") ? 1e-3 : strstr(methods[m], "cluster") ? 1 : 0.2);
        lod_mesh_destroy(NULL, &e.mesh);
    }
    lod_mesh_destroy(NULL, &sheet);
    lod_mesh_destroy(NULL, &cross);
}

/* Equal cards, or equal tetrahedra, in a lattice 8 a side that fills the box from 0 to 1. */
static lod_mesh make_leaves(bool closed) {
    static const float corners[4][3] = {{0, 0, 0}, {0.03f, 0, 0}, {0, 0.03f, 0}, {0.03f, 0.03f, 0}};
    static const uint32_t faces[12] = {0, 1, 2, 2, 1, 3, 0, 3, 1, 0, 2, 3};
    uint32_t per_leaf = closed ? 12 : 6;
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, 4 * 512, per_leaf * 512, &mesh));
    for (uint32_t v = 0; v < mesh.vertex_count; v++)
        for (uint32_t axis = 0; axis < 3; axis++)
            mesh.vertices[v].position[axis] = (float)(v / 4 >> 3 * axis & 7) / 7 + corners[v % 4][axis] +
                                              (closed && axis == 2 && v % 4 == 3 ? 0.03f : 0);
    for (uint32_t i = 0; i < mesh.index_count; i++)
        mesh.indices[i] = i / per_leaf * 4 + faces[i % per_leaf];
    lod_mesh_compute_normals(&mesh);
    return mesh;
}

TEST(small_parts_thin_out_evenly) {
    for (int closed = 0; closed < 2; closed++) {
        lod_mesh leaves = make_leaves(closed);
        assert_int_equal(describe(&leaves).parts, 512);
        for (size_t m = 0; m < COUNT_OF(methods); m++) {
            /* Losing one side of the box would leave a gap of 0.5 or more. */
            lod_extraction most = simplify(&leaves, methods[m], 540), few = simplify(&leaves, methods[m], 140);
            assert_between(most.error, 0, 0.26);
            assert_true(!closed || open_edges(&most.mesh) + open_edges(&few.mesh) == 0);
            require(few.error > 0.1 && few.error < 0.4, "%s leaves a gap of %g", methods[m], few.error);
            assert_in_range(describe(&most.mesh).parts, 64, 512); /* One for each 2 x 2 x 2 of them. */
            assert_between(slow_hausdorff(&leaves, &most.mesh), 0.5 * most.error, 1.25 * most.error);
            assert_in_range(describe(&few.mesh).parts, 30, 140);
            assert_between(slow_hausdorff(&leaves, &few.mesh), 0.5 * few.error, 1.25 * few.error);
            lod_mesh_destroy(NULL, &most.mesh);
            lod_mesh_destroy(NULL, &few.mesh);
        }
        lod_mesh_destroy(NULL, &leaves);
    }
}

/* Two balls with a wire of six triangles between them, whose vertices are all at its ends. */
TEST(a_wire_neither_vanishes_unseen_nor_costs_the_bodies) {
    lod_mesh ball = make_ball(0, 21), mesh;
    uint32_t n = ball.vertex_count;
    assert_ok(lod_mesh_create(NULL, 2 * n + 6, 2 * ball.index_count + 18, &mesh));
    for (uint32_t v = 0; v < 2 * n; v++) {
        mesh.vertices[v] = ball.vertices[v < n ? v : v - n];
        mesh.vertices[v].position[0] += v < n ? -3 : 3;
    }
    for (uint32_t v = 0; v < 6; v++)
        mesh.vertices[2 * n + v] = (lod_vertex){
            .position = {v < 3 ? -2.02f : 2.02f, v % 3 == 1 ? 0.01f : 0, v % 3 == 2 ? 0.01f : 0}, .normal = {0, 1, 0}};
    for (uint32_t i = 0; i < 2 * ball.index_count; i++)
        mesh.indices[i] = ball.indices[i % ball.index_count] + (i < ball.index_count ? 0 : n);
    for (uint32_t i = 0; i < 18; i++)
        mesh.indices[2 * ball.index_count + i] = 2 * n + (i / 6 + (const uint32_t[]){0, 1, 1, 0, 1, 0}[i % 6]) % 3 +
                                                 (const uint32_t[]){0, 0, 3, 0, 3, 3}[i % 6];
    fixture r;
    fixture_from_mesh(&r, &mesh);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        fixture_define(&r, methods[m]);
        fixture_start(&r);
        lod_mesh drawn = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, 0.3)));
        require(drawn.index_count < 3 * 500, "%s keeps %u triangles", methods[m], drawn.index_count / 3);
        assert_between(slow_hausdorff(&mesh, &drawn), 0, 1.25 * 0.31);
        lod_mesh_destroy(NULL, &drawn);
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &ball);
    lod_mesh_destroy(NULL, &mesh);
}

TEST(selection_follows_scale_and_picture_size) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 14, true);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        uint32_t counts[4];
        for (int i = 0; i < 4; i++) { /* Plain, 8 times as large, as large and as far, and in 8 times the pixels. */
            for (int axis = 0; axis < 3; axis++)
                r.objects[0].transform[axis][axis] = i == 1 || i == 2 ? 8 : 1;
            fixture_define(&r, methods[m]);
            fixture_start(&r);
            lod_view view = view_from(i == 2 ? 8 * 20 : 20);
            view.height_px *= i == 3 ? 8 : 1;
            counts[i] = first_triangles(fixture_select(&r, view));
        }
        assert_true(counts[1] > 3 * counts[0] && counts[3] > 3 * counts[0]);
        assert_int_equal(counts[2], counts[0]);
    }
    fixture_destroy(&r);
}

/* A flat sheet whose normals lean along one stripe: position alone sees nothing to keep. */
TEST(normal_weight_protects_shading) {
    lod_mesh sheet = make_sheet(33, 0, 1);
    for (lod_vertex *v = sheet.vertices; v < sheet.vertices + sheet.vertex_count; v++)
        if (v->position[0] == 0.25f)
            memcpy(v->normal, (const float[]){0.8f, 0.6f, 0}, sizeof v->normal);
    double misshaded[2] = {0};
    for (int weighted = 0; weighted < 2; weighted++) {
        lod_extraction e = simplify(&sheet, weighted ? "collapse:normal-weight=1" : "collapse:normal-weight=0", 40);
        for (uint32_t first = 0; first < e.mesh.index_count; first += 3) {
            double lean = 0, wanted = 0.8 * fmax(0, 1 - 16 * fabs(centroid(&e.mesh, first, 0) - 0.25));
            for (uint32_t i = first; i < first + 3; i++)
                lean += e.mesh.vertices[e.mesh.indices[i]].normal[0] / 3;
            misshaded[weighted] += fabs(lean - wanted) * mesh_area(&(lod_mesh){e.mesh.vertices, e.mesh.indices + first,
                                                                               e.mesh.vertex_count, 3});
        }
        lod_mesh_destroy(NULL, &e.mesh);
    }
    assert_between(misshaded[1], 0, misshaded[0] / 4);
    lod_mesh_destroy(NULL, &sheet);
}

/* Mid-morph too, where a vertex whose triangles have all gone must still travel with its neighbours. */
TEST(morphs_across_seams_stay_closed_and_each_material_is_one_draw) {
    lod_mesh mesh = unweld(make_ball(0.2f, 9));
    lod_mesh_compute_normals(&mesh);
    for (uint32_t i = 0; i < mesh.index_count; i++)
        mesh.vertices[i].material = (uint16_t)(2 * (hash_word(1, i / 6) % 3));
    fixture r;
    fixture_from_mesh(&r, &mesh);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        fixture_define(&r, methods[m]);
        fixture_start(&r);
        for (int step = 0; step < 20; step++) {
            lod_draw_list list = fixture_select(&r, fixture_view(&r, 0.005 * pow(1.2, step)));
            if (strcmp(methods[m], "cluster") != 0) {
                assert_int_equal(list.draw_count, 3);
                assert_int_equal(list.instance_count, 1);
            }
            for (const lod_draw *draw = list.draws; draw < list.draws + list.draw_count; draw++) {
                const lod_mesh *all = &r.memory_sink.geometries[draw->geometry].mesh;
                for (uint32_t i = 0; i < draw->index_count; i++)
                    assert_int_equal(all->vertices[all->indices[draw->first_index + i]].material, draw->material);
            }
            lod_mesh drawn = fixture_mesh(&r, list);
            assert_int_equal(open_edges(&drawn), 0);
            if (step % 6 == 1)
                assert_between(slow_hausdorff(&mesh, &drawn), 0, 1.25 * 0.005 * pow(1.2, step));
            lod_mesh_destroy(NULL, &drawn);
        }
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &mesh);
}

/* Forced collapses pile triangles up between points that lie on no seam or border. */
TEST(smooth_rings_without_seams_simplify_all_the_way) {
    enum {
        RINGS = 12,
        AROUND = 24,
        ACROSS = 5
    };
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, RINGS * AROUND * ACROSS, 6 * RINGS * AROUND * ACROSS, &mesh));
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        const uint32_t ring = v / (AROUND * ACROSS), i = v / ACROSS % AROUND, j = v % ACROSS,
                       first = ring * AROUND * ACROSS;
        const float round = 6.2831853f * (float)i / AROUND, tube = 6.2831853f * (float)j / ACROSS,
                    radius = 1 + (0.01f + 0.02f * (float)ring) * cosf(tube);
        memcpy(mesh.vertices[v].position,
               (float[]){radius * cosf(round), 3 * (float)ring + 0.1f * sinf(tube), radius * sinf(round)},
               sizeof(float[3]));
        const uint32_t next = first + (i + 1) % AROUND * ACROSS, up = (j + 1) % ACROSS;
        memcpy(&mesh.indices[6 * (size_t)v], (uint32_t[]){v, v - j + up, next + up, v, next + up, next + j},
               sizeof(uint32_t[6]));
    }
    lod_mesh_compute_normals(&mesh);
    lod_extraction e = simplify(&mesh, "collapse:normal-weight=0", 8);
    lod_mesh_destroy(NULL, &e.mesh);
    lod_mesh_destroy(NULL, &mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_rings_without_seams_simplify_all_the_way),
        cmocka_unit_test(seams_open_no_holes_and_no_triangle_spans_two_charts),
        cmocka_unit_test(mirrored_uvs_do_not_smear),
        cmocka_unit_test(a_patch_on_a_flat_wall_is_not_painted_over_for_free),
        cmocka_unit_test(a_flat_shaded_mesh_simplifies_as_well_as_a_smooth_one),
        cmocka_unit_test(open_borders_do_not_shrink),
        cmocka_unit_test(non_manifold_edges_and_rubbish_stop_nothing),
        cmocka_unit_test(small_parts_thin_out_evenly),
        cmocka_unit_test(a_wire_neither_vanishes_unseen_nor_costs_the_bodies),
        cmocka_unit_test(selection_follows_scale_and_picture_size),
        cmocka_unit_test(normal_weight_protects_shading),
        cmocka_unit_test(morphs_across_seams_stay_closed_and_each_material_is_one_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

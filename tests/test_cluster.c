/* Seeded properties of cluster's cuts, with groups so small that even these meshes have many. */
#include "base/hash.h"
#include "scene/parts/route.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

/* From just above the surface to far away. */
static lod_view random_view(uint64_t *random, float max_error_px) {
    lod_view view = view_from(0);
    float length = 0, distance = 1.3f + expf(2.5f * random_signed(random) - 1);
    for (int axis = 0; axis < 3; axis++) {
        view.eye[axis] = random_signed(random);
        length = hypotf(length, view.eye[axis]);
    }
    for (int axis = 0; axis < 3; axis++)
        view.eye[axis] *= distance / length;
    view.max_error_px = max_error_px;
    return view;
}

static uint32_t all_triangles(lod_draw_list list) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.draw_count; i++)
        count += list.draws[i].index_count / 3 * list.draws[i].instance_count;
    return count;
}

TEST(every_cut_is_closed_and_within_its_pixels) {
    static const char *const kinds[] = {"asteroid", "planet", "cube"};
    uint32_t mixed = 0;
    for (uint32_t subject = 0; subject < COUNT_OF(kinds); subject++) {
        fixture r;
        fixture_from_shape(&r, test_shape(kinds[subject], 0.15f, subject + 1), subject == 2 ? 22 : 27, subject == 1);
        fixture_define(&r, "cluster:group=4");
        fixture_start(&r);
        uint64_t random = subject;
        for (int eye = 0; eye < 60; eye++) {
            lod_view view = random_view(&random, expf(1 + random_signed(&random)));
            lod_draw_list list = fixture_select(&r, view);
            lod_mesh cut = fixture_mesh(&r, list);
            assert_int_equal(open_edges(&cut), 0);
            if (eye % 12 == 0) /* One pixel is a hundredth of the distance. */
                assert_between(slow_projected_error(lod_model_mesh(r.model), &cut, view.eye), 0,
                               1.25 * view.max_error_px / 100);
            mixed += list.instances[0].error != list.instances[list.instance_count - 1].error;
            lod_mesh_destroy(NULL, &cut);
        }
        fixture_destroy(&r);
    }
    assert_in_range(mixed, 40, 180); /* Cuts with more than one level in them. */
}

TEST(detail_goes_where_the_eye_is) {
    lod_mesh sheet = make_sheet(129, 0.05f, 1);
    fixture r;
    fixture_from_mesh(&r, &sheet);
    fixture_define(&r, "cluster:group=4");
    fixture_start(&r);
    lod_view view = view_from(0);
    memcpy(view.eye, (const float[]){-1, 0.1f, -1}, sizeof view.eye);
    view.max_error_px = 0.3f;
    lod_mesh cut = fixture_mesh(&r, fixture_select(&r, view));
    uint32_t quarters[2] = {0};
    for (uint32_t v = 0; v < cut.vertex_count; v++) {
        const float *p = cut.vertices[v].position;
        quarters[0] += p[0] < 0 && p[2] < 0;
        quarters[1] += p[0] > 0 && p[2] > 0;
    }
    assert_true(quarters[0] > 3 * quarters[1]);
    assert_near(mesh_area(&cut) / mesh_area(&sheet), 1, 0.01);
    assert_in_range(open_edges(&cut), 4, 4 * 64); /* Its own border simplifies too. */
    lod_mesh_destroy(NULL, &cut);
    lod_mesh_destroy(NULL, &sheet);
    fixture_destroy(&r);
}

/* How many triangles face the eye with a corner in the frustum. */
static uint32_t count_seen(const lod_mesh *mesh, const lod_object *object, const lod_view *view) {
    for (lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        const lod_vertex old = *v;
        for (int row = 0; row < 3; row++) {
            const float *m = object->transform[row];
            v->position[row] = m[0] * old.position[0] + m[1] * old.position[1] + m[2] * old.position[2] + m[3];
        }
    }
    uint32_t seen = 0;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        bool inside = false;
        for (uint32_t i = first; i < first + 3; i++) {
            const float *p = mesh->vertices[mesh->indices[i]].position;
            uint32_t plane = 0;
            while (plane < view->plane_count && view->planes[plane][0] * p[0] + view->planes[plane][1] * p[1] +
                                                        view->planes[plane][2] * p[2] + view->planes[plane][3] >
                                                    0)
                plane++;
            inside |= plane == view->plane_count;
        }
        seen += inside &&
                faces_towards(&(lod_mesh){mesh->vertices, mesh->indices + first, mesh->vertex_count, 3}, view->eye);
    }
    return seen;
}

TEST(culling_takes_only_what_cannot_be_seen) {
    shape s = test_shape("planet", 0.03f, 1);
    lod_generator generator = shape_generator(&s, 1, 39);
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        fixture r = {.objects = {{.transform = {{0, 0.6f, 0, 0.1f}, {0, 0, 1, 0}, {0.8f, 0, 0, -0.1f}}}}};
        assert_ok(lod_model_create(&(lod_model_def){.generator = &generator, .one_sided = one_sided}, &r.model, NULL));
        fixture_define(&r, "cluster");
        fixture_start(&r);
        uint64_t random = 5;
        double totals[2][2] = {0}; /* [narrow][whole] */
        for (int eye = 0; eye < 24; eye++) {
            route_key key = {.target = {0.3f * random_signed(&random), 0.3f * random_signed(&random), 0}};
            memcpy(key.eye, random_view(&random, 0).eye, sizeof key.eye);
            camera c = route_camera(
                &(route){.keys = &key, .count = 1, .fov_degrees = eye % 2 ? 12 : 150, .near_distance = 0.01f}, 0, 1);
            lod_view view = camera_view(&c, 2000, 2000, 0.02f);
            uint32_t seen[2];
            for (int whole = 0; whole < 2; whole++) {
                view.whole_objects = whole;
                lod_mesh cut = fixture_mesh(&r, fixture_select(&r, view));
                totals[eye % 2][whole] += cut.index_count;
                seen[whole] = count_seen(&cut, &r.objects[0], &view);
                lod_mesh_destroy(NULL, &cut);
            }
            assert_int_equal(seen[0], seen[1]);
        }
        assert_between(totals[0][0] / totals[0][1], one_sided ? 0.2 : 1, one_sided ? 0.8 : 1);
        assert_between(totals[1][0] / totals[1][1], 0.01, 0.7);
        fixture_destroy(&r);
    }
}

TEST(objects_with_the_same_cut_share_its_draws) {
    fixture r;
    fixture_from_shape(&r, test_shape("asteroid", 0.2f, 1), 23, false);
    fixture_define(&r, "cluster:group=4");
    fixture_start(&r);
    for (int far = 0; far < 2; far++) {
        lod_view view = view_from(far ? 60 : 2);
        assert_ok(lod_selector_set_objects(r.selector, r.objects, 1, NULL));
        lod_draw_list one = fixture_select(&r, view);
        uint32_t triangles = all_triangles(one);
        assert_ok(lod_selector_set_objects(r.selector, r.objects, 5, NULL));
        lod_draw_list five = fixture_select(&r, view);
        assert_int_equal(five.draw_count, one.draw_count);
        assert_int_equal(all_triangles(five), 5 * triangles);
        assert_in_range(triangles, far ? 4 : 1000, far ? 64 : 4608);
    }
    fixture_destroy(&r);
}

TEST(the_distance_policy_and_extraction_follow_the_count) {
    fixture r;
    fixture_from_shape(&r, test_shape("asteroid", 0.2f, 1), 23, true);
    fixture_define(&r, "cluster:group=4");
    lod_extraction e = fixture_extract(&r, 1500);
    assert_in_range(e.mesh.index_count / 3, 1000, 1500);
    assert_int_equal(open_edges(&e.mesh), 0);
    assert_between(slow_hausdorff(lod_model_mesh(r.model), &e.mesh) / e.error, 0.5, 1.25);
    lod_mesh_destroy(NULL, &e.mesh);
    r.def.setup.policy = LOD_POLICY_DISTANCE;
    fixture_start(&r);
    assert_int_equal(all_triangles(fixture_select(&r, view_from(0))), 4608);
    assert_in_range(all_triangles(fixture_select(&r, view_from(50.5f))), 1200, 1800); /* Resolution 35 of 2 to 68. */
    assert_in_range(all_triangles(fixture_select(&r, view_from(500))), 1, 16);
    fixture_destroy(&r);
}

static void run_backwards(void *user, uint32_t count, lod_task *task, void *context) {
    (void)user;
    while (count > 0)
        task(context, --count);
}

TEST(the_build_is_the_same_on_any_threads) {
    fixture r;
    fixture_from_shape(&r, test_shape("planet", 0.1f, 1), 49, false); /* More than one chunk. */
    uint64_t hashes[3];
    for (int way = 0; way < 3; way++) {
        fixture_define(&r, "cluster");
        if (way > 0)
            r.def.setup.parallel = (lod_parallel){way == 1 ? NULL : run_backwards, NULL};
        fixture_start(&r);
        const lod_mesh *all = &r.memory_sink.geometries[0].mesh;
        lod_draw_list list = fixture_select(&r, view_from(1.4f));
        hashes[way] = hash_bytes(hash_bytes(0, all->vertices, all->vertex_count * sizeof(lod_vertex)), all->indices,
                                 all->index_count * sizeof(uint32_t));
        hashes[way] = hash_bytes(hashes[way], list.instances, list.instance_count * sizeof(lod_instance));
        assert_true(hashes[way] == hashes[0]);
    }
    fixture_destroy(&r);
}

TEST(vector_instructions_cull_the_same_objects) {
    enum {
        COUNT = 5003
    };
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), 3, false);
    lod_object *objects = calloc(COUNT, sizeof *objects);
    require(objects, "no memory");
    uint64_t random = 1, hashes[2] = {0};
    for (int i = 0; i < COUNT; i++)
        for (int axis = 0; axis < 3; axis++) {
            objects[i].transform[axis][axis] = 1;
            objects[i].transform[axis][3] = 40 * random_signed(&random);
        }
    for (int plain = 0; plain < 2; plain++) {
        fixture_define(&r, "collapse");
        r.def.plain_instructions = plain;
        r.def.setup.objects = objects;
        r.def.setup.object_count = COUNT;
        fixture_start(&r);
        for (int frame = 0; frame < 20; frame++) {
            camera c =
                route_camera(&(route){.keys = &(route_key){.target = {cosf((float)frame), 0.3f, sinf((float)frame)}},
                                      .count = 1,
                                      .fov_degrees = 70,
                                      .near_distance = 0.1f},
                             0, 1);
            lod_draw_list list = fixture_select(&r, camera_view(&c, 160, 90, 1));
            assert_in_range(list.instance_count, COUNT / 10, COUNT / 2);
            hashes[plain] = hash_bytes(hashes[plain], list.instances, list.instance_count * sizeof(lod_instance));
        }
    }
    assert_true(hashes[0] == hashes[1]);
    fixture_destroy(&r);
    free(objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_closed_and_within_its_pixels),
        cmocka_unit_test(detail_goes_where_the_eye_is),
        cmocka_unit_test(culling_takes_only_what_cannot_be_seen),
        cmocka_unit_test(objects_with_the_same_cut_share_its_draws),
        cmocka_unit_test(the_distance_policy_and_extraction_follow_the_count),
        cmocka_unit_test(the_build_is_the_same_on_any_threads),
        cmocka_unit_test(vector_instructions_cull_the_same_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

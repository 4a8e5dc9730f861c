/* The library as a guest: memory, threads and bad arguments. */
#include "base/hash.h"
#include "support/fixture.h"
#include "support/testing.h"

static const char *const methods[] = {"full",     "fixed",  "dlod:fade=on",   "dlod:source=collapse",
                                      "collapse", "remesh", "cluster:group=4"};

static lod_status use_everything(fixture *r, lod_allocator allocator) {
    lod_generator generator = shape_generator(&r->shape, 3, 5);
    lod_model *model;
    lod_selector *selector = NULL;
    lod_selector_def def = r->def;
    def.setup.allocator = allocator;
    def.setup.parallel = (lod_parallel){0};
    def.setup.models = (const lod_model *const *)&model;
    lod_draw_list list;
    lod_extraction extraction = {0};
    lod_view view = view_from(50);
    lod_status status =
        lod_model_create(&(lod_model_def){.generator = &generator, .allocator = allocator}, &model, NULL);
    status = status == LOD_OK ? lod_selector_create(&def, &selector, NULL) : status;
    status = status == LOD_OK ? lod_selector_select(selector, &view, &list) : status;
    status = status == LOD_OK ? lod_selector_set_objects(selector, r->objects, 3, NULL) : status;
    status = status == LOD_OK ? lod_extract(&def, 8, &extraction, NULL) : status;
    lod_mesh_destroy(&allocator, &extraction.mesh);
    lod_selector_destroy(selector);
    lod_model_destroy(model);
    return status;
}

TEST(each_allocation_may_fail_without_a_leak) {
    fixture r;
    fixture_from_shape(&r, test_shape("cone", 0.2f, 1), 5, false);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        fixture_define(&r, methods[m]);
        for (ledger l = {.fail_at = 1};; l = (ledger){.fail_at = l.fail_at + 1}) {
            lod_status status = use_everything(&r, ledger_allocator(&l));
            assert_int_equal(l.live, 0);
            assert_int_equal(fixture_live_geometries(&r), 0);
            assert_int_equal(status, l.calls < l.fail_at ? LOD_OK : LOD_NO_MEMORY);
            if (status == LOD_OK)
                break;
        }
    }
    fixture_destroy(&r);
}

/* Flat-shaded, in two parts and three materials, with mirrored UVs and an artist's level: every path that gives up. */
static lod_status use_hard_mesh(const fixture *r, const lod_mesh *mesh, lod_allocator allocator) {
    lod_mesh coarse = {mesh->vertices, mesh->indices, mesh->vertex_count, 6};
    lod_model_def model_def = {
        .mesh = mesh, .allocator = allocator, .levels = &(lod_authored_level){.mesh = &coarse}, .level_count = 1};
    lod_model *model;
    lod_selector *selector = NULL;
    lod_selector_def def = r->def;
    def.setup.allocator = allocator;
    def.setup.parallel = (lod_parallel){0};
    def.setup.models = (const lod_model *const *)&model;
    lod_status status = lod_model_create(&model_def, &model, NULL);
    status = status == LOD_OK ? lod_selector_create(&def, &selector, NULL) : status;
    if (status == LOD_OK && def.method == lod_method_find("full"))
        status = lod_model_describe(model, &(lod_description){0});
    lod_extraction made = {0};
    if (status == LOD_OK && def.method == lod_method_find("collapse"))
        status = lod_extract(&def, 10, &made, NULL);
    if (status == LOD_OK)
        lod_mesh_destroy(&allocator, &made.mesh);
    lod_selector_destroy(selector);
    lod_model_destroy(model);
    return status;
}

TEST(each_allocation_may_fail_on_a_hard_mesh_too) {
    static const char *const specs[] = {"full", "dlod:ratio=0.2", "dlod:source=authored", "collapse:ratio=0.5",
                                        "cluster"};
    lod_mesh sheet = make_sheet(4, 0.3f, 1), mesh;
    assert_ok(lod_mesh_create(NULL, sheet.index_count, sheet.index_count, &mesh));
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        lod_vertex *v = &mesh.vertices[mesh.indices[i] = i];
        *v = sheet.vertices[sheet.indices[i]];
        v->uv[0] = fabsf(v->position[0] - 0.3f);
        v->uv[1] = v->position[2];
        v->position[1] += i < 6 ? 1.0f : 0;
        v->material = (uint16_t)(i / 18);
    }
    lod_mesh_compute_normals(&mesh);
    fixture r;
    fixture_from_mesh(&r, &mesh);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m]);
        lod_status status = LOD_NO_MEMORY;
        for (ledger l = {.fail_at = 1}; status != LOD_OK; l = (ledger){.fail_at = l.fail_at + 1}) {
            status = use_hard_mesh(&r, &mesh, ledger_allocator(&l));
            assert_int_equal(l.live, 0);
            assert_int_equal(status, l.calls < l.fail_at ? LOD_OK : LOD_NO_MEMORY);
        }
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &sheet);
    lod_mesh_destroy(NULL, &mesh);
}

TEST(each_allocation_may_fail_with_cards_impostors_and_workers) {
    static const char *const specs[] = {"dlod:preserve-area=on:impostor=on:ratio=0.3",
                                        "collapse:preserve-area=on:impostor=on:ratio=0.5", "remesh:async=on"};
    fixture r;
    fixture_from_shape(&r, test_shape("tree", 0, 1), 5, false);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m]);
        lod_status status = LOD_NO_MEMORY;
        /* A tree takes thousands, so not every one is tried. */
        for (ledger l = {.fail_at = 1}; status != LOD_OK; l = (ledger){.fail_at = l.fail_at + 1 + l.fail_at / 100}) {
            status = use_everything(&r, ledger_allocator(&l));
            assert_int_equal(l.live, 0);
            assert_int_equal(fixture_live_geometries(&r), 0);
            assert_true(status == LOD_OK || (status == LOD_NO_MEMORY && l.calls >= l.fail_at));
        }
    }
    fixture_destroy(&r);
}

TEST(only_remesh_allocates_or_uploads_in_a_frame) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.2f, 1), 6, false);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        ledger l = {0};
        fixture_define(&r, methods[m]);
        r.def.setup.allocator = ledger_allocator(&l);
        r.def.setup.parallel = (lod_parallel){0};
        fixture_start(&r);
        bool remesh = strcmp(methods[m], "remesh") == 0;
        for (int frame = 0; strstr(methods[m], "cluster") && frame < 100; frame++) /* Its lists grow to the longest. */
            fixture_select(&r, view_from((float)frame));
        size_t calls = l.calls, uploads = r.memory_sink.count;
        for (int frame = 0; frame < 100; frame++)
            fixture_select(&r, view_from((float)frame));
        assert_int_equal(l.calls > calls, remesh);
        assert_int_equal(r.memory_sink.count > uploads, remesh);
        fixture_stop(&r);
    }
    fixture_destroy(&r);
}

TEST(threads_do_not_change_what_is_built) {
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0.2f, 1), 7, true);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        uint64_t hashes[2] = {0};
        for (int threaded = 0; threaded < 2; threaded++) {
            fixture_define(&r, methods[m]);
            if (!threaded)
                r.def.setup.parallel = (lod_parallel){0};
            fixture_start(&r);
            for (int frame = 0; frame < 50; frame++) {
                lod_draw_list list = fixture_select(&r, view_from((float)frame));
                hashes[threaded] =
                    hash_bytes(hashes[threaded] + first_triangles(list), list.instances, sizeof(lod_instance));
            }
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
    fixture_destroy(&r);
}

static void expect_bad_mesh(lod_mesh mesh, const char *reason) {
    lod_model *model;
    lod_error error;
    assert_int_equal(lod_model_create(&(lod_model_def){.mesh = &mesh}, &model, &error), LOD_INVALID);
    assert_null(model);
    assert_contains(error.message, reason);
}

TEST(bad_meshes_are_refused_with_a_reason) {
    lod_vertex vertices[4] = {{.position = {0}}, {.position = {1}}, {.position = {0, 1}}, {.position = {NAN}}};
    expect_bad_mesh((lod_mesh){vertices, (uint32_t[]){0, 1}, 4, 2}, "whole triangles");
    expect_bad_mesh((lod_mesh){vertices, (uint32_t[]){0, 1, 4}, 4, 3}, "past the last vertex");
    expect_bad_mesh((lod_mesh){vertices, (uint32_t[]){0, 1, 3}, 4, 3}, "not a number");
    expect_bad_mesh((lod_mesh){vertices, (uint32_t[]){0, 1, 1}, 4, 3}, "two corners in one place");
}

TEST(bad_definitions_are_refused_with_a_reason) {
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0, 1), 2, false);
    fixture_define(&r, "dlod");
    lod_error error;
    assert_int_equal(lod_selector_def_set(&r.def, "ratio", 1, &error), LOD_INVALID);
    assert_string_equal(error.message, "ratio: out of range");
    assert_int_equal(lod_selector_def_set(&r.def, "morph", 1, &error), LOD_INVALID);
    assert_ok(lod_selector_def_set(&r.def, "levels", 3, &error));
    assert_true(r.def.setup.options[0] == 3);
    r.objects[0].model = 1;
    assert_int_equal(lod_selector_create(&r.def, &r.selector, &error), LOD_INVALID);
    assert_contains(error.message, "past the last");
    lod_method future = *r.def.method;
    future.version++;
    r.def.method = &future;
    assert_int_equal(lod_selector_create(&r.def, &r.selector, &error), LOD_INVALID);
    assert_contains(error.message, "another version");
    fixture_destroy(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail_without_a_leak),
        cmocka_unit_test(each_allocation_may_fail_on_a_hard_mesh_too),
        cmocka_unit_test(each_allocation_may_fail_with_cards_impostors_and_workers),
        cmocka_unit_test(only_remesh_allocates_or_uploads_in_a_frame),
        cmocka_unit_test(threads_do_not_change_what_is_built),
        cmocka_unit_test(bad_meshes_are_refused_with_a_reason),
        cmocka_unit_test(bad_definitions_are_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Building apart from selection, and moving objects in place. */
#include <pthread.h>

#include "select/chains.h"
#include "simplify/simplify.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static const char *const specs[] = {"full",
                                    "fixed",
                                    "dlod:fade=on",
                                    "dlod:source=collapse",
                                    "dlod:preserve-area=on:impostor=on:impostor-texels=16",
                                    "collapse",
                                    "collapse:preserve-area=on:impostor=on:impostor-texels=16",
                                    "remesh",
                                    "remesh:every-frame=on",
                                    "cluster:group=4",
                                    "cluster:impostor=on:impostor-texels=16"};

/* A hash of every call that a sink and a baker get, and of every list. */
typedef struct journal {
    uint64_t hash;
    uint32_t added, live;
} journal;

static void note(journal *j, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        j->hash = (j->hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u + 1;
}

static lod_status add(void *user, const lod_geometry *g, uint32_t *handle) {
    journal *j = user;
    note(j, g->mesh.vertices, g->mesh.vertex_count * sizeof(lod_vertex));
    note(j, g->mesh.indices, g->mesh.index_count * sizeof(uint32_t));
    note(j, g->morph_targets, g->morph_targets ? g->mesh.vertex_count * sizeof(lod_vertex) : 0);
    *handle = j->added++;
    j->live++;
    return LOD_OK;
}

static lod_status bake(void *user, const lod_impostor *impostor, uint32_t *handle) {
    note(user, impostor, sizeof *impostor);
    return add(user, &(lod_geometry){0}, handle);
}

static void retire(void *user, uint32_t handle) {
    note(user, &handle, sizeof handle);
    ((journal *)user)->live--;
}

static void note_list(journal *j, lod_draw_list list) {
    note(j, list.draws, list.draw_count * sizeof *list.draws);
    note(j, list.instances, list.instance_count * sizeof *list.instances);
}

/* One selector's life, from far to near and back. It asserts nothing, so any thread may run it. */
typedef struct flight {
    const lod_build *build;
    lod_selector_def def;
    journal journal;
    lod_status status;
} flight;

static void *fly(void *context) {
    flight *f = context;
    f->def.setup.sink = (lod_sink){add, retire, &f->journal};
    f->def.setup.baker = (lod_baker){bake, &f->journal};
    lod_selector *selector;
    f->status = f->build ? lod_selector_create_from_build(f->build, &f->def, &selector, NULL)
                         : lod_selector_create(&f->def, &selector, NULL);
    for (int frame = -12; f->status == LOD_OK && frame < 12; frame++) {
        lod_view view = view_from((float)(1 + frame * frame));
        lod_draw_list list;
        f->status = lod_selector_select(selector, &view, &list);
        note_list(&f->journal, list);
    }
    lod_selector_destroy(selector);
    return NULL;
}

static lod_build *build_of(const fixture *r) {
    lod_selector_def def = r->def;
    def.setup =
        (lod_setup){.models = def.setup.models, .model_count = def.setup.model_count, .policy = def.setup.policy};
    memcpy(def.setup.options, r->def.setup.options, sizeof def.setup.options);
    lod_build *build;
    assert_ok(lod_build_create(&def, &build, NULL));
    return build;
}

TEST(two_threads_that_share_a_build_upload_and_draw_what_a_separate_one_does) {
    fixture r, rock;
    fixture_from_shape(&r, test_shape("tree", 0, 1), 7, false);
    fixture_from_shape(&rock, test_shape("sphere", 0.3f, 1), 10, true);
    const lod_model *models[] = {r.model, rock.model};
    r.objects[1] = (lod_object){{{1, 0, 0, 3}, {0, 1, 0, 0}, {0, 0, 1, -2}}, 1};
    for (size_t m = 0; m < 2 * COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m / 2]);
        r.def.setup.policy = m % 2 ? LOD_POLICY_DISTANCE : LOD_POLICY_ERROR;
        r.def.setup.models = models;
        r.def.setup.model_count = r.def.setup.object_count = 2;
        lod_build *build = build_of(&r);
        flight alone = {.def = r.def}, shared[2] = {{build, r.def}, {build, r.def}};
        fly(&alone);
        assert_ok(alone.status);
        pthread_t threads[2];
        for (int i = 0; i < 2; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, fly, &shared[i]), 0);
        for (int i = 0; i < 2; i++)
            assert_int_equal(pthread_join(threads[i], NULL), 0);
        for (int i = 0; i < 2; i++) {
            assert_ok(shared[i].status);
            require(shared[i].journal.hash == alone.journal.hash, "%s differs", specs[m / 2]);
            assert_true(shared[i].journal.added >= 2 && shared[i].journal.live == 0);
        }
        lod_build_destroy(build);
    }
    fixture_destroy(&rock);
    fixture_destroy(&r);
}

TEST(a_build_serves_other_selection_options_and_refuses_other_levels) {
    static const char *const pairs[][2] = {
        {"dlod", "dlod:fade=on:fade-frames=3:hysteresis=0.3:impostor=on:impostor-texels=8"},
        {"collapse", "collapse:impostor=on:impostor-texels=8"},
        {"cluster", "cluster:cull=off:impostor=on:impostor-texels=8"},
        {"remesh", "remesh:every-frame=on"}};
    fixture r, other;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 8, true);
    fixture_from_shape(&other, test_shape("sphere", 0.3f, 2), 8, true);
    for (size_t m = 0; m < COUNT_OF(pairs); m++) {
        fixture_define(&r, pairs[m][0]);
        lod_build *build = build_of(&r);
        fixture_define(&r, pairs[m][1]);
        flight alone = {.def = r.def}, shared = {build, r.def};
        fly(&alone);
        fly(&shared);
        assert_true(shared.status == LOD_OK && shared.journal.hash == alone.journal.hash);
        lod_selector_def wrong[] = {r.def, r.def, r.def, r.def};
        assert_ok(lod_selector_def_set(&wrong[0], "normal-weight", 1, NULL));
        wrong[1].setup.policy = LOD_POLICY_DISTANCE;
        wrong[2].setup.models = (const lod_model *const *)&other.model;
        wrong[3].method = lod_method_find("full");
        for (size_t i = 0; i < COUNT_OF(wrong); i++) {
            lod_error error;
            assert_int_equal(lod_selector_create_from_build(build, &wrong[i], &r.selector, &error), LOD_INVALID);
            assert_contains(error.message, i ? "another method, policy or list of models" : "normal-weight");
        }
        lod_build_destroy(build);
    }
    fixture_destroy(&other);
    fixture_destroy(&r);
}

TEST(levels_can_be_read_and_have_the_errors_that_they_claim) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 8, true);
    for (int morphs = 0; morphs < 2; morphs++) {
        fixture_define(&r, morphs ? "collapse:ratio=0.5" : "dlod");
        lod_build *build = build_of(&r);
        lod_level level, finer;
        assert_true(lod_build_level(build, 0, 0, 0, &finer));
        assert_true(finer.error == 0 && finer.geometry.mesh.index_count == lod_model_mesh(r.model)->index_count);
        uint32_t count = 1;
        for (; lod_build_level(build, 0, 0, count, &level); count++, finer = level) {
            const lod_mesh *mesh = &level.geometry.mesh;
            assert_true(mesh->index_count < finer.geometry.mesh.index_count && level.error > finer.error);
            assert_between(slow_hausdorff(lod_model_mesh(r.model), mesh) / level.error, 0.6, 1.05);
            assert_int_equal(level.geometry.morph_targets != NULL, morphs);
            lod_mesh morphed = finer.geometry.mesh;
            morphed.vertices = (lod_vertex *)finer.geometry.morph_targets;
            if (morphs)
                assert_between(slow_hausdorff(mesh, &morphed), 0, 1e-5);
        }
        assert_true(count > 3);
        assert_false(lod_build_level(build, 0, 1, 0, &level) || lod_build_level(build, 0, 2, 0, &level) ||
                     lod_build_level(build, 1, 0, 0, &level) || lod_build_dag(build, 0));
        lod_build_destroy(build);
    }
    fixture_destroy(&r);
}

/* By the rule in the header. */
static uint32_t triangles_of_cut(const lod_dag *dag, float error) {
    uint32_t triangles = 0;
    for (const lod_cluster_group *group = dag->groups; group < dag->groups + dag->group_count; group++) {
        for (uint32_t i = 0; group->error > error && i < group->member_count; i++) {
            const lod_cluster *cluster = &dag->clusters[dag->members[group->first_member + i]];
            assert_true(cluster->first_index + cluster->index_count <= dag->mesh.index_count);
            if (cluster->source == LOD_NO_GROUP || dag->groups[cluster->source].error <= error)
                triangles += cluster->index_count / 3;
        }
    }
    return triangles;
}

TEST(the_dag_can_be_read_and_cut_by_its_caller) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 20, true);
    fixture_define(&r, "cluster:group=4");
    lod_build *build = build_of(&r);
    const lod_dag *dag = lod_build_dag(build, 0);
    assert_true(dag && dag->group_count > 8 && !lod_build_dag(build, 1));
    assert_int_equal(triangles_of_cut(dag, -1), lod_model_mesh(r.model)->index_count / 3);
    for (uint32_t most = 3000; most > 50; most /= 2) {
        lod_extraction cut = fixture_extract(&r, most);
        assert_int_equal(triangles_of_cut(dag, cut.error), cut.mesh.index_count / 3);
        lod_mesh_destroy(NULL, &cut.mesh);
    }
    lod_build_destroy(build);
    fixture_destroy(&r);
}

TEST(a_build_gives_meshes_by_triangle_count) {
    static const char *const names[] = {"dlod", "cluster", "remesh", "collapse"};
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 10, false);
    for (size_t m = 0; m < 2 * COUNT_OF(names); m++) {
        fixture_define(&r, names[m / 2]);
        r.def.setup.policy = m % 2 ? LOD_POLICY_DISTANCE : LOD_POLICY_ERROR;
        lod_build *build = build_of(&r);
        lod_extraction made;
        assert_int_equal(lod_build_extract(build, 1, 400, &made, NULL), LOD_INVALID);
        assert_ok(lod_build_extract(build, 0, 400, &made, NULL));
        assert_between(made.mesh.index_count / 3.0, 200, 400);
        if (m % 2)
            assert_true(made.error == LOD_UNMEASURED);
        else
            assert_between(slow_hausdorff(lod_model_mesh(r.model), &made.mesh) / made.error, 0.6, 1.05);
        lod_mesh_destroy(NULL, &made.mesh);
        lod_build_destroy(build);
    }
    fixture_destroy(&r);
}

TEST(each_allocation_of_a_build_may_fail_without_a_leak) {
    fixture r;
    fixture_from_shape(&r, test_shape("cone", 0.2f, 1), 5, true);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m]);
        r.def.setup.parallel = (lod_parallel){0};
        lod_status status = LOD_NO_MEMORY;
        for (ledger l = {.fail_at = 1}; status != LOD_OK; l = (ledger){.fail_at = l.fail_at + 1}) {
            r.def.setup.allocator = ledger_allocator(&l);
            lod_build *build;
            lod_extraction made = {0};
            status = lod_build_create(&r.def, &build, NULL);
            flight f = {build, r.def, .status = status};
            if (status == LOD_OK)
                fly(&f);
            status = f.status == LOD_OK ? lod_build_extract(build, 0, 6, &made, NULL) : f.status;
            lod_mesh_destroy(&r.def.setup.allocator, &made.mesh);
            lod_build_destroy(build);
            assert_true(l.live == 0 && f.journal.live == 0);
            assert_int_equal(status, l.calls < l.fail_at ? LOD_OK : LOD_NO_MEMORY);
        }
    }
    fixture_destroy(&r);
}

/* Moving an object away is moving the eye back, fades, hysteresis and all. The sums are exact in floats. */
TEST(a_moved_object_is_drawn_as_if_the_eye_had_moved_and_nothing_is_allocated) {
    fixture moving, still;
    fixture_from_shape(&moving, test_shape("sphere", 0.3f, 1), 12, true);
    fixture_from_shape(&still, test_shape("sphere", 0.3f, 1), 12, true);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        ledger l = {0};
        fixture_define(&moving, specs[m]);
        fixture_define(&still, specs[m]);
        moving.def.setup.allocator = ledger_allocator(&l);
        moving.def.setup.parallel = (lod_parallel){0};
        fixture_start(&moving);
        fixture_start(&still);
        lod_object buffers[2] = {still.objects[0], still.objects[0]};
        uint32_t fading = 0;
        for (int frame = 0; frame < 60; frame++) {
            float distance = (float)(2 + frame + frame % 2 * 2); /* It wavers, for the hysteresis. */
            buffers[frame % 2].transform[2][3] = -distance;
            size_t calls = l.calls;
            assert_ok(lod_selector_move_objects(moving.selector, &buffers[frame % 2], frame % 3 ? NULL : &(uint32_t){0},
                                                1, NULL));
            assert_int_equal(l.calls, calls);
            lod_draw_list a = fixture_select(&moving, view_from(0)), b = fixture_select(&still, view_from(distance));
            assert_true(a.draw_count == b.draw_count && a.instance_count == b.instance_count);
            assert_memory_equal(a.draws, b.draws, a.draw_count * sizeof *a.draws);
            for (uint32_t i = 0; i < a.instance_count; i++) {
                assert_true(a.instances[i].fade == b.instances[i].fade);
                assert_near(a.instances[i].morph, b.instances[i].morph, 1e-3);
                fading += a.instances[i].fade > 0;
            }
        }
        assert_int_equal(fading >= 8, strstr(specs[m], "fade=on") != NULL);
        fixture_stop(&moving);
    }
    fixture_destroy(&moving);
    fixture_destroy(&still);
}

TEST(a_bad_move_is_refused_and_moves_nothing) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 12, true);
    for (uint32_t m = 0; lod_method_at(m); m++) {
        fixture_define(&r, lod_method_at(m)->name);
        r.def.setup.object_count = 2;
        fixture_start(&r);
        journal before = {0}, after = {0};
        note_list(&before, fixture_select(&r, view_from(4)));
        lod_object bad[2] = {r.objects[0], r.objects[1]};
        bad[0].transform[2][3] = -500;
        lod_error error;
        for (int kind = 0; kind < 3; kind++) {
            bad[1].transform[1][3] = (const float[]){NAN, INFINITY, 0}[kind];
            bad[1].model = kind == 2;
            assert_int_equal(lod_selector_move_objects(r.selector, bad, NULL, 0, &error), LOD_INVALID);
            assert_contains(error.message, kind == 2 ? "changed its model" : "not finite");
        }
        assert_int_equal(lod_selector_move_objects(r.selector, bad, (uint32_t[]){0, 2}, 2, NULL), LOD_INVALID);
        assert_int_equal(lod_selector_move_objects(r.selector, NULL, NULL, 0, NULL), LOD_INVALID);
        note_list(&after, fixture_select(&r, view_from(4)));
        assert_int_equal(after.hash, before.hash);
    }
    fixture_destroy(&r);
}

/* A plug-in that keeps a transform, as lod_method allows. */
typedef struct plugin {
    const lod_setup *setup;
    lod_instance instance;
} plugin;

static lod_status plugin_create(const lod_setup *setup, void **state, lod_report *report) {
    (void)report;
    plugin *p = *state = calloc(1, sizeof *p);
    require(p, "no memory");
    p->setup = setup;
    return LOD_OK;
}

static lod_status plugin_attach(void *state, lod_report *report) {
    (void)report;
    plugin *p = state;
    p->instance.error = p->setup->objects[0].transform[0][3];
    return LOD_OK;
}

static lod_status plugin_select(void *state, const lod_frame *frame, lod_draw_list *list) {
    (void)frame;
    *list = (lod_draw_list){.instances = &((plugin *)state)->instance, .instance_count = 1};
    return LOD_OK;
}

TEST(a_plug_in_has_no_build_and_hears_of_every_move) {
    static const lod_method method = {LOD_METHOD_VERSION,      "mine",          .create = plugin_create,
                                      .attach = plugin_attach, .destroy = free, .select = plugin_select};
    fixture r;
    fixture_from_shape(&r, test_shape("cube", 0, 1), 2, false);
    fixture_define(&r, "full");
    r.def.method = &method;
    lod_build *build;
    lod_error error;
    assert_int_equal(lod_build_create(&r.def, &build, &error), LOD_INVALID);
    assert_contains(error.message, "only a built-in method");
    fixture_start(&r);
    r.objects[0].transform[0][3] = 7;
    assert_ok(lod_selector_move_objects(r.selector, r.objects, NULL, 0, NULL));
    assert_true(fixture_select(&r, view_from(4)).instances->error == 7);
    fixture_destroy(&r);
}

/* All that a new built-in method needs, apart from its row in the table. */
static lod_status build_tenth(const lod_setup *setup, uint32_t index, lod_built_model *built, lod_report *report) {
    const lod_model *model = setup->models[index];
    lod_levels *levels = &built->chains[0];
    lod_simplify_def wanted = {.model = model, .mesh = &model->mesh, .triangles = model->mesh.index_count / 30};
    lod_status status = lod_mesh_copy(&setup->allocator, &model->mesh, &levels->meshes[0]);
    if (status == LOD_OK)
        status = lod_simplify(&setup->allocator, &wanted, &levels->meshes[1]);
    levels->count = levels->meshes[1].index_count ? 2 : 1;
    return status == LOD_OK ? lod_levels_measure(setup, model, levels, report) : status;
}

LOD_CHAIN_METHOD(tenth, build_tenth, .method.help = "the full mesh, or a tenth of it");

TEST(a_method_that_only_builds_levels_is_selected_by_either_policy) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 11, true);
    for (int by_distance = 0; by_distance < 2; by_distance++) {
        fixture_define(&r, "full");
        r.def.method = &lod_builtin_tenth.method;
        r.def.setup.policy = by_distance ? LOD_POLICY_DISTANCE : LOD_POLICY_ERROR;
        fixture_start(&r);
        assert_int_equal(first_triangles(fixture_select(&r, view_from(2))), 1200);
        assert_between(first_triangles(fixture_select(&r, view_from(100))), 100, 120);
    }
    fixture_destroy(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_that_share_a_build_upload_and_draw_what_a_separate_one_does),
        cmocka_unit_test(a_build_serves_other_selection_options_and_refuses_other_levels),
        cmocka_unit_test(levels_can_be_read_and_have_the_errors_that_they_claim),
        cmocka_unit_test(the_dag_can_be_read_and_cut_by_its_caller),
        cmocka_unit_test(a_build_gives_meshes_by_triangle_count),
        cmocka_unit_test(each_allocation_of_a_build_may_fail_without_a_leak),
        cmocka_unit_test(a_moved_object_is_drawn_as_if_the_eye_had_moved_and_nothing_is_allocated),
        cmocka_unit_test(a_bad_move_is_refused_and_moves_nothing),
        cmocka_unit_test(a_plug_in_has_no_build_and_hears_of_every_move),
        cmocka_unit_test(a_method_that_only_builds_levels_is_selected_by_either_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

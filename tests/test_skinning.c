/* The library with skins: errors and bounds in poses that it was never given. */
#include "animation/pose_samples.h"
#include "base/hash.h"
#include "mesh/mesh.h"
#include "support/assets.h"
#include "support/characters.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "world/loaded_models.h"

#define HONEST 1.25

/* It must stay in place. */
typedef struct character {
    asset asset;
    fixture fixture;
    uint64_t random;
} character;

static void open_character(const char *path, character *c) {
    problem p;
    *c = (character){.random = 7};
    require(asset_load(&(asset_def){.path = path, .skip_textures = true}, &c->asset, &p) && c->asset.rig &&
                loaded_model(&c->asset, &(model_options){0}, &c->fixture.model, &p),
            "%s: %s", path, p.message);
    c->fixture.objects[0] = (lod_object){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

static void close_character(character *c) {
    fixture_destroy(&c->fixture);
    asset_destroy(&c->asset);
}

typedef struct moment {
    const animation_clip *clip;
    double seconds;
} moment;

static moment random_moment(character *c) {
    const animation_set *set = c->asset.rig->set;
    const animation_clip *clip =
        &set->clips.items[(size_t)((random_signed(&c->random) + 1) / 2 * (float)set->clips.count)];
    return (moment){clip, (random_signed(&c->random) + 1) / 2 * clip->seconds};
}

static lod_mesh posed_copy(const character *c, const lod_mesh *mesh, moment when) {
    lod_mesh copy;
    assert_ok(lod_mesh_copy(NULL, mesh, &copy));
    assert_true(rig_pose_mesh(c->asset.rig, when.clip, when.seconds, &copy));
    return copy;
}

/* As the shader has it. A pose is linear in the binding, so two poses of the morphed position can be mixed. */
static lod_mesh posed_morph(const character *c, const lod_geometry *g, float share, moment when) {
    lod_mesh ends[2];
    for (int end = 0; end < 2; end++) {
        assert_ok(lod_mesh_copy(NULL, &g->mesh, &ends[end]));
        for (uint32_t v = 0; v < g->mesh.vertex_count; v++) {
            ends[end].vertices[v] = lod_vertex_morph(&g->mesh.vertices[v], &g->morph_targets[v], share);
            ends[end].vertices[v].binding = (end ? g->morph_targets : g->mesh.vertices)[v].binding;
        }
        assert_true(rig_pose_mesh(c->asset.rig, when.clip, when.seconds, &ends[end]));
    }
    for (uint32_t v = 0; v < g->mesh.vertex_count; v++)
        ends->vertices[v] = lod_vertex_morph(&ends[0].vertices[v], &ends[1].vertices[v], share);
    lod_mesh_destroy(NULL, &ends[1]);
    return ends[0];
}

/* By the measure of still meshes, which shares no code with that of poses. Destroys both. */
static double distance_between(lod_mesh full, lod_mesh other) {
    lod_model_def def = lod_model_def_default();
    lod_model *model;
    float distance;
    def.mesh = &full;
    assert_ok(lod_model_create(&def, &model, NULL));
    assert_ok(lod_model_distance(model, &other, &distance));
    lod_model_destroy(model);
    lod_mesh_destroy(NULL, &full);
    lod_mesh_destroy(NULL, &other);
    return distance;
}

static lod_build *build_with(character *c, const char *spec) {
    lod_build *build;
    fixture_define(&c->fixture, spec);
    assert_ok(lod_build_create(&c->fixture.def, &build, NULL));
    return build;
}

/* The worst true distance over the reported error, among meshes of many sizes, each in so many poses. */
static double worst_ratio(character *c, const char *spec, uint32_t poses) {
    const lod_mesh *full = lod_model_mesh(c->fixture.model);
    const double zero = 1e-4 * lod_model_bounds(c->fixture.model).radius;
    lod_build *build = build_with(c, spec);
    double worst = 0;
    for (uint32_t most = full->index_count / 6, last = 0; most > 12; most /= 2) {
        lod_extraction made;
        assert_ok(lod_build_extract(build, 0, most, &made, NULL));
        for (uint32_t i = 0; made.mesh.index_count != last && i < poses; i++) {
            const moment when = random_moment(c);
            worst = fmax(worst, distance_between(posed_copy(c, full, when), posed_copy(c, &made.mesh, when)) /
                                    fmax(made.error, zero));
        }
        last = made.mesh.index_count;
        lod_mesh_destroy(NULL, &made.mesh);
    }
    lod_level level, next;
    for (uint32_t i = 0; lod_build_level(build, 0, 0, i, &level) && level.geometry.morph_targets &&
                         lod_build_level(build, 0, 0, i + 1, &next);
         i++) {
        for (uint32_t k = 0; k < (poses + 3) / 4; k++) {
            const moment when = random_moment(c);
            worst = fmax(worst,
                         distance_between(posed_copy(c, full, when),
                                          posed_morph(c, &level.geometry, (random_signed(&c->random) + 1) / 2, when)) /
                             fmax(next.error, zero));
        }
    }
    lod_build_destroy(build);
    return worst;
}

/* LODBENCH_POSES asks for a longer search. */
static void check_honesty(const char *path, uint32_t poses, size_t spec_count) {
    static const char *const specs[] = {"dlod",   "collapse", "cluster:group=4", "dlod:source=meshopt",
                                        "remesh", "fixed"};
    const char *asked = getenv("LODBENCH_POSES");
    character c;
    open_character(path, &c);
    for (size_t i = 0; i < (asked ? COUNT_OF(specs) : spec_count); i++) {
        const double worst = worst_ratio(&c, specs[i], asked ? (uint32_t)strtoul(asked, NULL, 10) : poses);
        print_message("%s, %s: %.2f\n", path_name(path), specs[i], worst);
        require(worst <= HONEST && (worst > 0.3 || i == 5), "%s, %s: the true distance is %g of the error", path,
                specs[i], worst);
    }
    close_character(&c);
}

TEST(errors_hold_in_random_poses_of_random_limbs) {
    for (uint32_t seed = 0; seed < (getenv("LODBENCH_POSES") ? 12u : 3u); seed++) {
        write_random_limb("limb.gltf",
                          (limb){30 + 7 * seed, 12, 2 + seed % 5, 0.15f + 0.1f * (float)(seed % 3),
                                 0.1f * (float)(seed % 2), seed % 3 == 1, false},
                          seed);
        check_honesty("limb.gltf", 5, 6);
    }
}

TEST(errors_hold_in_random_poses_of_the_corpus) {
    if (!getenv("LODBENCH_CORPUS"))
        skip();
    for (int i = 0; i < 2; i++) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%s/models/%s.glb", getenv("LODBENCH_CORPUS"), i ? "mannequiny" : "fox");
        check_honesty(path, i ? 2 : 8, i ? 1 : 6);
    }
}

TEST(a_morph_ends_where_the_next_level_is_in_any_pose) {
    character c;
    write_random_limb("limb.gltf", (limb){40, 12, 4, 0.3f, 0.1f, true, false}, 3);
    open_character("limb.gltf", &c);
    lod_build *build = build_with(&c, "collapse");
    lod_level level, next;
    uint32_t i = 0;
    for (; lod_build_level(build, 0, 0, i + 1, &next) && next.geometry.mesh.index_count > 60; i++) {
        assert_true(lod_build_level(build, 0, 0, i, &level));
        const moment when = random_moment(&c);
        lod_mesh end = posed_morph(&c, &level.geometry, 1, when), after = posed_copy(&c, &next.geometry.mesh, when);
        assert_int_equal(open_edges(&after), 0);
        assert_near(mesh_area(&end), mesh_area(&after), 1e-5);
        assert_between(distance_between(after, end), 0, 1e-4);
    }
    assert_between(i, 5, 100);
    lod_build_destroy(build);
    close_character(&c);
}

static void check_inside(const lod_mesh *mesh, uint32_t first, uint32_t count, const float center[3], float radius) {
    for (uint32_t i = first; i < first + count; i++)
        assert_between(sqrt(vec_distance2(vec_load(mesh->vertices[mesh->indices[i]].position), vec_load(center))), 0,
                       radius);
}

TEST(bounds_and_clusters_cover_the_motion) {
    character c;
    write_random_limb("limb.gltf", (limb){60, 12, 3, 0.3f, 0, true, false}, 5);
    open_character("limb.gltf", &c);
    const lod_bounds bounds = lod_model_bounds(c.fixture.model);
    lod_build *build = build_with(&c, "cluster");
    const lod_dag *dag = lod_build_dag(build, 0);
    double reach = 0;
    for (int i = 0; i < 100; i++) {
        const moment when = {c.asset.rig->set->clips.items, random_moment(&c).seconds};
        lod_mesh full = posed_copy(&c, lod_model_mesh(c.fixture.model), when), all = posed_copy(&c, &dag->mesh, when);
        check_inside(&full, 0, full.index_count, bounds.center, bounds.radius);
        for (const lod_cluster *own = dag->clusters; own < dag->clusters + dag->cluster_count; own++) {
            check_inside(&all, own->first_index, own->index_count, own->bounds.center, own->bounds.radius);
            assert_true(own->cone_sine > 1);
        }
        for (uint32_t v = 0; v < full.vertex_count; v++)
            reach = fmax(reach, sqrt(vec_distance2(vec_load(full.vertices[v].position), vec_load(bounds.center))));
        lod_mesh_destroy(NULL, &full);
        lod_mesh_destroy(NULL, &all);
    }
    assert_between(bounds.radius, reach, 1.6 * reach);
    lod_build_destroy(build);
    close_character(&c);
}

/* A flat sheet whose far half has vertices of its own, joined to the near half by a strip of no width. The second joint
 * lifts that half, which opens the strip. */
TEST(triangles_that_only_a_pose_opens_are_kept_and_simplified) {
    enum {
        SIDE = 20
    };
    lod_mesh sheet = make_sheet(SIDE, 0, 1);
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        lod_vertex *own = &sheet.vertices[v];
        own->binding = own->position[2] > 0;
        own->position[2] = fabsf(own->position[2]) < 1.5f / SIDE ? 0 : own->position[2];
    }
    const float poses[2][3][4] = {{{1}, {0, 1}, {0, 0, 1}}, {{1}, {0, 1, 0, 0.5f}, {0, 0, 1}}};
    const lod_skin skin = {.bindings = (const lod_binding[]){{.weights = {1}}, {.joints = {1}, .weights = {1}}},
                           .matrices = poses,
                           .binding_count = 2,
                           .joint_count = 2,
                           .pose_count = 1};
    lod_model_def def = lod_model_def_default();
    fixture f = {0};
    def.mesh = &sheet;
    def.skin = &skin;
    assert_ok(lod_model_create(&def, &f.model, NULL));
    assert_int_equal(lod_model_mesh(f.model)->index_count, sheet.index_count);
    for (const char *const *spec = (const char *const[]){"dlod", "collapse", "cluster", "remesh", NULL}; *spec;
         spec++) {
        fixture_define(&f, *spec);
        lod_extraction made = fixture_extract(&f, 100);
        for (uint32_t v = 0; v < made.mesh.vertex_count; v++)
            made.mesh.vertices[v] = lod_vertex_pose(&made.mesh.vertices[v], &skin, 0);
        assert_between(made.mesh.index_count / 3.0, 6, 100);
        assert_between(made.error, 0, 0.01);
        assert_near(mesh_area(&made.mesh), 4 + 2 * 0.5, 0.05);
        lod_mesh_destroy(NULL, &made.mesh);
    }
    fixture_destroy(&f);
    lod_mesh_destroy(NULL, &sheet);
}

TEST(a_bad_skin_is_refused_with_its_cause) {
    static const float pose[1][3][4] = {{{1}, {0, 1}, {0, 0, 1}}}, broken[1][3][4] = {{{NAN}}};
    static const lod_binding bindings[] = {
        {.weights = {1}}, {.joints = {1}, .weights = {1}}, {.weights = {0.5f}}, {.weights = {1}, .offset_count = 1}};
    const struct {
        lod_skin skin;
        uint32_t binding;
        const char *cause;
    } cases[] = {{{bindings, NULL, pose, NULL, 1, 0, 1, 0, 0}, 0, "a pose"},
                 {{bindings, NULL, pose, NULL, 1, 0, 1, 0, 1}, 1, "a binding past the last"},
                 {{bindings + 1, NULL, pose, NULL, 1, 0, 1, 0, 1}, 0, "a joint past the last"},
                 {{bindings + 2, NULL, pose, NULL, 1, 0, 1, 0, 1}, 0, "sum to 1"},
                 {{bindings + 3, NULL, pose, NULL, 1, 0, 1, 0, 1}, 0, "offsets go past"},
                 {{bindings + 3, &(lod_shape_offset){0}, pose, NULL, 1, 1, 1, 0, 1}, 0, "a shape past the last"},
                 {{bindings, NULL, broken, NULL, 1, 0, 1, 0, 1}, 0, "not a number"}};
    lod_mesh sheet = make_sheet(3, 0, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lod_model *model;
        lod_error error;
        sheet.vertices->binding = cases[i].binding;
        assert_int_equal(lod_model_create(&(lod_model_def){.mesh = &sheet, .skin = &cases[i].skin}, &model, &error),
                         LOD_INVALID);
        assert_contains(error.message, cases[i].cause);
    }
    lod_mesh_destroy(NULL, &sheet);
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    write_random_limb("limb.gltf", (limb){9, 4, 2, 0.5f, 0, true, false}, 1);
    asset a = load_asset("limb.gltf", NULL);
    lod_skin skin;
    assert_true(pose_samples_create(a.rig, &skin));
    for (const char *const *name = (const char *const[]){"collapse", "cluster", "fixed", NULL}; *name; name++) {
        lod_status status = LOD_NO_MEMORY;
        for (size_t fail_at = 1; status == LOD_NO_MEMORY; fail_at += 1 + fail_at / 100) {
            ledger counts = {.fail_at = fail_at};
            lod_selector_def def = lod_selector_def_default(lod_method_find(*name));
            lod_model *model;
            lod_build *build = NULL;
            def.setup.allocator = ledger_allocator(&counts);
            status = lod_model_create(
                &(lod_model_def){.mesh = a.levels, .allocator = def.setup.allocator, .skin = &skin}, &model, NULL);
            def.setup.models = (const lod_model *const[]){model};
            def.setup.model_count = 1;
            status = status == LOD_OK ? lod_build_create(&def, &build, NULL) : status;
            lod_build_destroy(build);
            lod_model_destroy(model);
            assert_int_equal(counts.live, 0);
            assert_int_equal(status, counts.calls < fail_at ? LOD_OK : LOD_NO_MEMORY);
        }
    }
    pose_samples_destroy(&skin);
    asset_destroy(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_hold_in_random_poses_of_random_limbs),
        cmocka_unit_test(errors_hold_in_random_poses_of_the_corpus),
        cmocka_unit_test(a_morph_ends_where_the_next_level_is_in_any_pose),
        cmocka_unit_test(bounds_and_clusters_cover_the_motion),
        cmocka_unit_test(triangles_that_only_a_pose_opens_are_kept_and_simplified),
        cmocka_unit_test(a_bad_skin_is_refused_with_its_cause),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}

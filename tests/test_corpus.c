/* Public files with known answers, in the folder that LODBENCH_CORPUS names. Skipped without it. */
#include "import/asset.h"
#include "platform/files.h"
#include "quality/flip.h"

#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static void corpus_path(const char *name, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/%s", getenv("LODBENCH_CORPUS"), name);
}

static lod_mesh load(const char *name) {
    char path[PATH_SIZE];
    corpus_path(name, path);
    asset a;
    problem p;
    require(asset_load(&(asset_def){.path = path, .skip_textures = true}, &a, &p), "%s", p.message);
    lod_mesh mesh = a.levels[0];
    a.levels[0] = (lod_mesh){0};
    asset_destroy(&a);
    return mesh;
}

TEST(collapse_takes_hard_models_to_a_tenth) {
    static const char *const names[] = {"models/spot.obj", "models/featuretype_binary.STL", "models/plane_holes.obj",
                                        "models/love_neon_sign.glb", "models/fern_02.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        lod_mesh mesh = load(names[i]);
        fixture r;
        fixture_from_mesh(&r, &mesh);
        fixture_define(&r, "collapse");
        lod_extraction e = fixture_extract(&r, mesh.index_count / 30);
        assert_in_range(e.mesh.index_count / 3, mesh.index_count / 30 - 3, mesh.index_count / 30);
        assert_between(e.error, 0, 0.08 * lod_model_bounds(r.model).radius);
        if (i < 2)
            assert_true(is_manifold(&e.mesh));
        lod_mesh_destroy(NULL, &e.mesh);
        fixture_destroy(&r);
        lod_mesh_destroy(NULL, &mesh);
    }
}

/* The CAD part's long slivers hide their greatest error in the middle of short edges. */
TEST(errors_are_honest_on_real_models) {
    static const char *const names[] = {"models/spot.obj", "models/featuretype_binary.STL"}, *const methods[] = {
                                                                                                 "dlod", "collapse"};
    for (size_t i = 0; i < 4; i++) {
        lod_mesh mesh = load(names[i / 2]);
        fixture r;
        fixture_from_mesh(&r, &mesh);
        fixture_define(&r, methods[i % 2]);
        fixture_start(&r);
        for (int step = 0; step < 4; step++) {
            lod_draw_list list = fixture_select(&r, fixture_view(&r, 1e-3 * pow(5, step)));
            lod_mesh drawn = fixture_mesh(&r, list);
            double error = list.instances[0].error;
            /* A morph reports the worst of all its way. */
            assert_between(slow_hausdorff(&mesh, &drawn), list.instances[0].morph > 0 ? 0 : 0.5 * error,
                           1.25 * fmax(error, 1e-5 * lod_model_bounds(r.model).radius));
            assert_true(open_edges(&drawn) <= open_edges(&mesh));
            lod_mesh_destroy(NULL, &drawn);
        }
        fixture_destroy(&r);
        lod_mesh_destroy(NULL, &mesh);
    }
}

TEST(flip_matches_the_reference_implementation) {
    image pair[2];
    problem p;
    for (int i = 0; i < 2; i++) {
        char path[PATH_SIZE];
        corpus_path(i ? "images/tree-test.png" : "images/tree-ref.png", path);
        require(image_load(path, &pair[i], &p), "%s", p.message);
    }
    flip_score score;
    assert_true(flip_compare(&(flip_def){.reference = &pair[0], .test = &pair[1]}, &score, &p));
    assert_near(score.mean, 0.133285, 0.0002);
    image_destroy(&pair[0]);
    image_destroy(&pair[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collapse_takes_hard_models_to_a_tenth),
        cmocka_unit_test(errors_are_honest_on_real_models),
        cmocka_unit_test(flip_matches_the_reference_implementation),
    };
    return getenv("LODBENCH_CORPUS") ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}

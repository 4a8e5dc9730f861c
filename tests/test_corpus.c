/* Public files with known answers, in the folder that LODBENCH_CORPUS names. Skipped without it. */
#include "base/files.h"
#include "import/model_file.h"
#include "quality/flip.h"
#include "stats/frame_stats.h"
#include "support/geometry.h"
#include "support/rig.h"
#include "support/testing.h"

static void corpus_path(const char *name, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/%s", getenv("LODBENCH_CORPUS"), name);
}

static lod_mesh load(const char *name) {
    char path[PATH_SIZE];
    corpus_path(name, path);
    lod_mesh mesh;
    problem p;
    require(model_file_load(path, &mesh, &p), "%s", p.message);
    return mesh;
}

TEST(models_have_their_triangles_and_bounds) {
    static const struct {
        const char *name;
        uint32_t triangles;
        double min[3], max[3];
    } models[] = {
        {"models/spot.obj", 5856, {-0.4716, -0.7368, -0.6689}, {0.4716, 0.9536, 1.0490}},
        {"models/plane_holes.obj", 16747, {-7.7105, -6.6392, 0.0020}, {6.9764, 6.6469, 4.3692}},
        {"models/fern_02.glb", 6232, {-0.5281, -0.0305, -0.4219}, {1.4444, 0.3972, 1.3022}},
        {"models/love_neon_sign.glb", 46552, {-0.0185, 0.1470, -0.8115}, {0.0249, 0.6888, 1.0199}},
        {"models/glass_table.glb", 592, {-0.99, 0.0001, -1.8}, {0.99, 1.2521, 1.8}},
        {"models/featuretype_binary.STL", 3476, {-2.5, -1.25, 0}, {2.5, 1.25, 1.375}},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        lod_mesh mesh = load(models[i].name);
        lod_bounds b = lod_mesh_bounds(&mesh);
        assert_int_equal(mesh.index_count / 3, models[i].triangles);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(b.min[axis], models[i].min[axis], 0.002 * b.radius);
            assert_near(b.max[axis], models[i].max[axis], 0.002 * b.radius);
        }
        lod_mesh_destroy(NULL, &mesh);
    }
}

/* The CAD part's long slivers hide their greatest error in the middle of short edges. */
TEST(errors_are_honest_on_real_models) {
    static const char *const names[] = {"models/spot.obj", "models/featuretype_binary.STL"}, *const methods[] = {
                                                                                                 "dlod", "collapse"};
    for (size_t i = 0; i < 4; i++) {
        lod_mesh mesh = load(names[i / 2]);
        rig r;
        rig_from_mesh(&r, &mesh);
        rig_define(&r, methods[i % 2]);
        rig_start(&r);
        for (int step = 0; step < 4; step++) {
            lod_draw_list list = rig_select(&r, rig_view(&r, 1e-3 * pow(5, step)));
            lod_mesh drawn = rig_mesh(&r, list);
            double error = list.instances[0].error;
            assert_between(slow_hausdorff(&mesh, &drawn), 0.5 * error, 1.25 * error + 1e-6);
            assert_true(open_edges(&drawn) <= open_edges(&mesh));
            lod_mesh_destroy(NULL, &drawn);
        }
        rig_destroy(&r);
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

/* Its second column is the time of each frame since the start. */
TEST(a_real_frame_log_has_its_published_lows) {
    char path[PATH_SIZE], line[128];
    corpus_path("frametimes/fraps_layout.csv", path);
    FILE *file = fopen(path, "r");
    require(file && fgets(line, sizeof line, file), "cannot read %s", path);
    double ms[2000], last = 0;
    size_t rows = 0;
    for (; rows < COUNT_OF(ms) && fgets(line, sizeof line, file); rows++) {
        double time = strtod(line + strcspn(line, ",") + 1, NULL);
        ms[rows] = time - last;
        last = time;
    }
    fclose(file);
    require(rows == 1172, "%zu rows", rows);
    frame_stats s = stats_summarize(ms + 1, rows - 1);
    assert_near(s.avg_fps, 76.757, 0.001);
    assert_near(s.low_1.mean, 29.488, 0.001);
    assert_near(s.low_01.mean, 12.513, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_have_their_triangles_and_bounds),
        cmocka_unit_test(errors_are_honest_on_real_models),
        cmocka_unit_test(flip_matches_the_reference_implementation),
        cmocka_unit_test(a_real_frame_log_has_its_published_lows),
    };
    return getenv("LODBENCH_CORPUS") ? cmocka_run_group_tests(tests, NULL, NULL) : 77;
}

/* What awkward meshes cost, each over a plain one: fans of slivers, a doubled sheet, and many small meshes. */
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "core/vec.h"
#include "peers.h"
#include "platform/clock.h"

enum {
    TURNS = 3,
    FEW_SIDES = 2000,
    SHEET_CELLS = 40,
    SMALL_MESHES = 1000
};

static const char *const methods[] = {"dlod", "collapse", "cluster"};

static void add_triangle(lod_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

static lod_model *finish(lod_mesh *mesh) {
    lod_model *model;
    must_succeed(lod_model_create(&(lod_model_def){.mesh = mesh}, &model, NULL));
    lod_mesh_destroy(NULL, mesh);
    return model;
}

/* Each end is a fan from one point of its rim, as importers cut a polygon. */
static lod_model *make_cylinder(uint32_t sides) {
    lod_mesh mesh;
    must_succeed(lod_mesh_create(NULL, 4 * sides, 12 * sides, &mesh));
    mesh.index_count = 0;
    for (uint32_t i = 0; i < sides; i++) {
        double angle = 2 * acos(-1) * i / sides;
        for (uint32_t ring = 0; ring < 4; ring++)
            vec_store((vec){cos(angle), ring % 2 ? 1 : -1, -sin(angle)}, mesh.vertices[ring * sides + i].position);
        uint32_t next = (i + 1) % sides;
        add_triangle(&mesh, i, next, sides + next);
        add_triangle(&mesh, i, sides + next, sides + i);
        if (i > 0 && next > 0) {
            add_triangle(&mesh, 2 * sides, 2 * sides + next, 2 * sides + i);
            add_triangle(&mesh, 3 * sides, 3 * sides + i, 3 * sides + next);
        }
    }
    lod_mesh_compute_normals(&mesh);
    return finish(&mesh);
}

/* Waves of 2 x columns x rows triangles on each side, which are some cells long whatever the size. */
static lod_model *make_sheet(uint32_t columns, uint32_t rows, uint32_t sides, uint64_t seed) {
    const uint32_t points = (columns + 1) * (rows + 1);
    lod_mesh mesh;
    must_succeed(lod_mesh_create(NULL, sides * points, sides * 6 * columns * rows, &mesh));
    mesh.index_count = 0;
    double phase = 3 * random_signed(&seed), cell = 2.0 / columns;
    for (uint32_t v = 0; v < sides * points; v++) {
        uint32_t x = v % points % (columns + 1), y = v % points / (columns + 1), back = v / points;
        vec_store((vec){cell * x, cell * y, 2 * cell * sin(0.25 * x + phase) * cos(0.2 * y)},
                  mesh.vertices[v].position);
        if (x == columns || y == rows)
            continue;
        const uint32_t across = v + columns + 2, beside[2] = {v + 1, across - 1};
        add_triangle(&mesh, v, back ? across : beside[0], back ? beside[0] : across);
        add_triangle(&mesh, v, back ? beside[1] : across, back ? across : beside[1]);
    }
    lod_mesh_compute_normals(&mesh);
    return finish(&mesh);
}

/* The least of some turns: CPU time, and then wall time. */
static void time_build(const char *method, lod_model *const *models, uint32_t count, double ms[2]) {
    ms[0] = ms[1] = INFINITY;
    for (int turn = 0; turn < TURNS; turn++) {
        lod_selector_def def = define(method, models);
        def.setup.model_count = count;
        lod_build *build;
        int64_t start = clock_ns();
        must_succeed(lod_build_create(&def, &build, NULL));
        ms[1] = fmin(ms[1], 1000 * clock_seconds_since(start));
        ms[0] = fmin(ms[0], lod_build_report(build).build_ms + lod_build_report(build).measure_ms);
        lod_build_destroy(build);
    }
}

/* The first `count` models, over the one after them. It destroys them all. */
static json_t *compare_times(lod_model **models, uint32_t count) {
    json_t *figures = json_object();
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        double own[2], plain[2];
        time_build(methods[m], models, count, own);
        time_build(methods[m], models + count, 1, plain);
        json_object_set_new(figures, methods[m],
                            json_pack("{sf sf sf}", "cpu_ms", own[0], "wall_ms", own[1], "ratio", own[0] / plain[0]));
    }
    for (uint32_t i = 0; i <= count; i++)
        lod_model_destroy(models[i]);
    return figures;
}

/* Summed over distances, at one pixel of error. */
static double count_triangles(const char *method, lod_model *model) {
    memory_sink geometry = {0};
    lod_selector *selector = build_one(method, &model, &geometry);
    double triangles = 0;
    for (int step = 0; step < 8; step++) {
        lod_view view = {.eye = {1, 1, 5 * powf(1.4f, (float)step)},
                         .fov_y = 1.0472f,
                         .height_px = 720,
                         .near_distance = 0.01f,
                         .max_error_px = 1,
                         .whole_objects = true};
        lod_draw_list list;
        must_succeed(lod_selector_select(selector, &view, &list));
        for (const lod_draw *draw = list.draws; draw < list.draws + list.draw_count; draw++)
            triangles += draw->index_count / 3.0;
    }
    lod_selector_destroy(selector);
    memory_sink_destroy(&geometry);
    lod_model_destroy(model);
    return triangles;
}

json_t *measure_hard_meshes(const char *kind) {
    lod_model *models[SMALL_MESHES + 1];
    if (strcmp(kind, "slivers") == 0) {
        models[0] = make_cylinder(10 * FEW_SIDES);
        models[1] = make_cylinder(FEW_SIDES);
        return compare_times(models, 1);
    }
    if (strcmp(kind, "small") == 0) {
        for (uint32_t i = 0; i < SMALL_MESHES; i++)
            models[i] = make_sheet(10, 5, 1, i);
        models[SMALL_MESHES] = make_sheet(250, 200, 1, 0);
        return compare_times(models, SMALL_MESHES);
    }
    if (strcmp(kind, "doubled") != 0)
        return NULL;
    json_t *figures = json_object();
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        json_object_set_new(figures, methods[m],
                            json_pack("{sf}", "ratio",
                                      count_triangles(methods[m], make_sheet(SHEET_CELLS, SHEET_CELLS, 2, 0)) /
                                          count_triangles(methods[m], make_sheet(SHEET_CELLS, SHEET_CELLS, 1, 0))));
    return figures;
}

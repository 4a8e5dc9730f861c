/* What building and measuring cost, over one meshopt_simplify to 1%, and how well the results use the vertex cache. */
#include <stdlib.h>
#include <sys/resource.h>

#include <meshoptimizer.h>

#include "mesh/mesh.h"
#include "peers.h"
#include "platform/clock.h"

enum {
    TURNS = 7,
    CACHE_ENTRIES = 16,
    DISTANCES = 8
};

static double time_peer(const lod_model *model) {
    double ms;
    free(simplify_with_peer(lod_model_mesh(model), lod_mesh_triangles(lod_model_mesh(model)) / 100, &ms).indices);
    return ms;
}

lod_selector *build_one(const char *method, lod_model *const *model, memory_sink *geometry) {
    static const lod_object object = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    lod_selector_def def = define(method, model);
    def.setup.objects = &object;
    def.setup.object_count = 1;
    def.setup.sink = memory_sink_interface(geometry);
    lod_selector *selector;
    must_succeed(lod_selector_create(&def, &selector, NULL));
    return selector;
}

/* The worst of some distances, from the full mesh outwards. The cache is empty at the start of each draw. */
static double vertices_per_triangle(lod_selector *selector, const memory_sink *geometry, lod_bounds bounds) {
    double worst = 0;
    for (int step = 0; step < DISTANCES; step++) {
        lod_view view = {.eye = {bounds.center[0], bounds.center[1], bounds.center[2] + ldexpf(bounds.radius, step)},
                         .fov_y = 1.0472f,
                         .height_px = 720,
                         .near_distance = 0.01f * bounds.radius,
                         .max_error_px = step ? 1 : 0};
        lod_draw_list list;
        must_succeed(lod_selector_select(selector, &view, &list));
        double shaded = 0, triangles = 0;
        for (const lod_draw *draw = list.draws; draw < list.draws + list.draw_count; draw++) {
            const lod_mesh *all = &geometry->geometries[draw->geometry].mesh;
            shaded += meshopt_analyzeVertexCache(all->indices + draw->first_index, draw->index_count, all->vertex_count,
                                                 CACHE_ENTRIES, 0, 0)
                          .vertices_transformed;
            triangles += draw->index_count / 3.0;
        }
        worst = greater(worst, shaded / triangles);
    }
    return worst;
}

json_t *measure_builds(const char *path) {
    static const char *const methods[] = {"dlod", "collapse", "cluster"};
    lod_model *model = load_model(path);
    json_t *figures = json_object();
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        double ratios[TURNS], builds[TURNS], measures[TURNS], walls[TURNS], shaded = 0;
        for (size_t turn = 0; turn < TURNS; turn++) {
            memory_sink geometry = {0};
            double peer = time_peer(model);
            int64_t start = clock_ns();
            lod_selector *selector = build_one(methods[m], &model, &geometry);
            walls[turn] = 1000 * clock_seconds_since(start);
            builds[turn] = lod_selector_report(selector).build_ms;
            measures[turn] = lod_selector_report(selector).measure_ms;
            ratios[turn] = 2 * (builds[turn] + measures[turn]) / (peer + time_peer(model));
            shaded = turn ? shaded : vertices_per_triangle(selector, &geometry, lod_model_bounds(model));
            lod_selector_destroy(selector);
            memory_sink_destroy(&geometry);
        }
        json_object_set_new(figures, methods[m],
                            json_pack("{sf sf sf sf sf}", "wall_ms", median_of(walls, TURNS), "build_ms",
                                      median_of(builds, TURNS), "measure_ms", median_of(measures, TURNS), "over_peer",
                                      median_of(ratios, TURNS), "vertices_per_triangle", shaded));
    }
    lod_model_destroy(model);
    return figures;
}

/* One build to a process, so that its peak memory is the build's own. */
json_t *measure_growth(const char *path, const char *method) {
    double start = lod_cpu_ms();
    lod_model *model = load_model(path);
    double load_ms = lod_cpu_ms() - start, peers[3];
    memory_sink geometry = {0};
    int64_t began = clock_ns();
    lod_selector *selector = build_one(method, &model, &geometry);
    double wall_ms = 1000 * clock_seconds_since(began);
    lod_report report = lod_selector_report(selector);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    lod_selector_destroy(selector);
    memory_sink_destroy(&geometry);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peers[i] = time_peer(model);
    json_t *figures =
        json_pack("{sf si sf sf sf sf sf}", "wall_ms", wall_ms, "triangles", lod_mesh_triangles(lod_model_mesh(model)),
                  "load_ms", load_ms, "build_ms", report.build_ms, "measure_ms", report.measure_ms, "peer_ms",
                  median_of(peers, COUNT_OF(peers)), "peak_bytes", 1024.0 * (double)usage.ru_maxrss);
    lod_model_destroy(model);
    return figures;
}

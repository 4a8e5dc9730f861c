/* collapse's root mean square distance from the full mesh, over meshopt_simplify's at the same count. */
#include <stdlib.h>

#include "base/hash.h"
#include "mesh/surface.h"
#include "peers.h"

enum {
    SAMPLES = 300000 /* Each way, spread by area. */
};

static double mean_square(const lod_mesh *from, const lod_mesh *to) {
    lod_pool pool = lod_pool_create(NULL);
    lod_surface surface;
    must_succeed(lod_surface_create(&pool, to, &surface));
    double area = 0, owed = 0.5, sum = 0;
    uint32_t count = 0;
    vec p[3];
    for (uint32_t t = 0; t < lod_mesh_triangles(from); t++)
        area += vec_length(lod_mesh_normal(from, t));
    uint64_t random = 1;
    for (uint32_t t = 0, hint = 0; t < lod_mesh_triangles(from); t++) {
        lod_mesh_corners(from, t, p);
        owed += SAMPLES * vec_length(triangle_normal(p)) / area;
        for (; owed >= count + 1; count++) {
            double u = (random_signed(&random) + 1) / 2, v = (random_signed(&random) + 1) / 2;
            vec step = vec_add(vec_scale(vec_sub(p[1], p[0]), u + v > 1 ? 1 - u : u),
                               vec_scale(vec_sub(p[2], p[0]), u + v > 1 ? 1 - v : v));
            float at[3];
            vec_store(vec_add(p[0], step), at);
            sum += pow(lod_surface_distance(&surface, at, 0, &hint), 2);
        }
    }
    lod_pool_destroy(&pool);
    return sum / count;
}

static double rms_between(const lod_mesh *a, const lod_mesh *b) {
    return sqrt((mean_square(a, b) + mean_square(b, a)) / 2);
}

json_t *measure_error(const char *path) {
    lod_model *model = load_model(path);
    const lod_mesh *full = lod_model_mesh(model);
    lod_selector_def def = define("collapse:normal-weight=0", &model);
    json_t *rows = json_array();
    for (uint32_t divisor = 4; divisor <= 64; divisor *= 4) {
        lod_mesh theirs = simplify_with_peer(full, lod_mesh_triangles(full) / divisor, &(double){0});
        lod_extraction ours;
        must_succeed(lod_extract(&def, lod_mesh_triangles(&theirs), &ours, NULL));
        json_array_append_new(rows, json_pack("{si si si sf}", "divisor", divisor, "peer_triangles",
                                              lod_mesh_triangles(&theirs), "triangles", lod_mesh_triangles(&ours.mesh),
                                              "rms_ratio", rms_between(full, &ours.mesh) / rms_between(full, &theirs)));
        lod_mesh_destroy(NULL, &ours.mesh);
        free(theirs.indices);
    }
    lod_model_destroy(model);
    return json_pack("{so}", "rows", rows);
}

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include <meshoptimizer.h>

#include "peers.h"
#include "platform/machine.h"
#include "stage/method_spec.h"
#include "stats/frame_stats.h"
#include "world/loaded_models.h"

void must(bool ok, const problem *p) {
    if (ok)
        return;
    inform("lodpeers: %s", p->message);
    exit(p->status);
}

void must_succeed(lod_status status) {
    problem p;
    must(check_lod(status, NULL, &p), &p);
}

lod_model *load_model(const char *path) {
    asset a;
    lod_model *model = NULL;
    problem p;
    must(asset_load(&(asset_def){.path = path, .skip_textures = true}, &a, &p) &&
             loaded_model(&a, &(model_options){0}, &model, &p),
         &p);
    asset_destroy(&a);
    return model;
}

lod_selector_def define(const char *spec_text, lod_model *const *model) {
    method_spec s;
    problem p;
    must(spec_parse(spec_text, 1, &s, &p), &p);
    s.def.setup.models = (const lod_model *const *)model;
    s.def.setup.model_count = 1;
    s.def.setup.parallel = machine_parallel();
    return s.def;
}

lod_mesh simplify_with_peer(const lod_mesh *full, uint32_t triangles, double *cpu_ms) {
    lod_mesh mesh = *full;
    mesh.indices = malloc(full->index_count * sizeof(uint32_t));
    must_succeed(mesh.indices ? LOD_OK : LOD_NO_MEMORY);
    double start = lod_cpu_ms();
    mesh.index_count =
        (uint32_t)meshopt_simplify(mesh.indices, full->indices, full->index_count, full->vertices->position,
                                   full->vertex_count, sizeof(lod_vertex), 3 * (size_t)triangles, FLT_MAX, 0, NULL);
    *cpu_ms = lod_cpu_ms() - start;
    return mesh;
}

double median_of(double *values, size_t count) {
    stats_sort(values, count);
    return values[count / 2];
}

int main(int count, char **words) {
    machine_tune_heap();
    json_t *figures = NULL;
    if (count == 3 && strcmp(words[1], "error") == 0)
        figures = measure_error(words[2]);
    else if (count == 3 && strcmp(words[1], "builds") == 0)
        figures = measure_builds(words[2]);
    else if (count == 4 && strcmp(words[1], "growth") == 0)
        figures = measure_growth(words[2], words[3]);
    else if (count == 2 && strcmp(words[1], "selection") == 0)
        figures = measure_selection();
    else if (count == 2)
        figures = measure_hard_meshes(words[1]);
    must(figures != NULL,
         &(problem){
             STATUS_BAD_INPUT,
             "usage: lodpeers error MODEL | builds MODEL | growth MODEL SPEC | selection | slivers | doubled | small"});
    json_write(figures, stdout);
    json_decref(figures);
    return STATUS_DONE;
}

#include "stage/world.h"

#include <stdlib.h>

#include "base/hash.h"
#include "import/model_file.h"
#include "import/surface_tools.h"
#include "render/renderer.h"

static bool load_model(world *w, const char *path, problem *p) {
    lod_mesh mesh;
    if (!model_file_load(path, &mesh, p))
        return false;
    w->model_hash = hash_bytes(hash_bytes(0, mesh.vertices, mesh.vertex_count * sizeof(lod_vertex)), mesh.indices,
                               mesh.index_count * sizeof(uint32_t));
    w->mesh_hash = hash_word(w->mesh_hash, w->model_hash);
    mesh_fit_to_box(&mesh);
    lod_model_def def = lod_model_def_default();
    def.mesh = &mesh;
    def.material = mesh_is_solid(&mesh) ? MATERIAL_SOLID : MATERIAL_TWO_SIDED;
    lod_error error;
    bool ok = check_lod(lod_model_create(&def, &w->models[w->scene->model_mesh], &error), &error, p);
    if (!ok)
        problem_prefix(p, "%s", path);
    lod_mesh_destroy(NULL, &mesh);
    return ok;
}

static bool generate_model(world *w, uint32_t index, uint32_t seed, problem *p) {
    const scene_mesh *mesh = &w->scene->meshes[index];
    shape *s = &w->shapes[index];
    *s = mesh->shape;
    s->seed += (seed - 1) * 0x9e3779b9u; /* Seed 1 gives what `generate` does with the mesh's own seed. */
    const double recipe[] = {s->roughness, s->frequency, s->octaves, s->seed, mesh->min_resolution, mesh->resolution};
    w->mesh_hash = hash_bytes(hash_bytes(w->mesh_hash, s->kind->name, strlen(s->kind->name)), recipe, sizeof recipe);
    lod_generator generator = shape_generator(s, mesh->min_resolution, mesh->resolution);
    lod_model_def def = lod_model_def_default();
    def.generator = &generator;
    def.material = MATERIAL_SOLID;
    lod_error error;
    return check_lod(lod_model_create(&def, &w->models[index], &error), &error, p);
}

/* Of the first `count` objects and all else. */
static uint64_t hash_setting(const world *w, uint32_t count) {
    const scene *s = w->scene;
    const float numbers[] = {s->route.closed, s->route.fov_degrees, s->route.near_distance, s->near_distance,
                             s->far_distance};
    uint64_t hash = hash_bytes(w->mesh_hash, numbers, sizeof numbers);
    hash = hash_bytes(hash, s->route.keys, s->route.count * sizeof(route_key));
    hash = hash_bytes(hash, &s->environment, sizeof s->environment);
    hash = hash_bytes(hash, w->layout.objects, count * sizeof(lod_object));
    return hash_bytes(hash, w->layout.tints, count * sizeof(tint));
}

bool world_create(const world_def *def, world *w, problem *p) {
    const scene *s = def->scene;
    *w = (world){.scene = s, .seed = def->seed};
    if (def->model_path && s->model_mesh == SCENE_NONE)
        return FAIL(p, STATUS_BAD_INPUT,
                    "the scene \"%s\" has no place for --model; use --scene crowd, or a scene with \"model_replaces\"",
                    s->name);
    w->shapes = calloc(s->mesh_count, sizeof *w->shapes);
    w->models = calloc(s->mesh_count, sizeof(lod_model *));
    if (!w->shapes || !w->models)
        return FAIL_MEMORY(p);
    if (def->model_path && !load_model(w, def->model_path, p))
        return false;
    for (uint32_t i = 0; i < s->mesh_count; i++)
        if (!w->models[i] && !generate_model(w, i, def->seed, p))
            return false;
    return true;
}

bool world_lay_out(world *w, uint32_t copies, problem *p) {
    layout_destroy(&w->layout);
    if (!layout_create(w->scene, copies, w->seed, &w->layout, p))
        return false;
    w->hash = hash_setting(w, w->layout.count);
    const float spacing[] = {w->scene->area[0], w->scene->area[1], w->scene->turn_copies};
    w->source_hash = hash_bytes(hash_setting(w, w->scene->contents.objects), spacing, sizeof spacing);
    w->triangles = 0;
    for (uint32_t i = 0; i < w->layout.count; i++)
        w->triangles += lod_model_mesh(w->models[w->layout.objects[i].model])->index_count / 3;
    return true;
}

void world_destroy(world *w) {
    for (uint32_t i = 0; w->models && i < w->scene->mesh_count; i++)
        lod_model_destroy(w->models[i]);
    free(w->models);
    free(w->shapes);
    layout_destroy(&w->layout);
    *w = (world){0};
}

/* Loads a fuzzer's bytes as a model, and stops the program if the result breaks the rules in asset.h. */
#ifndef TESTS_FUZZ_MODEL_H
#define TESTS_FUZZ_MODEL_H

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/files.h"
#include "scene/motion.h"
#include "world/fitting.h"
#include "world/loaded_models.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline bool is_sound(const asset *a, const lod_mesh *mesh) {
    bool sound = mesh->index_count > 0 && mesh->index_count % 3 == 0;
    for (uint32_t i = 0; sound && i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count)
            return false;
        const lod_vertex *v = &mesh->vertices[mesh->indices[i]];
        float length = v->normal[0] * v->normal[0] + v->normal[1] * v->normal[1] + v->normal[2] * v->normal[2];
        sound = isfinite(v->position[0]) && isfinite(v->position[1]) && isfinite(v->position[2]) &&
                isfinite(v->uv[0]) && isfinite(v->uv[1]) && isfinite(v->uv1[0]) && isfinite(v->uv1[1]) &&
                fabsf(length - 1) < 1e-3f && v->material < a->material_count &&
                v->binding < (a->rig ? a->rig->bindings.count : 1) &&
                v->material == mesh->vertices[mesh->indices[i - i % 3]].material;
    }
    return sound;
}

static inline void write_bytes(const char *path, const uint8_t *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
}

/* Simplifies a small model that moves, and measures it in its poses. */
static inline void build_skinned(const asset *a) {
    lod_model *model = NULL;
    lod_build *build = NULL;
    problem p;
    if (a->rig && a->levels->index_count < 600 && a->rig->joints.count < 64 &&
        loaded_model(a, &(model_options){0}, &model, &p)) {
        lod_selector_def def =
            lod_selector_def_default(lod_method_find(a->levels->index_count % 2 ? "cluster" : "collapse"));
        def.setup.models = (const lod_model *const[]){model};
        def.setup.model_count = 1;
        if (!isfinite(lod_model_bounds(model).radius) || lod_build_create(&def, &build, NULL) != LOD_OK)
            abort();
    }
    lod_build_destroy(build);
    lod_model_destroy(model);
}

static inline void move_nodes(const world *w) {
    motion m = {0};
    if (w->layout.moving.count && motion_create(w->scene->level.content->animations, &w->layout, &m, &(problem){0}))
        motion_advance(&m, 0.7);
    for (size_t i = 0; m.now.objects && i < 12 * (size_t)m.now.count; i++)
        if (!isfinite(m.now.objects[i / 12].transform[i % 12 / 4][i % 4]))
            abort();
    motion_destroy(&m);
}

/* As far as its route and its motion. */
static inline void load_as_level(const char *path) {
    scene s;
    world w = {0};
    problem p;
    if (scene_load(path, NULL, NULL, &s, &p) && scene_objects(&s) < 2000 &&
        world_create(&(world_def){.scene = &s, .seed = 1}, &w, &p) && fitting_apply(&w, &s, &(stored_fitting){0}, &p)) {
        camera c = scene_camera(&s, 1, 1, 3);
        if (!isfinite(c.eye[0] + c.eye[1] + c.eye[2] + c.forward[0] + c.up[1]))
            abort();
        move_nodes(&w);
    }
    world_destroy(&w);
    scene_destroy(&s);
}

/* The same bytes are also the file `companion` beside it, unless that is NULL. */
static inline int fuzz_model(const char *name, const char *companion, const uint8_t *data, size_t size) {
    char folder[256], path[PATH_SIZE], other[PATH_SIZE];
    snprintf(folder, sizeof folder, "%s/lodbench-fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder))
        abort();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    snprintf(other, sizeof other, "%s/%s", folder, companion ? companion : name);
    write_bytes(path, data, size);
    if (companion)
        write_bytes(other, data, size);
    asset a;
    problem p = {0};
    bool loaded = asset_load(&(asset_def){.path = path, .skip_textures = true}, &a, &p);
    if (strstr(name, ".gltf"))
        load_as_level(path);
    remove(path);
    remove(other);
    rmdir(folder);
    if (loaded ? !a.level_count : p.status != STATUS_BAD_INPUT)
        abort();
    for (uint32_t i = 0; loaded && i < a.level_count; i++)
        if (!is_sound(&a, &a.levels[i]))
            abort();
    if (loaded)
        build_skinned(&a);
    asset_destroy(&a);
    return 0;
}

#endif

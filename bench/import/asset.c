#include "import/asset.h"

#include <stdlib.h>

#include "base/text.h"
#include "import/model_file.h"

static void turn_upright(float v[3]) {
    float y = v[1];
    v[1] = v[2];
    v[2] = -y;
}

bool asset_load(const asset_def *def, asset *a, problem *p) {
    *a = (asset){.materials = calloc(1, sizeof *a->materials), .material_count = 1};
    if (!a->materials)
        return FAIL_MEMORY(p);
    a->materials->texture = ASSET_NONE;
    if (def->level_path_count >= ASSET_MAX_LEVELS)
        return FAIL(p, STATUS_BAD_INPUT, "%s: a chain may have at most %u levels", def->path, ASSET_MAX_LEVELS);
    for (uint32_t i = 0; i <= def->level_path_count; i++) {
        lod_mesh *mesh = &a->levels[a->level_count++];
        if (!model_file_load(i ? def->level_paths[i - 1] : def->path, mesh, p))
            return false;
        for (lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
            a->has_colors = a->has_colors || (v->color[0] & v->color[1] & v->color[2]) != 255;
            if (def->up == ASSET_UP_Z) {
                turn_upright(v->position);
                turn_upright(v->normal);
            }
        }
    }
    return true;
}

void asset_destroy(asset *a) {
    for (uint32_t i = 0; i < a->level_count; i++)
        lod_mesh_destroy(NULL, &a->levels[i]);
    free(a->materials);
    *a = (asset){0};
}

bool asset_has_model_ending(const char *path) {
    static const char *const endings[] = {".obj", ".ply", ".stl", ".gltf", ".glb"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return false;
}

bool asset_is_later_level(const char *path) {
    (void)path;
    return false;
}

#include "world/loaded_models.h"

#include <math.h>
#include <stdlib.h>

#include "animation/pose_samples.h"
#include "base/hash.h"

bool loaded_place(asset *a, const double *origin, double size, double offset[3]) {
    lod_mesh rest = {0};
    bool ok = !a->rig || asset_copy_at_rest(a, &rest);
    const lod_bounds bounds = lod_mesh_bounds(ok && a->rig ? &rest : a->levels);
    lod_mesh_destroy(NULL, &rest);
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, (double)bounds.max[axis] - bounds.min[axis]);
    double scale = size > 0 && longest > 0 ? size / longest : 1, base[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        base[axis] = origin ? 0 : axis == 1 ? bounds.min[1] : bounds.center[axis];
        offset[axis] = origin ? (a->origin[axis] - origin[axis]) * scale : 0;
        a->origin[axis] = 0;
    }
    for (lod_mesh *mesh = a->levels; mesh < a->levels + a->level_count; mesh++)
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            for (int axis = 0; axis < 3; axis++)
                mesh->vertices[v].position[axis] = (float)((mesh->vertices[v].position[axis] - base[axis]) * scale);
    for (uint32_t i = 0; i < a->level_count; i++)
        a->switches[i] = stated_switch_scaled(a->switches[i], scale);
    if (a->rig)
        rig_place(a->rig, (vec){base[0], base[1], base[2]}, scale);
    return ok;
}

bool loaded_check_heights(const scene_file *file, const asset *a, problem *p) {
    return !file->height_count || file->height_count + 1 == a->level_count ||
           FAIL(p, STATUS_BAD_INPUT,
                "%s: it has %u levels after the first, so \"screen_heights\" needs as many numbers, not %u",
                file->paths[0], a->level_count - 1, file->height_count);
}

float loaded_sphere_over_box(const asset *a) {
    const lod_bounds bounds = lod_mesh_bounds(a->levels);
    float longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmaxf(longest, bounds.max[axis] - bounds.min[axis]);
    return longest > 0 ? 2 * bounds.radius / longest : 1;
}

bool loaded_model(const asset *a, const model_options *options, lod_model **model, problem *p) {
    const float *screen_heights = options->screen_heights,
                scale = options->heights_of_box ? loaded_sphere_over_box(a) : 1;
    lod_authored_level levels[ASSET_MAX_LEVELS];
    for (uint32_t i = 1; i < a->level_count; i++)
        levels[i - 1] = (lod_authored_level){&a->levels[i], screen_heights ? scale * screen_heights[i - 1] : 0,
                                             a->switches[i].error};
    lod_model_def def = lod_model_def_default();
    def.mesh = &a->levels[0];
    def.material = options->first_material;
    def.has_uv1_or_tangents = true;
    def.keeps_border = options->shared_border.count > 0;
    def.shared_points = (const float(*)[3])options->shared_border.points;
    def.shared_point_count = options->shared_border.count;
    def.no_impostor = options->no_impostor;
    def.levels = levels;
    def.one_sided = true;
    for (uint32_t i = 0; i < a->material_count; i++)
        def.one_sided = def.one_sided && !a->materials[i].double_sided;
    def.level_count = a->level_count - 1;
    lod_error error;
    lod_skin skin = {0};
    def.skin = a->rig ? &skin : NULL;
    def.material_count = options->materials ? a->material_count : 0;
    lod_material *materials = calloc(def.material_count + 1, sizeof *materials);
    for (uint32_t i = 0; materials && i < def.material_count; i++)
        materials[i] = scene_materials_describe(options->materials, options->first_material + i);
    def.materials = materials;
    bool ok = ((materials && (!a->rig || pose_samples_create(a->rig, &skin))) || FAIL_MEMORY(p)) &&
              check_lod(lod_model_create(&def, model, &error), &error, p);
    pose_samples_destroy(&skin);
    free(materials);
    return ok;
}

uint64_t loaded_hash(const asset *a) {
    uint64_t hash = hash_bytes(0, a->origin, sizeof a->origin);
    if (a->rig) /* A level's set is hashed once, for all its meshes. */
        hash = hash_word(hash_word(hash, rig_hash(a->rig)), a->rig->is_level ? 0 : animation_set_hash(a->rig->set));
    for (const lod_mesh *mesh = a->levels; mesh < a->levels + a->level_count; mesh++)
        hash = hash_bytes(hash_bytes(hash, mesh->vertices, mesh->vertex_count * sizeof(lod_vertex)), mesh->indices,
                          mesh->index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < a->level_count; i++)
        hash = a->switches[i].error > 0 ? hash_bytes(hash, &a->switches[i].error, sizeof(float)) : hash;
    return loaded_hash_textures(hash_bytes(hash, a->materials, a->material_count * sizeof(asset_material)), a->textures,
                                a->texture_count);
}

uint64_t loaded_hash_textures(uint64_t hash, const asset_texture *textures, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_bytes(hash_word(hash, textures[i].width), textures[i].texels,
                          (size_t)4 * textures[i].width * textures[i].height);
    return hash;
}

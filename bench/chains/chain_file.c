#include "chains/chain_file.h"

#include "scene/scene.h"

/* Takes the asset. */
static bool add_chain(turntable *t, file_chain own, asset *a, uint32_t first_texture, chain_file *file, problem *p) {
    own.asset = *a;
    own.first_material = scene_materials_next(&t->materials);
    own.name = own.name ? text_copy(own.name) : NULL;
    own.path = text_copy(own.path);
    if (own.path && LIST_ADD(file->chains, own)) {
        *a = (asset){0};
        return scene_materials_add_asset(&t->materials, &own.asset, first_texture, p);
    }
    free(own.name);
    free(own.path);
    return FAIL_MEMORY(p);
}

static bool add_model(turntable *t, file_chain own, asset *a, chain_file *file, problem *p) {
    uint32_t first_texture;
    own.node = ASSET_NONE;
    own.scale = 1;
    return scene_materials_take_textures(&t->materials, a->textures, a->texture_count, &first_texture, p) &&
           add_chain(t, own, a, first_texture, file, p);
}

static bool add_level(turntable *t, const char *path, game_level *level, chain_file *file, problem *p) {
    uint32_t first_texture;
    bool ok =
        scene_materials_take_textures(&t->materials, level->textures.items, level->textures.count, &first_texture, p);
    for (game_mesh *mesh = level->meshes.items; ok && mesh < level->meshes.items + level->meshes.count; mesh++)
        ok = add_chain(t,
                       (file_chain){.name = mesh->name, .path = (char *)path, .node = mesh->node, .scale = mesh->scale},
                       &mesh->asset, first_texture, file, p);
    return ok;
}

static bool add_scene_mesh(turntable *t, const scene *s, const scene_mesh *mesh, chain_file *file, problem *p) {
    const scene_file *from = &mesh->file;
    const asset_def def = {.path = from->paths[0],
                           .level_paths = (const char *const *)from->paths + 1,
                           .level_path_count = from->path_count - 1,
                           .up = from->up,
                           .owner = s->doc.name,
                           .context = s->context,
                           .tries_poses = true};
    asset a;
    file_chain own = {.name = (char *)mesh->name, .path = from->paths[0]};
    bool ok = asset_load(&def, &a, p) && loaded_check_heights(from, &a, p);
    for (uint32_t i = 0; ok && i < from->height_count; i++)
        own.screen_heights[i + 1] = from->screen_heights[i] * (from->heights_of_box ? loaded_sphere_over_box(&a) : 1);
    ok = ok && add_model(t, own, &a, file, p);
    asset_destroy(&a);
    return ok;
}

static bool load_scene(const chain_file_def *def, turntable *t, chain_file *file, problem *p) {
    scene *s = calloc(1, sizeof *s);
    bool ok = (s || FAIL_MEMORY(p)) && scene_load(def->path, NULL, def->context, s, p);
    for (uint32_t i = 0; ok && i < s->first_level_mesh; i++)
        ok = !s->meshes[i].file.path_count || add_scene_mesh(t, s, &s->meshes[i], file, p);
    ok = ok && (!s->level.content || add_level(t, s->level.path, s->level.content, file, p));
    if (s)
        scene_destroy(s);
    free(s);
    return ok;
}

bool chain_file_load(const chain_file_def *def, turntable *t, chain_file *file, problem *p) {
    if (text_ends_with(def->path, ".json"))
        return load_scene(def, t, file, p);
    asset a = {0};
    const asset_def as_model = {.path = def->path,
                                .up = def->up,
                                .owner = def->owner,
                                .context = def->context,
                                .glb = def->glb,
                                .tries_poses = true,
                                .stops_at_level = def->kind == CHAINS_OF_EITHER};
    bool ok = def->kind == CHAINS_OF_LEVEL || asset_load(&as_model, &a, p);
    file->tuning = a.tuning;
    if (ok && a.level_count) {
        ok = add_model(t, (file_chain){.path = (char *)def->path}, &a, file, p);
    } else if (ok) {
        game_level level;
        ok = game_level_load(&(game_level_def){def->path, def->owner, NULL, def->context, NULL, def->glb, true}, &level,
                             p) &&
             add_level(t, def->path, &level, file, p);
        file->tuning = level.tuning;
        game_level_destroy(&level);
    }
    asset_destroy(&a);
    return ok;
}

void chain_file_destroy(chain_file *file) {
    for (size_t i = 0; i < file->chains.count; i++) {
        asset_destroy(&file->chains.items[i].asset);
        free(file->chains.items[i].name);
        free(file->chains.items[i].path);
    }
    free(file->chains.items);
    *file = (chain_file){0};
}

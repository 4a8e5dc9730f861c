#include "render/scene_materials.h"

#include <stdlib.h>

#include "import/watertight.h"
#include "render/detail_map.h"
#include "tree.h"

static bool make_room(scene_materials *all, size_t material_count, size_t texture_count, problem *p) {
    scene_material *list = realloc(all->materials, (all->material_count + material_count) * sizeof *list);
    all->materials = list ? list : all->materials;
    asset_texture *textures = realloc(all->textures, (all->texture_count + texture_count + 1) * sizeof *textures);
    all->textures = textures ? textures : all->textures;
    return (list && textures) || FAIL_MEMORY(p);
}

bool scene_materials_create(scene_materials *all, problem *p) {
    *all = (scene_materials){.detail_map = ASSET_NONE};
    if (!make_room(all, 1, 0, p))
        return false;
    all->materials[all->material_count++] = (scene_material){.base.texture = ASSET_NONE};
    return true;
}

void scene_materials_destroy(scene_materials *all) {
    for (uint32_t i = 0; i < all->texture_count; i++)
        free(all->textures[i].texels);
    free(all->textures);
    free(all->materials);
    *all = (scene_materials){0};
}

bool scene_materials_add_asset(scene_materials *all, asset *a, problem *p) {
    if (!make_room(all, a->material_count, a->texture_count, p))
        return false;
    bool solid = true;
    for (uint32_t level = 0; solid && level < a->level_count; level++)
        solid = mesh_is_watertight(&a->levels[level]);
    for (uint32_t i = 0; i < a->material_count; i++) {
        a->materials[i].two_sided |= !solid;
        asset_material base = a->materials[i];
        base.texture += base.texture == ASSET_NONE ? 0 : all->texture_count;
        all->materials[all->material_count++] = (scene_material){base, NULL};
    }
    for (uint32_t i = 0; i < a->texture_count; i++) {
        all->textures[all->texture_count++] = a->textures[i];
        a->textures[i].texels = NULL;
    }
    return true;
}

bool scene_materials_add_tree(scene_materials *all, const shape *tree, problem *p) {
    if (!make_room(all, 2, 1, p))
        return false;
    asset_texture *cards = &all->textures[all->texture_count];
    *cards = (asset_texture){malloc((size_t)4 * TREE_TEXTURE_SIDE * TREE_TEXTURE_SIDE), TREE_TEXTURE_SIDE,
                             TREE_TEXTURE_SIDE};
    if (!cards->texels)
        return FAIL_MEMORY(p);
    tree_paint(tree->species, tree->seed, cards->texels);
    scene_material *own = &all->materials[all->material_count];
    own[TREE_WOOD] = (scene_material){.base.texture = ASSET_NONE};
    own[TREE_CARDS] =
        (scene_material){.base = {all->texture_count++, {ASSET_CLAMP, ASSET_CLAMP}, TREE_ALPHA_CUTOFF, true}};
    all->material_count += 2;
    return true;
}

bool scene_materials_add_terrain(scene_materials *all, const terrain *t, problem *p) {
    if (!make_room(all, 1, 1, p))
        return false;
    if (all->detail_map == ASSET_NONE) {
        all->detail_map = all->texture_count++;
        all->textures[all->detail_map] = detail_map_create();
    }
    all->materials[all->material_count++] = (scene_material){{.texture = all->detail_map}, t};
    return all->textures[all->detail_map].texels || FAIL_MEMORY(p);
}

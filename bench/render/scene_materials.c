#include "render/scene_materials.h"

#include "base/srgb.h"
#include "import/materials/library_materials.h"
#include "render/detail_map.h"
#include "tree.h"

static bool add(scene_materials *all, const asset_material *base, problem *p) {
    all->blends = all->blends || base->alpha_mode == ALPHA_BLEND;
    return LIST_ADD(all->materials, ((scene_material){.base = *base, .has_opaque_parts = true})) || FAIL_MEMORY(p);
}

bool scene_materials_add_matte(scene_materials *all, problem *p) {
    const asset_material matte = material_matte();
    return add(all, &matte, p);
}

bool scene_materials_create(scene_materials *all, problem *p) {
    *all = (scene_materials){.detail_map = ASSET_NONE};
    return scene_materials_add_matte(all, p);
}

void scene_materials_set_rig(scene_materials *all, uint32_t first, const rig *r) {
    for (size_t i = first; r && i < all->materials.count; i++) {
        all->materials.items[i].skinned = true;
        all->materials.items[i].has_blend_shapes = r->shapes.count > 0;
    }
}

void scene_materials_destroy(scene_materials *all) {
    texture_list_destroy(&all->textures);
    free(all->materials.items);
    free(all->reaches_opaque.items);
    *all = (scene_materials){0};
}

static bool has_opaque_texel(const asset_texture *texture) {
    for (size_t at = 0; at < (size_t)texture->width * texture->height; at++)
        if (texture->texels[4 * at + 3] >= OPAQUE_ALPHA * 255)
            return true;
    return false;
}

bool scene_materials_take_textures(scene_materials *all, asset_texture *textures, size_t count, uint32_t *first,
                                   problem *p) {
    *first = (uint32_t)all->textures.count;
    if (!LIST_RESERVE(all->textures, count) || !LIST_RESERVE(all->reaches_opaque, count))
        return FAIL_MEMORY(p);
    for (size_t i = 0; i < count; i++) {
        all->reaches_opaque.items[all->reaches_opaque.count++] = has_opaque_texel(&textures[i]);
        all->textures.items[all->textures.count++] = textures[i];
        textures[i].texels = NULL;
    }
    return true;
}

static bool reaches_opaque_alpha(const scene_materials *all, const asset_material *material) {
    return material->opacity >= OPAQUE_ALPHA && (!material_has(material, MAP_BASE_COLOR) ||
                                                 all->reaches_opaque.items[material->maps[MAP_BASE_COLOR].texture]);
}

bool scene_materials_add_asset(scene_materials *all, const asset *a, uint32_t first_texture, problem *p) {
    for (uint32_t i = 0; i < a->material_count; i++) {
        asset_material base = a->materials[i];
        for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
            base.maps[slot].texture += material_has(&base, slot) ? first_texture : 0;
        if (!add(all, &base, p))
            return false;
        all->materials.items[all->materials.count - 1].has_opaque_parts =
            base.alpha_mode != ALPHA_BLEND || reaches_opaque_alpha(all, &base);
    }
    return true;
}

/* Frees the texels if it fails. NULL ones are a lack of memory. */
static bool add_texture(scene_materials *all, asset_texture texture, uint32_t *place, problem *p) {
    bool ok = (texture.texels || FAIL_MEMORY(p)) && scene_materials_take_textures(all, &texture, 1, place, p);
    free(texture.texels);
    return ok;
}

bool scene_materials_add_tree(scene_materials *all, const shape *tree, problem *p) {
    asset_texture texture = {malloc((size_t)4 * TREE_TEXTURE_SIDE * TREE_TEXTURE_SIDE), TREE_TEXTURE_SIDE,
                             TREE_TEXTURE_SIDE};
    if (texture.texels)
        tree_paint(tree->species, tree->seed, texture.texels);
    asset_material own[2] = {material_matte(), material_matte()}, *cards = &own[TREE_CARDS];
    cards->maps[MAP_BASE_COLOR].sampler = (asset_sampler){.wrap = {ASSET_CLAMP, ASSET_CLAMP}};
    cards->alpha_mode = ALPHA_MASK;
    cards->alpha_cutoff = TREE_ALPHA_CUTOFF;
    cards->double_sided = true;
    return add_texture(all, texture, &cards->maps[MAP_BASE_COLOR].texture, p) && add(all, &own[0], p) &&
           add(all, &own[1], p);
}

bool scene_materials_add_terrain(scene_materials *all, const terrain *t, problem *p) {
    if (all->detail_map == ASSET_NONE && !add_texture(all, detail_map_create(), &all->detail_map, p))
        return false;
    asset_material base = material_matte();
    base.maps[MAP_NORMAL].texture = all->detail_map;
    if (!add(all, &base, p))
        return false;
    terrain *own = &all->materials.items[all->materials.count - 1].terrain;
    *own = *t;
    for (int i = 0; i < 3; i++) {
        own->cliff_color[i] = srgb_to_linear(t->cliff_color[i]);
        for (uint32_t band = 0; band < TERRAIN_MAX_BANDS; band++)
            own->bands[band][i] = srgb_to_linear(t->bands[band][i]);
    }
    return true;
}

lod_material scene_materials_describe(const scene_materials *all, uint32_t number) {
    const scene_material *own = &all->materials.items[number];
    lod_material made = material_for_library(&own->base, all->textures.items);
    made.no_bake |=
        own->no_bake || own->terrain.detail > 0; /* A terrain's shader colours each pixel by height and slope. */
    return made;
}

#include "import/materials/material_table.h"

#include <math.h>

#include "base/hash.h"

static bool add_map(texture_table *textures, raw_mesh *d, const texture_recipe *recipe, material_entry *entry,
                    texture_place *place) {
    if (!texture_table_add(textures, d, recipe, place))
        return false;
    entry->look.maps[recipe->slot].texture = place->texture;
    return true;
}

static bool add_plain_map(texture_table *textures, raw_mesh *d, const raw_material *from, map_slot slot,
                          material_entry *entry) {
    return add_map(textures, d, &(texture_recipe){.slot = slot, .images = {from->images[slot], ASSET_NONE}}, entry,
                   &(texture_place){0});
}

/* From 0 to 4. */
static float alpha_use(const raw_material *from) {
    return from->images[RAW_MASK] != ASSET_NONE   ? 2.5f
           : from->look.alpha_mode == ALPHA_MASK  ? 2 + from->look.alpha_cutoff
           : from->look.alpha_mode == ALPHA_BLEND ? 1.0f
                                                  : 0;
}

static bool add_base_color(texture_table *textures, raw_mesh *d, const raw_material *from, material_entry *entry) {
    texture_recipe recipe = {.conversion = CONVERT_MASK,
                             .slot = MAP_BASE_COLOR,
                             .images = {from->images[MAP_BASE_COLOR], from->images[RAW_MASK]},
                             .alpha_use = alpha_use(from)};
    texture_place place;
    if (!add_map(textures, d, &recipe, entry, &place))
        return false;
    for (int i = 0; place.has_image[0] && from->image_replaces_color && i < 3; i++)
        entry->color[i] = 1;
    if (place.has_image[1]) { /* The mask alone decides: exporters write any opacity beside one, even 0. */
        entry->color[3] = 1;
        entry->look.alpha_mode = ALPHA_MASK;
        entry->look.alpha_cutoff = 0.5f;
    }
    return true;
}

/* In the formats that keep the two maps apart, a map replaces its factor. */
static bool add_metallic_roughness(texture_table *textures, raw_mesh *d, const raw_material *from,
                                   material_entry *entry) {
    if (from->images[MAP_METALLIC_ROUGHNESS] != ASSET_NONE)
        return add_plain_map(textures, d, from, MAP_METALLIC_ROUGHNESS, entry);
    texture_recipe recipe = {.conversion = CONVERT_PACK,
                             .slot = MAP_METALLIC_ROUGHNESS,
                             .images = {from->images[RAW_ROUGHNESS], from->images[RAW_METALLIC]}};
    texture_place place;
    if (!add_map(textures, d, &recipe, entry, &place))
        return false;
    entry->look.roughness = place.has_image[0] ? 1 : entry->look.roughness;
    entry->look.metallic = place.has_image[1] ? 1 : entry->look.metallic;
    return true;
}

static bool convert_specular(texture_table *textures, raw_mesh *d, const raw_material *from, material_entry *entry) {
    texture_recipe recipe = {.conversion = CONVERT_SPECULAR,
                             .slot = MAP_BASE_COLOR,
                             .images = {from->images[MAP_BASE_COLOR], from->images[RAW_SPECULAR_GLOSSINESS]},
                             .alpha_use = alpha_use(from),
                             .factors.glossiness = from->glossiness};
    memcpy(recipe.factors.diffuse, from->color, sizeof recipe.factors.diffuse);
    memcpy(recipe.factors.specular, from->specular, sizeof recipe.factors.specular);
    metallic_surface factors = surface_from_specular(&recipe.factors);
    asset_map *maps = entry->look.maps;
    /* Both textures come from both images, so they are mapped alike. */
    maps[MAP_BASE_COLOR] = maps[MAP_METALLIC_ROUGHNESS] =
        maps[recipe.images[0] != ASSET_NONE ? MAP_BASE_COLOR : MAP_METALLIC_ROUGHNESS];
    texture_place place;
    if (!add_map(textures, d, &recipe, entry, &place))
        return false;
    bool varies = place.has_image[1] || (place.has_image[0] && factors.metallic > 0);
    for (int i = 0; i < 3; i++)
        entry->color[i] = place.texture == ASSET_NONE ? factors.base_color[i] : 1;
    entry->look.metallic = varies ? 1 : factors.metallic;
    entry->look.roughness = varies ? 1 : factors.roughness;
    recipe.slot = MAP_METALLIC_ROUGHNESS;
    return !varies || add_map(textures, d, &recipe, entry, &place);
}

static bool add_lit_maps(texture_table *textures, raw_mesh *d, const raw_material *from, material_entry *entry) {
    bool has_normals = from->images[MAP_NORMAL] != ASSET_NONE;
    texture_recipe normals = {.conversion = has_normals ? CONVERT_NONE : CONVERT_BUMP,
                              .slot = MAP_NORMAL,
                              .images = {from->images[has_normals ? MAP_NORMAL : RAW_BUMP], ASSET_NONE}};
    if (!add_map(textures, d, &normals, entry, &(texture_place){0}) ||
        !add_plain_map(textures, d, from, MAP_OCCLUSION, entry) ||
        !add_plain_map(textures, d, from, MAP_EMISSIVE, entry))
        return false;
    /* Without its map, the factor would make all of the surface glow. */
    if (from->images[MAP_EMISSIVE] != ASSET_NONE && !material_has(&entry->look, MAP_EMISSIVE))
        memset(entry->look.emissive, 0, sizeof entry->look.emissive);
    return true;
}

static bool prepare(texture_table *textures, raw_mesh *d, const raw_material *from, material_entry *entry) {
    *entry = (material_entry){.ready = true, .look = from->look};
    memcpy(entry->color, from->color, sizeof entry->color);
    if (!(from->specular_workflow
              ? convert_specular(textures, d, from, entry)
              : add_base_color(textures, d, from, entry) && add_metallic_roughness(textures, d, from, entry)) ||
        !add_lit_maps(textures, d, from, entry))
        return false;
    entry->look.opacity = fminf(fmaxf(entry->color[3], 0), 1);
    entry->key = hash_text(
        hash_bytes(hash_bytes(from->name_hash, &entry->look, sizeof entry->look), entry->color, sizeof entry->color));
    return true;
}

bool material_table_add(material_table *table, raw_mesh *d, uint32_t material, material_entry *entry, uint32_t *place) {
    if (!entry->ready && !prepare(table->textures, d, &d->materials.items[material], entry))
        return false;
    const short_text key =
        table->user ? hash_text(hash_bytes(table->user, entry->key.text, strlen(entry->key.text))) : entry->key;
    const json_t *known = json_object_get(table->places, key.text);
    *place = known ? (uint32_t)json_integer_value(known) : (uint32_t)table->materials.count;
    if (known)
        return true;
    if (table->materials.count == ASSET_MAX_MATERIALS)
        return RAW_FAIL(d, "it has more than %s materials", text_count(ASSET_MAX_MATERIALS).text);
    table->places = table->places ? table->places : json_object();
    return (LIST_ADD(table->materials, entry->look) &&
            json_object_set_new(table->places, key.text, json_integer(*place)) == 0) ||
           FAIL_MEMORY(d->problem);
}

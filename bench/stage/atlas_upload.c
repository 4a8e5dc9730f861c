#include "stage/atlas_upload.h"

#include <string.h>

bool atlas_is_valid(const lod_atlas *atlas, const scene_materials *all) {
    bool valid = atlas->draw_material < all->materials.count &&
                 all->materials.items[atlas->draw_material].base.alpha_mode != ALPHA_BLEND;
    for (const lod_map *map = atlas->material.maps; map < atlas->material.maps + LOD_MAP_SLOTS; map++)
        valid = valid && (!map->texels || (map->width && map->height));
    return valid;
}

/* 0 for a map that has the texels of another. */
static size_t own_bytes(const lod_map *maps, int slot) {
    const bool shares = slot == LOD_MAP_OCCLUSION && maps[slot].texels == maps[LOD_MAP_METALLIC_ROUGHNESS].texels;
    return maps[slot].texels && !shares ? (size_t)4 * maps[slot].width * maps[slot].height : 0;
}

lod_atlas *atlas_copy(const lod_allocator *allocator, const lod_atlas *atlas) {
    const lod_map *maps = atlas->material.maps;
    size_t bytes = sizeof *atlas;
    for (int slot = 0; slot < LOD_MAP_SLOTS; slot++)
        bytes += own_bytes(maps, slot);
    lod_atlas *copy = lod_allocate(allocator, 1, bytes);
    if (!copy)
        return NULL;
    *copy = *atlas;
    uint8_t *next = (uint8_t *)(copy + 1);
    for (int slot = 0; slot < LOD_MAP_SLOTS; next += own_bytes(maps, slot++))
        if (maps[slot].texels)
            copy->material.maps[slot].texels = own_bytes(maps, slot)
                                                   ? memcpy(next, maps[slot].texels, own_bytes(maps, slot))
                                                   : copy->material.maps[LOD_MAP_METALLIC_ROUGHNESS].texels;
    return copy;
}

bool atlas_upload(const lod_atlas *atlas, renderer *r, geometry_buffers *geometry, uint32_t handle, problem *p) {
    baked_material made;
    return material_textures_upload_atlas(atlas, &made, p) &&
           check_lod(geometry_buffers_set_material(geometry, handle, &made), NULL, p) &&
           materials_allow_baked(&r->materials, &made, p);
}

#include "bake/maps.h"

#include <string.h>

static void compare_materials(const lod_material *first, const lod_material *own, lod_maps *maps) {
    for (int slot = 0; slot < LOD_MAP_SLOTS; slot++)
        maps->varies[slot] |= own->maps[slot].texels != NULL;
    maps->varies[LOD_MAP_METALLIC_ROUGHNESS] |= own->metallic != first->metallic || own->roughness != first->roughness;
    for (int i = 0; i < 3; i++) {
        maps->varies[LOD_MAP_EMISSIVE] |= own->emissive[i] != first->emissive[i];
        maps->material.emissive[i] = fmaxf(maps->material.emissive[i], own->emissive[i]);
    }
    maps->material.alpha_cutoff = own->alpha_cutoff > 0 ? 0.5f : maps->material.alpha_cutoff;
}

/* Occlusion shares the texture of roughness and metallic, as glTF allows. */
static bool has_own_texture(const lod_maps *maps, int slot) {
    return maps->varies[slot] && (slot != LOD_MAP_OCCLUSION || !maps->varies[LOD_MAP_METALLIC_ROUGHNESS]);
}

lod_maps lod_maps_plan(const lod_shader *shader, const lod_mesh *mesh) {
    const lod_material *first = lod_material_of(shader, mesh, 0);
    lod_maps maps = {.material = lod_material_default()};
    lod_material *made = &maps.material;
    for (uint32_t at = 0; at < mesh->index_count; at += lod_mesh_material_run(mesh, at))
        compare_materials(first, lod_material_of(shader, mesh, at / 3), &maps);
    memcpy(maps.color, mesh->vertices[0].color, sizeof maps.color);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        maps.varies[LOD_MAP_BASE_COLOR] |= memcmp(mesh->vertices[v].color, maps.color, sizeof maps.color) != 0;
    maps.varies[LOD_MAP_BASE_COLOR] |= made->alpha_cutoff > 0;
    maps.varies[LOD_MAP_EMISSIVE] &= made->emissive[0] + made->emissive[1] + made->emissive[2] > 0;
    maps.varies[LOD_MAP_NORMAL] = true;
    if (maps.varies[LOD_MAP_BASE_COLOR])
        memset(maps.color, UINT8_MAX, sizeof maps.color);
    made->metallic = maps.varies[LOD_MAP_METALLIC_ROUGHNESS] ? 1 : first->metallic;
    made->roughness = maps.varies[LOD_MAP_METALLIC_ROUGHNESS] ? 1 : first->roughness;
    made->unlit = first->unlit;
    for (int slot = 0; slot < LOD_MAP_SLOTS; slot++)
        maps.count += has_own_texture(&maps, slot);
    return maps;
}

static size_t area_of(const lod_maps *maps) {
    return (size_t)maps->size[0] * maps->size[1];
}

lod_status lod_maps_allocate(const lod_allocator *allocator, lod_maps *maps) {
    uint8_t *next = maps->texels = lod_allocate(allocator, area_of(maps), 4 * (size_t)maps->count + 1);
    for (int slot = 0; next && slot < LOD_MAP_SLOTS; slot++) {
        lod_map *map = &maps->material.maps[slot];
        if (!maps->varies[slot])
            continue;
        map->texels = has_own_texture(maps, slot) ? next : maps->material.maps[LOD_MAP_METALLIC_ROUGHNESS].texels;
        map->width = maps->size[0];
        map->height = maps->size[1];
        map->wrap[0] = map->wrap[1] = LOD_WRAP_CLAMP;
        next += has_own_texture(maps, slot) ? 4 * area_of(maps) : 0;
    }
    maps->filled = next;
    return next ? LOD_OK : LOD_NO_MEMORY;
}

static uint8_t unorm(double value) {
    return (uint8_t)(255 * clamp(value, 0, 1) + 0.5);
}

void lod_maps_write(const lod_maps *maps, size_t texel, const lod_shading *shading) {
    const float *values = shading->values;
    uint8_t *out = maps->texels + 4 * texel;
    for (int slot = 0; slot < LOD_MAP_SLOTS; slot++) {
        if (!has_own_texture(maps, slot))
            continue;
        for (int i = 0; i < 3; i++)
            out[i] = slot == LOD_MAP_BASE_COLOR ? lod_encode_srgb(values[LOD_AT_COLOR + i])
                     : slot == LOD_MAP_EMISSIVE
                         ? lod_encode_srgb(values[LOD_AT_EMISSIVE + i] / greater(maps->material.emissive[i], 1e-30))
                     : slot == LOD_MAP_NORMAL ? unorm(values[LOD_AT_NORMAL + i] / 2 + 0.5)
                                              : unorm(values[LOD_AT_OCCLUSION + i]);
        out[3] = slot == LOD_MAP_BASE_COLOR ? unorm(values[LOD_AT_ALPHA]) : UINT8_MAX;
        out += 4 * area_of(maps);
    }
    maps->filled[texel] = true;
}

/* Breadth first, from every written texel at once. */
lod_status lod_maps_dilate(const lod_allocator *allocator, const lod_maps *maps) {
    const uint32_t width = maps->size[0], area = (uint32_t)area_of(maps);
    uint32_t *queue = lod_allocate(allocator, area, sizeof *queue), count = 0;
    if (!queue)
        return LOD_NO_MEMORY;
    for (uint32_t at = 0; at < area; at++)
        if (maps->filled[at])
            queue[count++] = at;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = queue[i], x = at % width,
                       around[] = {x ? at - 1 : at, x + 1 < width ? at + 1 : at, at >= width ? at - width : at,
                                   at + width < area ? at + width : at};
        for (size_t side = 0; side < 4; side++) {
            if (maps->filled[around[side]])
                continue;
            for (uint8_t *texels = maps->texels; texels < maps->filled; texels += 4 * (size_t)area)
                memcpy(texels + 4 * (size_t)around[side], texels + 4 * (size_t)at, 4);
            maps->filled[queue[count++] = around[side]] = true;
        }
    }
    lod_release(allocator, queue);
    return LOD_OK;
}

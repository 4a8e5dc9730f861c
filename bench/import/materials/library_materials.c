#include "import/materials/library_materials.h"

#include <assert.h>
#include <string.h>

static_assert((int)MAP_SLOTS == (int)LOD_MAP_SLOTS && (int)MAP_NORMAL == (int)LOD_MAP_NORMAL &&
                  (int)ASSET_CLAMP == (int)LOD_WRAP_CLAMP,
              "both have glTF's order");

lod_material material_for_library(const asset_material *material, const asset_texture *textures) {
    lod_material made = {.metallic = material->metallic,
                         .roughness = material->roughness,
                         .normal_scale = material->normal_scale,
                         .occlusion_strength = material->occlusion_strength,
                         .alpha_cutoff = material->alpha_mode == ALPHA_MASK ? material->alpha_cutoff : 0,
                         .double_sided = material->double_sided,
                         .unlit = material->unlit,
                         .no_bake = material->alpha_mode == ALPHA_BLEND};
    memcpy(made.emissive, material->emissive, sizeof made.emissive);
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++) {
        const asset_map *own = &material->maps[slot];
        if (!material_has(material, slot))
            continue;
        const asset_texture *texture = &textures[own->texture];
        made.maps[slot] = (lod_map){.texels = texture->texels,
                                    .width = texture->width,
                                    .height = texture->height,
                                    .uv_set = own->uv_set,
                                    .wrap = {own->sampler.wrap[0], own->sampler.wrap[1]},
                                    .nearest = own->sampler.mag_nearest};
        memcpy(made.maps[slot].transform, own->transform, sizeof own->transform);
    }
    return made;
}

asset_material material_from_library(const lod_material *material) {
    asset_material made = material_matte();
    made.metallic = material->metallic;
    made.roughness = material->roughness;
    made.normal_scale = material->normal_scale;
    made.occlusion_strength = material->occlusion_strength;
    memcpy(made.emissive, material->emissive, sizeof made.emissive);
    made.alpha_cutoff = material->alpha_cutoff;
    made.alpha_mode = material->alpha_cutoff > 0 ? ALPHA_MASK : ALPHA_OPAQUE;
    made.double_sided = material->double_sided;
    made.unlit = material->unlit;
    return made;
}

#include "render/variants.h"

#include <glad/gl.h>

#include "render/gl/programs.h"

#define PLAIN_SLACK 1e-5f /* A transform that has been divided by itself is this near to none. */

static bool is_plainly_mapped(const asset_map *map) {
    bool plain = map->uv_set == 0;
    for (int i = 0; i < 6; i++)
        plain = plain && fabsf(map->transform[i / 3][i % 3] - ASSET_NO_MAP.transform[i / 3][i % 3]) <= PLAIN_SLACK;
    return plain;
}

static uint32_t all_traits(const scene_material *whole) {
    const asset_material *m = &whole->base;
    if (whole->terrain.detail > 0)
        return TRAIT_TERRAIN | TRAIT_MATTE | (whole->terrain.level > 0 ? TRAIT_LEVEL : 0u);
    uint32_t traits = (m->double_sided ? TRAIT_TWO_SIDED : 0u) | (m->alpha_mode != ALPHA_OPAQUE ? TRAIT_MASKED : 0u) |
                      (m->unlit ? TRAIT_UNLIT : 0u) |
                      (m->emissive[0] + m->emissive[1] + m->emissive[2] > 0 ? TRAIT_GLOWS : 0u);
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        if (material_has(m, slot))
            traits |= 1u << slot | (is_plainly_mapped(&m->maps[slot]) ? 0u : TRAIT_MAPS_DIFFER);
    return traits |
           (m->metallic == 0 && m->roughness == 1 && !material_has(m, MAP_METALLIC_ROUGHNESS) ? TRAIT_MATTE : 0u);
}

uint32_t variant_traits(const scene_material *material, purpose use) {
    uint32_t traits = all_traits(material) | (material->skinned ? TRAIT_SKINNED : 0u) |
                      (material->has_blend_shapes ? TRAIT_BLEND_SHAPES : 0u);
    if (use != PURPOSE_PAINT && use != PURPOSE_TINT && use != PURPOSE_SHADOW)
        return traits;
    uint32_t for_alpha =
        use != PURPOSE_PAINT && traits & TRAIT_MASKED ? TRAIT_MASKED | 1u << MAP_BASE_COLOR | TRAIT_MAPS_DIFFER : 0u;
    return TRAIT_MATTE | (traits & (TRAIT_TWO_SIDED | TRAITS_OF_RIGS | for_alpha));
}

bool variant_link(variant *v, const char *lighting, problem *p) {
    static const char *const traits[] = {"BASE_COLOR_MAP", "METALLIC_ROUGHNESS_MAP",
                                         "NORMAL_MAP",     "OCCLUSION_MAP",
                                         "EMISSIVE_MAP",   "MAPS_DIFFER",
                                         "MATTE",          "GLOWS",
                                         "UNLIT",          "TWO_SIDED",
                                         "MASKED",         "TERRAIN",
                                         "LEVEL",          "IMPOSTOR",
                                         "SKINNED",        "BLEND_SHAPES"};
    static const char *const purposes[PURPOSES] = {"PICTURE",         "BLENDER",   "PAINTED", "SHOW_NORMALS",
                                                   "SHOW_BASE_COLOR", "SHOW_TINT", "CASTER",  "BAKER"};
    bool is_impostor = v->traits & TRAIT_IMPOSTOR;
    const char *fragment = is_impostor                 ? "impostor.frag.glsl"
                           : v->traits & TRAIT_TERRAIN ? "terrain.frag.glsl"
                                                       : "object.frag.glsl";
    /* Nothing morphs into an impostor, and only full meshes are baked. */
    for (uint32_t flags = 0; flags < (v->use == PURPOSE_BAKE ? 1 : DRAW_VARIANTS); flags += is_impostor ? 2 : 1) {
        char defines[640];
        snprintf(defines, sizeof defines, "%s#define OBJECTS\n#define %s\n%s%s",
                 v->use <= PURPOSE_PAINT ? lighting : "", purposes[v->use],
                 flags & LOD_DRAW_MORPH ? "#define MORPH\n" : "", flags & LOD_DRAW_FADE ? "#define FADE\n" : "");
        for (size_t i = 0; i < COUNT_OF(traits); i++)
            if (v->traits >> i & 1)
                text_append(defines, sizeof defines, "#define %s\n", traits[i]);
        if (!program_create(is_impostor ? "impostor.vert.glsl" : "object.vert.glsl", fragment, defines,
                            &v->programs[flags], p))
            return false;
    }
    return true;
}

void variant_destroy(variant *v) {
    for (int i = 0; i < DRAW_VARIANTS; i++)
        glDeleteProgram(v->programs[i]);
}

#include "render/materials.h"

#include <string.h>

#include <glad/gl.h>

#define CASTING_ALPHA 0.5f /* Blended surfaces with less cast no shadow, and are left out of impostors. */

/* As in the shaders. */
enum {
    BANDS_LOCATION = 1,
    CLIFF_LOCATION = 9,
    DETAIL_LOCATION = 10,
    GRID_LOCATION = 13,
    MATERIAL_LOCATION = 16
};

typedef struct material_uniforms {
    float metallic, roughness, normal_scale, occlusion_strength;
    float emissive[3], cutoff;
    float maps[MAP_SLOTS][2][4]; /* The rows of each one's transform. The first ends with its UV set. */
} material_uniforms;

/* The count if there is none. */
static uint32_t place_of_variant(const materials *m, purpose use, uint32_t traits) {
    uint32_t place = 0;
    while (place < m->variants.count &&
           (m->variants.items[place].use != use || m->variants.items[place].traits != traits))
        place++;
    return place;
}

static bool find_variant(materials *m, purpose use, uint32_t traits, uint32_t *place, problem *p) {
    *place = place_of_variant(m, use, traits);
    if (*place < m->variants.count)
        return true;
    return (LIST_ADD(m->variants, ((variant){.use = use, .traits = traits})) || FAIL_MEMORY(p)) &&
           variant_link(&m->variants.items[*place], m->lighting, p);
}

static bool serves(const scene_material *material, purpose use) {
    return use == PURPOSE_BLEND ? material->base.alpha_mode == ALPHA_BLEND
                                : use != PURPOSE_PICTURE || material->has_opaque_parts;
}

static bool allow_impostors(materials *m, problem *p) {
    bool all_matte = true, ok = true;
    for (size_t i = 0; i < m->scene_materials->materials.count; i++)
        all_matte = all_matte && material_is_matte(&m->scene_materials->materials.items[i]);
    for (purpose use = 0; use < PURPOSE_BAKE; use++)
        for (uint32_t matte = all_matte; ok && m->allowed[use] && use != PURPOSE_BLEND && matte < 2; matte++)
            ok = find_variant(m, use, TRAIT_IMPOSTOR | (matte || use == PURPOSE_PAINT ? TRAIT_MATTE : 0u),
                              &m->impostor_variants[use][matte], p);
    return ok;
}

/* Impostors are made from full meshes. */
static bool allow_baked_kinds(materials *m, purpose use, problem *p) {
    bool ok = true;
    for (size_t i = 0; ok && use != PURPOSE_BLEND && use != PURPOSE_BAKE && i < m->baked_kinds.count; i++)
        ok = find_variant(m, use, variant_traits(&m->baked_kinds.items[i], use), &(uint32_t){0}, p);
    return ok;
}

static scene_material describe_baked(const materials *m, const baked_material *baked) {
    const scene_material *replaced = &m->scene_materials->materials.items[baked->draw_material];
    return (scene_material){.base = baked->base,
                            .has_opaque_parts = true,
                            .skinned = replaced->skinned,
                            .has_blend_shapes = replaced->has_blend_shapes};
}

bool materials_allow_baked(materials *m, const baked_material *baked, problem *p) {
    const scene_material kind = describe_baked(m, baked);
    for (size_t i = 0; i < m->baked_kinds.count; i++)
        if (variant_traits(&m->baked_kinds.items[i], PURPOSE_PICTURE) == variant_traits(&kind, PURPOSE_PICTURE))
            return true;
    bool ok = LIST_ADD(m->baked_kinds, kind) || FAIL_MEMORY(p);
    for (purpose use = 0; ok && use < PURPOSES; use++)
        ok = !m->allowed[use] || allow_baked_kinds(m, use, p);
    return ok;
}

bool materials_allow(materials *m, purpose use, problem *p) {
    bool ok = allow_baked_kinds(m, use, p);
    for (size_t i = 0; ok && !m->allowed[use] && i < m->scene_materials->materials.count; i++) {
        const scene_material *material = &m->scene_materials->materials.items[i];
        ok = !serves(material, use) || find_variant(m, use, variant_traits(material, use), &m->variant_of[i][use], p);
    }
    bool is_new = !m->allowed[use];
    m->allowed[use] = ok;
    return ok && (!is_new || !m->allowed[PURPOSE_BAKE] || allow_impostors(m, p));
}

bool materials_create(const scene_materials *source, const environment *e, bool shadows, materials *m, problem *p) {
    *m = (materials){.scene_materials = source, .variant_of = calloc(source->materials.count, sizeof *m->variant_of)};
    if (!m->variant_of)
        return FAIL_MEMORY(p);
    snprintf(m->lighting, sizeof m->lighting, "%s%s%s", e->space > 0 ? "#define SPACE\n" : "",
             shadows ? "#define SHADOWS\n" : "", e->fog_end > 0 ? "#define VEILED\n" : "");
    if (environment_lamp_count(e))
        text_append(m->lighting, sizeof m->lighting, "#define LAMPS %u\n", environment_lamp_count(e));
    return material_textures_create(source, &m->textures, p) && materials_allow(m, PURPOSE_PICTURE, p) &&
           materials_allow(m, PURPOSE_BLEND, p) && (!shadows || materials_allow(m, PURPOSE_SHADOW, p));
}

void materials_destroy(materials *m) {
    for (size_t i = 0; i < m->variants.count; i++)
        variant_destroy(&m->variants.items[i]);
    free(m->variants.items);
    free(m->baked_kinds.items);
    free(m->variant_of);
    material_textures_destroy(&m->textures);
    *m = (materials){0};
}

bool materials_draw_for(const materials *m, const lod_draw *draw, purpose use) {
    return draw->flags & LOD_DRAW_IMPOSTOR ? use != PURPOSE_BLEND
                                           : serves(&m->scene_materials->materials.items[draw->material], use);
}

static void bind_impostor(const impostor *pictures) {
    glUniform4fv(SPHERE_LOCATION, 1, pictures->sphere);
    glUniform4f(GRID_LOCATION, (float)pictures->views, (float)pictures->texels, pictures->cylinder[0],
                pictures->cylinder[1]);
    glBindTextures(FIRST_MAP_UNIT, IMPOSTOR_TEXTURES, pictures->textures);
    glBindSamplers(FIRST_MAP_UNIT, IMPOSTOR_TEXTURES, NULL);
}

static void bind_terrain(const materials *m, const scene_material *material) {
    glUniform4fv(BANDS_LOCATION, TERRAIN_MAX_BANDS, material->terrain.bands[0]);
    glUniform3fv(CLIFF_LOCATION, 1, material->terrain.cliff_color);
    glUniform2f(DETAIL_LOCATION, material->terrain.detail, material->terrain.bump);
    material_textures_bind(&m->textures, &material->base.maps[MAP_NORMAL], MAP_NORMAL);
}

/* Where nothing is blended, a blended surface shows wherever it has half of its material's own alpha. */
static float cutoff_for(const scene_material *material, purpose use) {
    if (material->base.alpha_mode != ALPHA_BLEND)
        return material->base.alpha_cutoff;
    if (use == PURPOSE_PICTURE || use == PURPOSE_BLEND)
        return material->has_opaque_parts ? OPAQUE_ALPHA : 2;
    return use >= PURPOSE_SHADOW ? CASTING_ALPHA : fmaxf(material->base.opacity, 1.0f / 255) / 2;
}

/* Without the scene's `textures`, its maps have OpenGL's names. */
static void bind_surface(const material_textures *textures, const scene_material *material, const variant *v) {
    const asset_material *own = &material->base;
    material_uniforms u = {own->metallic,
                           own->roughness,
                           own->normal_scale,
                           own->occlusion_strength,
                           {own->emissive[0], own->emissive[1], own->emissive[2]},
                           cutoff_for(material, v->use),
                           {{{0}}}};
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++) {
        if (!(v->traits >> slot & 1))
            continue;
        for (int row = 0; row < 2; row++)
            memcpy(u.maps[slot][row], own->maps[slot].transform[row], sizeof(float[3]));
        u.maps[slot][0][3] = (float)own->maps[slot].uv_set;
        material_textures_bind(textures, &own->maps[slot], slot);
    }
    glUniform4fv(MATERIAL_LOCATION, sizeof u / sizeof(float[4]), (const float *)&u);
}

uint32_t materials_traits(const materials *m, const geometry_buffers *s, const lod_draw *draw, purpose use) {
    const baked_material *baked = geometry_buffers_material(s, draw->geometry);
    if (draw->flags & LOD_DRAW_IMPOSTOR)
        return TRAIT_IMPOSTOR |
               (geometry_buffers_impostor(s, draw->geometry)->textures[IMPOSTOR_SURFACE] ? 0u : TRAIT_MATTE);
    const scene_material own = baked ? describe_baked(m, baked) : m->scene_materials->materials.items[draw->material];
    return variant_traits(&own, use);
}

void materials_bind(const materials *m, const geometry_buffers *s, const lod_draw *draw, purpose use,
                    material_binding *bound) {
    assert(m->allowed[use] && materials_draw_for(m, draw, use));
    const baked_material *baked = geometry_buffers_material(s, draw->geometry);
    scene_material own;
    const scene_material *material = &m->scene_materials->materials.items[draw->material];
    const impostor *pictures = draw->flags & LOD_DRAW_IMPOSTOR ? geometry_buffers_impostor(s, draw->geometry) : NULL;
    uint32_t place = pictures ? m->impostor_variants[use][!pictures->textures[IMPOSTOR_SURFACE]]
                              : m->variant_of[draw->material][use];
    if (baked) {
        own = describe_baked(m, baked);
        material = &own;
        place = place_of_variant(m, use, variant_traits(material, use));
    }
    assert(place < m->variants.count);
    const variant *v = &m->variants.items[place];
    const material_binding last = *bound;
    *bound =
        (material_binding){v->programs[draw->flags % DRAW_VARIANTS], v->traits & (TRAIT_TWO_SIDED | TRAIT_IMPOSTOR),
                           pictures ? (const void *)pictures
                           : baked  ? (const void *)baked
                                    : material};
    if (bound->program != last.program)
        glUseProgram(bound->program);
    if (!last.program || bound->two_sided != last.two_sided)
        (bound->two_sided ? glDisable : glEnable)(GL_CULL_FACE);
    if (bound->program == last.program && bound->surface == last.surface)
        return;
    if (pictures)
        bind_impostor(pictures);
    else if (v->traits & TRAIT_TERRAIN)
        bind_terrain(m, material);
    else if (v->traits & ~(uint32_t)(TRAIT_MATTE | TRAIT_TWO_SIDED | TRAITS_OF_RIGS) || !(v->traits & TRAIT_MATTE))
        bind_surface(baked ? NULL : &m->textures, material, v);
}

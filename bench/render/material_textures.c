#include "render/material_textures.h"

#include <stdlib.h>

#include <glad/gl.h>

#include "import/materials/library_materials.h"
#include "render/gl/mipmaps.h"

static size_t sampler_kind(asset_sampler s) {
    return (((size_t)s.wrap[0] * ASSET_WRAPS + s.wrap[1]) * ASSET_FILTERS + s.min_filter) * 2 + s.mag_nearest;
}

static GLuint create_sampler(asset_sampler s) {
    static const GLint wraps[ASSET_WRAPS] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLint filters[ASSET_FILTERS] = {GL_LINEAR_MIPMAP_LINEAR,
                                                 GL_NEAREST_MIPMAP_LINEAR,
                                                 GL_LINEAR_MIPMAP_NEAREST,
                                                 GL_NEAREST_MIPMAP_NEAREST,
                                                 GL_LINEAR,
                                                 GL_NEAREST};
    GLuint name;
    glCreateSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[s.wrap[0]]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[s.wrap[1]]);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, filters[s.min_filter]);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, s.mag_nearest ? GL_NEAREST : GL_LINEAR);
    return name;
}

/* Clear texels give no colour to their neighbours, and a masked texture keeps its coverage. */
static bool upload_with_alpha(const asset_texture *texture, const asset_material *user, GLuint *name) {
    bool masked = user->alpha_mode == ALPHA_MASK;
    mipmaps chain;
    bool ok = mipmaps_create(texture, texture, true,
                             masked ? mipmaps_count(texture->width, texture->height) : MIPMAPS_MOST, &chain);
    float cutoff = user->alpha_cutoff / fmaxf(user->opacity, 1e-6f);
    double coverage = masked ? texture_coverage(texture, cutoff) : 0;
    for (uint32_t i = 1; ok && masked && i < chain.count; i++)
        texture_set_coverage(&chain.levels[i], cutoff, coverage);
    *name = ok ? mipmaps_upload(&chain, &(int64_t){0}) : 0;
    mipmaps_destroy(&chain);
    return ok;
}

static GLuint upload_plainly(const asset_texture *texture, bool srgb) {
    GLsizei width = (GLsizei)texture->width, height = (GLsizei)texture->height, levels = 1;
    while ((width | height) >> levels)
        levels++;
    GLuint name;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, levels, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height);
    glTextureSubImage2D(name, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texture->texels);
    glGenerateTextureMipmap(name);
    return name;
}

static bool upload_map(const asset_texture *texture, const asset_material *user, map_slot slot, GLuint *name,
                       problem *p) {
    if (slot != MAP_BASE_COLOR || user->alpha_mode == ALPHA_OPAQUE)
        *name = upload_plainly(texture, map_is_color(slot));
    else if (!upload_with_alpha(texture, user, name))
        return FAIL_MEMORY(p);
    return glGetError() == GL_NO_ERROR ||
           FAIL(p, STATUS_MACHINE, "OpenGL cannot make a %ux%u texture", texture->width, texture->height);
}

static bool upload(material_textures *t, const scene_materials *source, const asset_material *user, map_slot slot,
                   problem *p) {
    const asset_map *map = &user->maps[slot];
    const asset_texture *texture = &source->textures.items[map->texture];
    GLuint *name = &t->names[map->texture], *sampler = &t->samplers[sampler_kind(map->sampler)];
    *sampler = *sampler ? *sampler : create_sampler(map->sampler);
    return *name || upload_map(texture, user, slot, name, p);
}

static int64_t bytes_with_mipmaps(const lod_map *map) {
    int64_t texels = 0;
    for (uint32_t x = map->width, y = map->height; x | y; x /= 2, y /= 2)
        texels += (int64_t)(x ? x : 1) * (y ? y : 1);
    return 4 * texels;
}

bool material_textures_upload_atlas(const lod_atlas *atlas, baked_material *made, problem *p) {
    const lod_map *maps = atlas->material.maps;
    *made = (baked_material){material_from_library(&atlas->material), atlas->draw_material, 0};
    bool ok = true;
    for (map_slot slot = 0; ok && slot < MAP_SLOTS; slot++) {
        GLuint *name = &made->base.maps[slot].texture;
        if (!maps[slot].texels)
            continue;
        if (slot == MAP_OCCLUSION && maps[slot].texels == maps[MAP_METALLIC_ROUGHNESS].texels) {
            *name = made->base.maps[MAP_METALLIC_ROUGHNESS].texture;
            continue;
        }
        const asset_texture texture = {(uint8_t *)maps[slot].texels, maps[slot].width, maps[slot].height};
        ok = upload_map(&texture, &made->base, slot, name, p);
        if (ok) {
            glTextureParameteri(*name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
            glTextureParameteri(*name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
            glTextureParameteri(*name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        }
        made->bytes += bytes_with_mipmaps(&maps[slot]);
    }
    if (!ok)
        baked_material_destroy(made);
    return ok;
}

bool material_textures_create(const scene_materials *source, material_textures *t, problem *p) {
    *t = (material_textures){.names = calloc(source->textures.count + 1, sizeof(uint32_t)),
                             .count = (uint32_t)source->textures.count};
    if (!t->names)
        return FAIL_MEMORY(p);
    for (const scene_material *user = source->materials.items; user < source->materials.items + source->materials.count;
         user++)
        for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
            if (material_has(&user->base, slot) && !upload(t, source, &user->base, slot, p))
                return false;
    return true;
}

void material_textures_destroy(material_textures *t) {
    if (!t->names)
        return;
    glDeleteSamplers(SAMPLER_KINDS, t->samplers);
    glDeleteTextures((GLsizei)t->count, t->names);
    free(t->names);
    *t = (material_textures){0};
}

void material_textures_bind(const material_textures *t, const asset_map *map, map_slot slot) {
    glBindTextureUnit(FIRST_MAP_UNIT + slot, t ? t->names[map->texture] : map->texture);
    glBindSampler(FIRST_MAP_UNIT + slot, t ? t->samplers[sampler_kind(map->sampler)] : 0);
}

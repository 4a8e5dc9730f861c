#include "render/materials.h"

#include <stdio.h>
#include <stdlib.h>

#include <glad/gl.h>

#include "render/programs.h"

enum {
    TWO_SIDED = 1,
    TEXTURED = 2,
    MASKED = 4,
    TERRAIN = 8,
    PAINTED = 16
};
/* As in the fragment shaders. */
enum {
    CUTOFF_LOCATION = 0,
    BANDS_LOCATION = 1,
    CLIFF_LOCATION = 9,
    DETAIL_LOCATION = 10
};

static uint32_t style_of(const scene_material *whole) {
    const asset_material *material = &whole->base;
    if (whole->terrain)
        return TERRAIN;
    return (material->two_sided ? TWO_SIDED : 0u) | (material->texture != ASSET_NONE ? TEXTURED : 0u) |
           (material->alpha_cutoff > 0 ? MASKED : 0u);
}

static bool create_programs(materials *m, uint32_t style, problem *p) {
    for (uint32_t flags = 0; flags < DRAW_VARIANTS; flags++) {
        char defines[192];
        snprintf(defines, sizeof defines, "%s%s%s%s%s%s%s%s", style & PAINTED ? "#define PAINTED\n" : "",
                 m->in_space ? "#define SPACE\n" : "", style & TERRAIN ? "#define TERRAIN\n" : "",
                 flags & LOD_DRAW_MORPH ? "#define MORPH\n" : "", flags & LOD_DRAW_FADE ? "#define FADE\n" : "",
                 style & TWO_SIDED ? "#define TWO_SIDED\n" : "", style & TEXTURED ? "#define TEXTURED\n" : "",
                 style & MASKED ? "#define MASKED\n" : "");
        if (!program_create("object.vert.glsl", style & TERRAIN ? "terrain.frag.glsl" : "object.frag.glsl", defines,
                            &m->programs[style][flags], p))
            return false;
    }
    return true;
}

static bool upload(const asset_texture *texture, GLuint *name, problem *p) {
    GLsizei width = (GLsizei)texture->width, height = (GLsizei)texture->height, levels = 1;
    while ((width | height) >> levels)
        levels++;
    glCreateTextures(GL_TEXTURE_2D, 1, name);
    glTextureStorage2D(*name, levels, GL_RGBA8, width, height);
    glTextureSubImage2D(*name, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texture->texels);
    glGenerateTextureMipmap(*name);
    return glGetError() == GL_NO_ERROR || FAIL(p, STATUS_MACHINE, "OpenGL cannot make a %dx%d texture", width, height);
}

static void create_samplers(materials *m) {
    static const GLint modes[WRAP_MODES] = {
        [ASSET_REPEAT] = GL_REPEAT, [ASSET_CLAMP] = GL_CLAMP_TO_EDGE, [ASSET_MIRROR] = GL_MIRRORED_REPEAT};
    for (int u = 0; u < WRAP_MODES; u++) {
        glCreateSamplers(WRAP_MODES, m->samplers[u]);
        for (int v = 0; v < WRAP_MODES; v++) {
            glSamplerParameteri(m->samplers[u][v], GL_TEXTURE_WRAP_S, modes[u]);
            glSamplerParameteri(m->samplers[u][v], GL_TEXTURE_WRAP_T, modes[v]);
            glSamplerParameteri(m->samplers[u][v], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        }
    }
}

bool materials_create(const scene_palette *source, bool in_space, materials *m, problem *p) {
    *m = (materials){
        .palette = source, .in_space = in_space, .textures = calloc(source->texture_count + 1, sizeof(uint32_t))};
    if (!m->textures)
        return FAIL_MEMORY(p);
    create_samplers(m);
    for (uint32_t i = 0; i < source->texture_count; i++)
        if (!upload(&source->textures[i], &m->textures[i], p))
            return false;
    for (uint32_t i = 0; i < source->material_count; i++) {
        uint32_t style = style_of(&source->materials[i]);
        if (!m->programs[style][0] && !create_programs(m, style, p))
            return false;
    }
    return true;
}

bool materials_allow_paint(materials *m, problem *p) {
    return create_programs(m, PAINTED, p) && create_programs(m, PAINTED | TWO_SIDED, p);
}

void materials_destroy(materials *m) {
    if (!m->textures)
        return;
    for (int i = 0; i < MATERIAL_STYLES * DRAW_VARIANTS; i++)
        glDeleteProgram(m->programs[i / DRAW_VARIANTS][i % DRAW_VARIANTS]);
    for (int u = 0; u < WRAP_MODES; u++)
        glDeleteSamplers(WRAP_MODES, m->samplers[u]);
    glDeleteTextures((GLsizei)m->palette->texture_count, m->textures);
    free(m->textures);
    *m = (materials){0};
}

void materials_bind(const materials *m, const lod_draw *draw, bool painted) {
    const scene_material *whole = &m->palette->materials[draw->material];
    const asset_material *material = &whole->base;
    uint32_t style = painted ? PAINTED | (style_of(whole) & TWO_SIDED) : style_of(whole);
    glUseProgram(m->programs[style][draw->flags]);
    (style & TWO_SIDED ? glDisable : glEnable)(GL_CULL_FACE);
    if (style & MASKED)
        glUniform1f(CUTOFF_LOCATION, material->alpha_cutoff);
    if (style & TERRAIN) {
        glUniform4fv(BANDS_LOCATION, TERRAIN_MAX_BANDS, whole->terrain->bands[0]);
        glUniform3fv(CLIFF_LOCATION, 1, whole->terrain->cliff_color);
        glUniform2f(DETAIL_LOCATION, whole->terrain->detail, whole->terrain->bump);
    }
    if (style & (TEXTURED | TERRAIN)) {
        glBindTextureUnit(0, m->textures[material->texture]);
        glBindSampler(0, m->samplers[material->wrap[0]][material->wrap[1]]);
    }
}

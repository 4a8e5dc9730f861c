#include "render/materials.h"

#include <stdio.h>
#include <stdlib.h>

#include <glad/gl.h>

#include "render/gl/mipmaps.h"
#include "render/gl/programs.h"

/* As in the shaders. */
enum {
    TWO_SIDED = 1,
    TEXTURED = 2,
    MASKED = 4,
    TERRAIN = 8,
    LEVEL = 16,
    IMPOSTOR = 32
};
enum {
    CUTOFF_LOCATION = 0,
    BANDS_LOCATION = 1,
    CLIFF_LOCATION = 9,
    DETAIL_LOCATION = 10,
    GRID_LOCATION = 13
};

/* Without what makes no difference to the purpose. */
static uint32_t style_of(const scene_material *whole, purpose use) {
    const asset_material *material = &whole->base;
    uint32_t style = (material->two_sided ? TWO_SIDED : 0u) | (material->texture != ASSET_NONE ? TEXTURED : 0u) |
                     (material->alpha_cutoff > 0 ? MASKED : 0u);
    if (whole->terrain)
        style = whole->terrain->level > 0 ? TERRAIN | LEVEL : TERRAIN;
    return use == PURPOSE_PAINT || (use == PURPOSE_SHADOW && !(style & MASKED)) ? style & TWO_SIDED : style;
}

static bool create_programs(materials *m, purpose use, uint32_t style, problem *p) {
    static const char *const traits[] = {"TWO_SIDED", "TEXTURED", "MASKED", "TERRAIN", "LEVEL", "IMPOSTOR"};
    static const char *const purposes[PURPOSES] = {"PICTURE", "PAINTED", "CASTER", "BAKER"};
    /* Nothing morphs into an impostor, and only full meshes are baked. */
    for (uint32_t flags = 0; flags < (use == PURPOSE_BAKE ? 1 : DRAW_VARIANTS); flags += style & IMPOSTOR ? 2 : 1) {
        char defines[384];
        snprintf(defines, sizeof defines, "%s#define %s\n%s%s", use < PURPOSE_SHADOW ? m->lighting : "", purposes[use],
                 flags & LOD_DRAW_MORPH ? "#define MORPH\n" : "", flags & LOD_DRAW_FADE ? "#define FADE\n" : "");
        for (size_t i = 0; i < COUNT_OF(traits); i++)
            if (style >> i & 1)
                text_append(defines, sizeof defines, "#define %s\n", traits[i]);
        const char *fragment = style & IMPOSTOR  ? "impostor.frag.glsl"
                               : style & TERRAIN ? "terrain.frag.glsl"
                                                 : "object.frag.glsl";
        if (!m->programs[use][style][flags] &&
            !program_create(style & IMPOSTOR ? "impostor.vert.glsl" : "object.vert.glsl", fragment, defines,
                            &m->programs[use][style][flags], p))
            return false;
    }
    return true;
}

bool materials_allow(materials *m, purpose use, problem *p) {
    bool ok = true;
    for (uint32_t i = 0; ok && !m->allowed[use] && i < m->scene_materials->material_count; i++)
        ok = create_programs(m, use, style_of(&m->scene_materials->materials[i], use), p);
    m->allowed[use] = ok;
    for (purpose other = 0; ok && m->allowed[PURPOSE_BAKE] && other < PURPOSE_BAKE; other++)
        ok = !m->allowed[other] || create_programs(m, other, IMPOSTOR, p);
    return ok;
}

static bool upload_masked(const asset_texture *texture, float cutoff, GLuint *name) {
    mipmaps chain;
    bool ok = mipmaps_create(texture, texture, mipmaps_count(texture->width, texture->height), &chain);
    double coverage = texture_coverage(texture, cutoff);
    for (uint32_t i = 1; ok && i < chain.count; i++)
        texture_set_coverage(&chain.levels[i], cutoff, coverage);
    *name = ok ? mipmaps_upload(&chain, &(int64_t){0}) : 0;
    mipmaps_destroy(&chain);
    return ok;
}

static bool upload(const asset_texture *texture, float cutoff, GLuint *name, problem *p) {
    GLsizei width = (GLsizei)texture->width, height = (GLsizei)texture->height, levels = 1;
    if (cutoff > 0 && !upload_masked(texture, cutoff, name))
        return FAIL_MEMORY(p);
    if (cutoff == 0) {
        while ((width | height) >> levels)
            levels++;
        glCreateTextures(GL_TEXTURE_2D, 1, name);
        glTextureStorage2D(*name, levels, GL_RGBA8, width, height);
        glTextureSubImage2D(*name, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texture->texels);
        glGenerateTextureMipmap(*name);
    }
    return glGetError() == GL_NO_ERROR || FAIL(p, STATUS_MACHINE, "OpenGL cannot make a %dx%d texture", width, height);
}

/* A texture keeps its coverage at the cutoff of the first material that tests it. */
static bool upload_all(materials *m, problem *p) {
    for (int masked = 1; masked >= 0; masked--) {
        for (uint32_t i = 0; i < m->scene_materials->material_count; i++) {
            const asset_material *user = &m->scene_materials->materials[i].base;
            if (user->texture != ASSET_NONE && !m->textures[user->texture] && (user->alpha_cutoff > 0) == masked &&
                !upload(&m->scene_materials->textures[user->texture], user->alpha_cutoff, &m->textures[user->texture],
                        p))
                return false;
        }
    }
    return true;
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

bool materials_create(const scene_materials *source, const environment *e, bool shadows, materials *m, problem *p) {
    *m = (materials){.scene_materials = source, .textures = calloc(source->texture_count + 1, sizeof(uint32_t))};
    if (!m->textures)
        return FAIL_MEMORY(p);
    snprintf(m->lighting, sizeof m->lighting, "%s%s%s", e->space > 0 ? "#define SPACE\n" : "",
             shadows ? "#define SHADOWS\n" : "", e->fog_end > 0 ? "#define VEILED\n" : "");
    if (environment_lamp_count(e))
        text_append(m->lighting, sizeof m->lighting, "#define LAMPS %u\n", environment_lamp_count(e));
    create_samplers(m);
    return upload_all(m, p) && materials_allow(m, PURPOSE_PICTURE, p) &&
           (!shadows || materials_allow(m, PURPOSE_SHADOW, p));
}

void materials_destroy(materials *m) {
    if (!m->textures)
        return;
    for (purpose use = 0; use < PURPOSES; use++)
        for (int i = 0; i < MATERIAL_STYLES * DRAW_VARIANTS; i++)
            glDeleteProgram(m->programs[use][i / DRAW_VARIANTS][i % DRAW_VARIANTS]);
    for (int u = 0; u < WRAP_MODES; u++)
        glDeleteSamplers(WRAP_MODES, m->samplers[u]);
    glDeleteTextures((GLsizei)m->scene_materials->texture_count, m->textures);
    free(m->textures);
    *m = (materials){0};
}

static void bind_impostor(const impostor *pictures) {
    glUniform4fv(SPHERE_LOCATION, 1, pictures->sphere);
    glUniform4f(GRID_LOCATION, (float)pictures->views, (float)pictures->texels, pictures->cylinder[0],
                pictures->cylinder[1]);
    glBindTextures(0, 2, pictures->textures);
    glBindSampler(0, 0);
}

void materials_bind(const materials *m, const geometry_buffers *s, const lod_draw *draw, purpose use) {
    const scene_material *whole = &m->scene_materials->materials[draw->material];
    const asset_material *material = &whole->base;
    uint32_t style = draw->flags & LOD_DRAW_IMPOSTOR ? IMPOSTOR : style_of(whole, use);
    glUseProgram(m->programs[use][style][draw->flags % DRAW_VARIANTS]);
    (style & (TWO_SIDED | IMPOSTOR) ? glDisable : glEnable)(GL_CULL_FACE);
    if (style & IMPOSTOR)
        bind_impostor(geometry_buffers_impostor(s, draw->geometry));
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

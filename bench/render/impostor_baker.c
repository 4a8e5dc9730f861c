#include "render/impostor_baker.h"

#include <math.h>
#include <stdlib.h>

#include <glad/gl.h>

#include "render/frame_block.h"
#include "render/gl/mipmaps.h"

#define CUTOFF 0.5f /* As in impostor.frag.glsl. */

enum {
    SCRATCH_A_TEXEL = 24, /* Bytes beyond the pictures: one's mipmaps, and the sums that those are made from. */
    MATTE_TEXTURES = IMPOSTOR_SURFACE
};

typedef struct picture_set {
    asset_texture items[IMPOSTOR_TEXTURES];
    GLsizei count;
} picture_set;

static bool is_matte(const scene_materials *all, const lod_model *model) {
    const lod_mesh *mesh = lod_model_mesh(model);
    bool matte = true;
    for (uint32_t v = 0; matte && v < mesh->vertex_count; v++)
        matte = (v && mesh->vertices[v].material == mesh->vertices[v - 1].material) ||
                material_is_matte(&all->materials.items[lod_model_material(model) + mesh->vertices[v].material]);
    return matte;
}

static impostor describe(const lod_model *model, const lod_impostor *wanted) {
    lod_bounds b = lod_model_bounds(model);
    impostor made = {.views = wanted->views,
                     .texels = wanted->texels,
                     .sphere = {b.center[0], b.center[1], b.center[2], b.radius},
                     .cylinder[1] = b.max[1] - b.center[1]};
    const lod_mesh *mesh = lod_model_mesh(model);
    for (const lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        made.cylinder[0] = fmaxf(made.cylinder[0], hypotf(v->position[0] - b.center[0], v->position[2] - b.center[2]));
    return made;
}

static void draw_views(const materials *m, const geometry_buffers *s, const lod_draw *draw, const impostor *made) {
    materials_bind(m, s, draw, PURPOSE_BAKE, &(material_binding){0});
    glUniform4fv(SPHERE_LOCATION, 1, made->sphere);
    GLsizei side = (GLsizei)made->texels, views = (GLsizei)made->views;
    for (GLint view = 0; view < views * views; view++) {
        GLint x = view % views, y = view / views;
        glViewport(x * side, y * side, side, side);
        glUniform2f(VIEW_LOCATION, (float)x / (float)(views - 1), (float)y / (float)(views - 1));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT,
                                buffer_offset(draw->first_index * sizeof(uint32_t)), 1);
    }
}

static bool draw_model(const renderer *r, const lod_model *model, const impostor *made, meter *charged) {
    const lod_mesh *mesh = lod_model_mesh(model);
    geometry_buffers s = {.meter = charged};
    lod_draw draw = {0};
    bool ok = geometry_buffers_add(&s, &(lod_geometry){.mesh = *mesh}, &draw.geometry) == LOD_OK &&
              geometry_buffers_reserve(&s, 1, 1) == LOD_OK;
    if (ok) {
        *s.instances =
            (gpu_instance){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, .tint = {255, 255, 255, 255}};
        geometry_buffers_bind(&s, draw.geometry);
    }
    for (uint32_t end = 0; ok && end < mesh->index_count; draw.first_index = end) {
        uint16_t material = mesh->vertices[mesh->indices[end]].material;
        while (end < mesh->index_count && mesh->vertices[mesh->indices[end]].material == material)
            end += 3;
        draw.index_count = end - draw.first_index;
        draw.material = lod_model_material(model) + material;
        draw_views(&r->materials, &s, &draw, made);
    }
    geometry_buffers_destroy(&s);
    return ok;
}

static bool photograph(const renderer *r, const lod_model *model, const impostor *made, meter *charged,
                       picture_set *pictures) {
    static const GLenum points[1 + IMPOSTOR_TEXTURES] = {
        GL_DEPTH_ATTACHMENT, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};
    GLuint framebuffer, attachments[COUNT_OF(points)], uniforms;
    GLsizei side = (GLsizei)pictures->items->width;
    glCreateFramebuffers(1, &framebuffer);
    glCreateRenderbuffers(1 + pictures->count, attachments);
    for (int i = 0; i <= pictures->count; i++) {
        glNamedRenderbufferStorage(attachments[i], i ? GL_RGBA8 : GL_DEPTH_COMPONENT32F, side, side);
        glNamedFramebufferRenderbuffer(framebuffer, points[i], GL_RENDERBUFFER, attachments[i]);
    }
    glNamedFramebufferDrawBuffers(framebuffer, pictures->count, points + 1);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glCreateBuffers(1, &uniforms); /* With the eye at the model's origin. */
    glNamedBufferStorage(uniforms, sizeof(frame_block), &(frame_block){0}, 0);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms);
    bool ok = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (ok)
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    ok = ok && draw_model(r, model, made, charged);
    for (int i = 0; ok && i < pictures->count; i++) {
        glReadBuffer(points[1 + i]);
        glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pictures->items[i].texels);
    }
    glDeleteBuffers(1, &uniforms);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1 + pictures->count, attachments);
    render_target_bind(&r->target);
    return ok;
}

/* Every level covers what the model did. Levels stop while each view still has whole texels of its own. */
static bool make_textures(const picture_set *set, impostor *made) {
    const asset_texture *pictures = set->items;
    size_t area = (size_t)pictures->width * pictures->height, covered = 0;
    for (size_t i = 0; i < area; i++)
        covered += pictures[0].texels[4 * i + 3] != 0;
    uint32_t count = 1;
    while (count < mipmaps_count(made->texels, made->texels) && made->texels % (1u << count) == 0)
        count++;
    bool ok = true;
    for (int i = 0; ok && i < set->count; i++) {
        mipmaps chain;
        ok = mipmaps_create(&pictures[i], &pictures[0], i == IMPOSTOR_COLOR || i == IMPOSTOR_EMISSIVE, count, &chain);
        for (uint32_t level = 0; ok && i == 0 && level < chain.count; level++)
            texture_set_coverage(&chain.levels[level], CUTOFF, (double)covered / (double)area);
        if (ok) {
            made->textures[i] = mipmaps_upload(&chain, &made->bytes);
            glTextureParameteri(made->textures[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
        }
        mipmaps_destroy(&chain);
    }
    return ok;
}

bool impostor_bake(renderer *r, const lod_model *model, const lod_impostor *wanted, geometry_buffers *into,
                   uint32_t *handle, problem *p) {
    if (!materials_allow(&r->materials, PURPOSE_BAKE, p))
        return false;
    impostor made = describe(model, wanted);
    uint32_t side = wanted->views * wanted->texels;
    size_t area = (size_t)side * side;
    picture_set pictures = {.count = is_matte(r->def.scene_materials, model) ? MATTE_TEXTURES : IMPOSTOR_TEXTURES};
    bool ok = true;
    for (int i = 0; i < pictures.count; i++) {
        pictures.items[i] = (asset_texture){malloc(4 * area), side, side};
        ok = ok && pictures.items[i].texels;
    }
    int64_t scratch = (int64_t)area * (SCRATCH_A_TEXEL + 4 * pictures.count);
    meter_add(into->meter, scratch);
    ok = ok && photograph(r, model, &made, into->meter, &pictures) && make_textures(&pictures, &made) &&
         glGetError() == GL_NO_ERROR;
    meter_add(into->meter, -scratch);
    for (int i = 0; i < pictures.count; i++)
        free(pictures.items[i].texels);
    if (!ok)
        glDeleteTextures(IMPOSTOR_TEXTURES, made.textures);
    return (ok && geometry_buffers_add_impostor(into, &made, handle) == LOD_OK) ||
           FAIL(p, STATUS_MACHINE,
                "no room for an impostor of %ux%u texels; try fewer impostor-texels or impostor-views", side, side);
}

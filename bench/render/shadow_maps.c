#include "render/shadow_maps.h"

#include <glad/gl.h>

enum {
    SHADOW_UNIT = 2 /* As in light.glsl. */
};

bool shadow_maps_create(uint32_t texels, shadow_maps *maps, problem *p) {
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &maps->texture);
    glTextureStorage3D(maps->texture, 1, GL_DEPTH_COMPONENT32F, (GLsizei)texels, (GLsizei)texels, CASCADES);
    const GLint settings[][2] = {{GL_TEXTURE_MIN_FILTER, GL_LINEAR},
                                 {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                 {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
                                 {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                                 {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        glTextureParameteri(maps->texture, (GLenum)settings[i][0], settings[i][1]);
    glCreateFramebuffers(CASCADES, maps->framebuffers);
    bool complete = true;
    for (uint32_t i = 0; i < CASCADES; i++) {
        glNamedFramebufferTextureLayer(maps->framebuffers[i], GL_DEPTH_ATTACHMENT, maps->texture, 0, (GLint)i);
        glNamedFramebufferDrawBuffer(maps->framebuffers[i], GL_NONE);
        complete &=
            glCheckNamedFramebufferStatus(maps->framebuffers[i], GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    }
    return (glGetError() == GL_NO_ERROR && complete) ||
           FAIL(p, STATUS_MACHINE, "OpenGL cannot make shadow maps of %u texels; try a smaller --shadow-size", texels);
}

void shadow_maps_destroy(shadow_maps *maps) {
    glDeleteFramebuffers(CASCADES, maps->framebuffers);
    glDeleteTextures(1, &maps->texture);
    *maps = (shadow_maps){0};
}

void shadow_maps_begin(const shadow_maps *maps, uint32_t index, uint32_t texels) {
    glBindTextureUnit(SHADOW_UNIT, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, maps->framebuffers[index]);
    glViewport(0, 0, (GLsizei)texels, (GLsizei)texels);
    glScissor(0, 0, (GLsizei)texels, (GLsizei)texels);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP); /* Casters between the cube and the sun are flattened onto it. */
}

void shadow_maps_end(const shadow_maps *maps) {
    glDisable(GL_DEPTH_CLAMP);
    glBindTextureUnit(SHADOW_UNIT, maps->texture);
}

#include "render/blending.h"

#include <glad/gl.h>

#include "render/gl/programs.h"

enum {
    FIRST_UNIT = 3 /* As in composite.frag.glsl. */
};

static void begin(void) {
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
}

static void end(void) {
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void blending_draw_sorted(command_stream *stream, const placed_list *at) {
    begin();
    commands_draw_blended(stream, at);
    end();
}

bool blending_prepare(unordered_blending *b, const render_target *target, problem *p) {
    if ((!b->program && !program_create("sky.vert.glsl", "composite.frag.glsl", "", &b->program, p)) ||
        !texture_target_size(&b->transmittance, GL_R32F, target->width, target->height, p) ||
        !texture_target_size(&b->sums, GL_RGBA32F, target->width, target->height, p))
        return false;
    GLuint framebuffer = b->transmittance.framebuffer;
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT1, b->sums.texture, 0);
    glNamedFramebufferRenderbuffer(framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target->attachments[1]);
    glNamedFramebufferDrawBuffers(framebuffer, 2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    return true;
}

void blending_destroy(unordered_blending *b) {
    texture_target_destroy(&b->transmittance);
    texture_target_destroy(&b->sums);
    glDeleteProgram(b->program);
    *b = (unordered_blending){0};
}

void blending_draw_unordered(const unordered_blending *b, const render_target *target, uint32_t vertex_array,
                             command_stream *stream, const placed_list *at) {
    begin();
    texture_target_bind(&b->transmittance, 1);
    glClearBufferfv(GL_COLOR, 0, (const float[]){1, 1, 1, 1});
    glClearBufferfv(GL_COLOR, 1, (const float[]){0, 0, 0, 0});
    glBlendFunci(0, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    glBlendFunci(1, GL_ONE, GL_ONE);
    commands_draw_blended(stream, at);

    render_target_bind(target);
    begin();
    glDisable(GL_DEPTH_TEST);
    glBindTextures(FIRST_UNIT, 2, (const GLuint[]){b->transmittance.texture, b->sums.texture});
    glUseProgram(b->program);
    glBindVertexArray(vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindTextures(FIRST_UNIT, 2, NULL);
    glEnable(GL_DEPTH_TEST);
    end();
}

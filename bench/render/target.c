#include "render/target.h"

#include <glad/gl.h>

#include "platform/context.h"

bool render_target_size(render_target *t, uint32_t width, uint32_t height, problem *p) {
    static const GLenum formats[2] = {GL_RGBA8, GL_DEPTH_COMPONENT32F},
                        points[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    render_target_destroy(t);
    *t = (render_target){.width = width, .height = height};
    glCreateFramebuffers(1, &t->framebuffer);
    glCreateRenderbuffers(2, t->attachments);
    for (int i = 0; i < 2; i++) {
        glNamedRenderbufferStorage(t->attachments[i], formats[i], (GLsizei)width, (GLsizei)height);
        glNamedFramebufferRenderbuffer(t->framebuffer, points[i], GL_RENDERBUFFER, t->attachments[i]);
    }
    render_target_bind(t);
    return (glGetError() == GL_NO_ERROR && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) ||
           FAIL(p, STATUS_MACHINE, "OpenGL cannot make a %ux%u framebuffer; try a smaller --size", width, height);
}

void render_target_destroy(render_target *t) {
    if (t->framebuffer) {
        glDeleteFramebuffers(1, &t->framebuffer);
        glDeleteRenderbuffers(2, t->attachments);
    }
    *t = (render_target){0};
}

void render_target_bind(const render_target *t) {
    glBindFramebuffer(GL_FRAMEBUFFER, t->framebuffer);
    glViewport(0, 0, (GLsizei)t->width, (GLsizei)t->height);
}

void render_target_copy(const render_target *from, const render_target *to, uint32_t left, uint32_t right) {
    GLint x0 = (GLint)left, x1 = (GLint)right, top = (GLint)from->height;
    glBlitNamedFramebuffer(from->framebuffer, to->framebuffer, x0, 0, x1, top, x0, 0, x1, top, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
}

bool render_target_read(const render_target *t, image *picture, problem *p) {
    if (!picture->pixels && !image_create(t->width, t->height, picture, p))
        return false;
    glReadPixels(0, 0, (GLsizei)t->width, (GLsizei)t->height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
    for (size_t top = 0, bottom = picture->height - 1; top < bottom; top++, bottom--) {
        for (size_t x = 0; x < picture->width; x++) {
            pixel moved = picture->pixels[top * picture->width + x];
            picture->pixels[top * picture->width + x] = picture->pixels[bottom * picture->width + x];
            picture->pixels[bottom * picture->width + x] = moved;
        }
    }
    return context_check(p);
}

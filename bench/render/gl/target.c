#include "render/gl/target.h"

#include <glad/gl.h>

#include "render/gl/context.h"

bool render_target_size(render_target *t, uint32_t width, uint32_t height, problem *p) {
    static const GLenum formats[2] = {GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT32F},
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

void render_target_write(const render_target *t, const image *picture) {
    const GLint width = (GLint)t->width, height = (GLint)t->height;
    GLuint texture, framebuffer;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_SRGB8_ALPHA8, width, height);
    glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glBlitNamedFramebuffer(framebuffer, t->framebuffer, 0, height, width, 0, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
}

void render_target_read_depths(const render_target *t, float *depths) {
    for (uint32_t y = 0; y < t->height; y++)
        glReadPixels(0, (GLint)(t->height - 1 - y), (GLsizei)t->width, 1, GL_DEPTH_COMPONENT, GL_FLOAT,
                     depths + (size_t)y * t->width);
}

bool texture_target_size(texture_target *t, uint32_t format, uint32_t width, uint32_t height, problem *p) {
    texture_target_destroy(t);
    *t = (texture_target){.width = width, .height = height};
    glCreateTextures(GL_TEXTURE_2D, 1, &t->texture);
    glTextureStorage2D(t->texture, 1, format, (GLsizei)width, (GLsizei)height);
    glTextureParameteri(t->texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(t->texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(t->texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    bool complete = true;
    if (format != GL_DEPTH_COMPONENT32F) {
        glCreateFramebuffers(1, &t->framebuffer);
        glNamedFramebufferTexture(t->framebuffer, GL_COLOR_ATTACHMENT0, t->texture, 0);
        complete = glCheckNamedFramebufferStatus(t->framebuffer, GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    }
    return (glGetError() == GL_NO_ERROR && complete) ||
           FAIL(p, STATUS_MACHINE, "OpenGL cannot make a %ux%u texture to draw in; try a smaller --size", width,
                height);
}

void texture_target_destroy(texture_target *t) {
    if (t->texture) {
        glDeleteFramebuffers(1, &t->framebuffer);
        glDeleteTextures(1, &t->texture);
    }
    *t = (texture_target){0};
}

static void bind_corner(GLuint framebuffer, uint32_t width, uint32_t height, uint32_t divisor) {
    GLsizei right = (GLsizei)target_shrunk(width, divisor), top = (GLsizei)target_shrunk(height, divisor);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, right, top);
    glScissor(0, 0, right, top);
}

void texture_target_bind(const texture_target *t, uint32_t divisor) {
    bind_corner(t->framebuffer, t->width, t->height, divisor);
}

void render_target_bind_corner(const render_target *t, uint32_t divisor) {
    bind_corner(t->framebuffer, t->width, t->height, divisor);
}

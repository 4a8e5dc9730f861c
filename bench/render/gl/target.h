/* Framebuffers: one with colour and depth, and one that is a texture for later passes. */
#ifndef RENDER_GL_TARGET_H
#define RENDER_GL_TARGET_H

#include "quality/image.h"

/* Its colour is sRGB. Shaders write it as it is stored, unless GL_FRAMEBUFFER_SRGB is on. */
typedef struct render_target {
    uint32_t framebuffer, attachments[2];
    uint32_t width, height;
} render_target;

/* Makes the target, or makes it again at a new size, and binds it. Start with all zeros, and destroy it even if this
 * fails. */
bool render_target_size(render_target *t, uint32_t width, uint32_t height, problem *p);
void render_target_destroy(render_target *t);

void render_target_bind(const render_target *t);

/* Copies some columns to a target of the same size. */
void render_target_copy(const render_target *from, const render_target *to, uint32_t left, uint32_t right);

/* Reads the bound target into an image, making it first if it is all zeros. */
bool render_target_read(const render_target *t, image *picture, problem *p);

/* Replaces its colours with a picture of its size. */
void render_target_write(const render_target *t, const image *picture);

/* Reads the bound target's depths, top row first. A nearer surface has a greater one. */
void render_target_read_depths(const render_target *t, float *depths);

typedef struct texture_target {
    uint32_t framebuffer; /* 0 for depth, which is only copied to. */
    uint32_t texture;     /* Filtered, and clamped at its edges. */
    uint32_t width, height;
} texture_target;

/* Makes it in an OpenGL internal format, or makes it again. Start with all zeros, and destroy it even if this fails. */
bool texture_target_size(texture_target *t, uint32_t format, uint32_t width, uint32_t height, problem *p);
void texture_target_destroy(texture_target *t);

/* How much of a side is in use when a frame is drawn smaller. */
static inline uint32_t target_shrunk(uint32_t length, uint32_t divisor) {
    return (length + divisor - 1) / divisor;
}

/* Both set the viewport and the scissor box to the corner that is in use. */
void texture_target_bind(const texture_target *t, uint32_t divisor);
void render_target_bind_corner(const render_target *t, uint32_t divisor);

#endif

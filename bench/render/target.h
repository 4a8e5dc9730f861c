/* A framebuffer with colour and depth. */
#ifndef RENDER_TARGET_H
#define RENDER_TARGET_H

#include "quality/image.h"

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

#endif

/* The pass that draws blended surfaces, sorted by object or independent of order. */
#ifndef RENDER_BLENDING_H
#define RENDER_BLENDING_H

#include "render/draw_commands.h"
#include "render/gl/target.h"

/* As a game does: objects from far to near, and each one's triangles as they come. */
void blending_draw_sorted(command_stream *stream, const placed_list *at);

/* Weighted blended order-independent transparency (McGuire and Bavoil 2013). Methods order an object's triangles
 * differently, and no order is the right one, so judged pictures must not depend on it. Start with all zeros. */
typedef struct unordered_blending {
    texture_target transmittance, sums;
    uint32_t program;
} unordered_blending;

/* For this target, whose depths it shares. Call it again when that is made anew. */
bool blending_prepare(unordered_blending *b, const render_target *target, problem *p);
void blending_destroy(unordered_blending *b);

/* `vertex_array` is an empty one. */
void blending_draw_unordered(const unordered_blending *b, const render_target *target, uint32_t vertex_array,
                             command_stream *stream, const placed_list *at);

#endif

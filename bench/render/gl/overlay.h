/* Rectangles and text over a picture, in pixels from its top left corner. */
#ifndef RENDER_GL_OVERLAY_H
#define RENDER_GL_OVERLAY_H

#include "base/problem.h"

#define OVERLAY_LINE_HEIGHT 12.0f /* At a scale of 1. */

typedef struct overlay {
    uint32_t program, vertex_array, buffers[2];
    struct overlay_vertex *vertices;
    size_t quad_count; /* Any past the limit are left out. */
    float scale;       /* Of text. */
} overlay;

typedef struct overlay_box {
    float x, y, width, height;
} overlay_box;

/* Destroy the overlay even if this fails. */
bool overlay_create(overlay *o, problem *p);
void overlay_destroy(overlay *o);

/* Colours are 0xRRGGBBAA. Characters beyond ASCII are drawn as question marks. */
void overlay_fill(overlay *o, overlay_box box, uint32_t color);
void overlay_write(overlay *o, float x, float y, const char *text, uint32_t color);
float overlay_text_width(const overlay *o, const char *text);

/* Draws what has been added into the bound framebuffer, and forgets it. */
void overlay_flush(overlay *o, uint32_t width, uint32_t height);

#endif

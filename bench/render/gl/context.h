/* An OpenGL 4.5 core context, with no display or in a window. */
#ifndef RENDER_GL_CONTEXT_H
#define RENDER_GL_CONTEXT_H

#include "base/problem.h"

typedef struct context {
    struct SDL_Window *window;
    void *gl;
    uint32_t device; /* Its place among the devices, unless it has a window. */
    bool visible;
    bool software;
    bool waits_for_display; /* The driver forces vsync. */
    const char *renderer, *gl_version;
} context;

/* `gpu` is as devices_choose takes it. Destroy the context even if these fail. */
bool context_create(const char *gpu, context *c, problem *p);
bool context_create_window(const char *gpu, uint32_t width, uint32_t height, context *c, problem *p);
void context_destroy(context *c);

/* Call it when the window's size has changed: Mesa finds that out only from a viewport set on the window itself. It
 * leaves the window's framebuffer bound. */
void context_follow_size(uint32_t width, uint32_t height);

/* Shows a framebuffer of this size in the window, without waiting for the display. Does nothing when headless. */
void context_present(const context *c, uint32_t framebuffer, uint32_t width, uint32_t height);

/* Handles the window's events, and returns whether the user has closed it. */
bool context_closed(const context *c);

/* As of the last context_closed. */
bool context_minimised(const context *c);

/* Whether the times of empty frames, which it sorts, are a display's period. A rate of 0 is unknown. */
bool swaps_follow_display(double *seconds, size_t count, double refresh_rate);

/* Whether OpenGL has reported no error since the last check. */
bool context_check(problem *p);

#endif

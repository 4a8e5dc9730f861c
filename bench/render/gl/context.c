#include "render/gl/context.h"

#include <math.h>
#include <string.h>

#include <SDL.h>
#include <glad/gl.h>

#include "platform/clock.h"
#include "render/gl/devices.h"
#include "stats/frame_stats.h"

static GLADapiproc find_function(const char *name) {
    void *address = SDL_GL_GetProcAddress(name);
    GLADapiproc function;
    memcpy(&function, &address, sizeof function); /* ISO C has no cast between these. */
    return function;
}

static bool start_video(problem *p) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
    if (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)
        return FAIL(p, STATUS_MACHINE,
                    "a window needs a display, and there is none; a run without --window, and shot, need none");
    /* The driver stays loaded until the process ends. Unloading it orphans its globals, and leak checks blame us. */
    return SDL_GL_LoadLibrary(NULL) == 0 || device_refuse(SDL_GetError(), p);
}

bool swaps_follow_display(double *seconds, size_t count, double refresh_rate) {
    stats_sort(seconds, count);
    return fabs(seconds[count / 2] * (refresh_rate > 0 ? refresh_rate : 60) - 1) < 0.1;
}

/* A driver's control panel can force it while the driver says that it is off, so some empty frames are timed too. */
static bool forces_vsync(const context *c) {
    SDL_GL_SetSwapInterval(0);
    double seconds[9];
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        int64_t start = clock_ns();
        glClear(GL_COLOR_BUFFER_BIT);
        SDL_GL_SwapWindow(c->window);
        glFinish();
        seconds[i] = clock_seconds_since(start);
    }
    SDL_DisplayMode mode = {0};
    SDL_GetWindowDisplayMode(c->window, &mode);
    return SDL_GL_GetSwapInterval() != 0 || swaps_follow_display(seconds, COUNT_OF(seconds), mode.refresh_rate);
}

static bool open_window(uint32_t width, uint32_t height, context *c, problem *p) {
    if (!start_video(p))
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    c->window = SDL_CreateWindow("lodbench", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)width, (int)height,
                                 SDL_WINDOW_OPENGL);
    c->gl = c->window ? SDL_GL_CreateContext(c->window) : NULL;
    if (!c->gl)
        return device_refuse(SDL_GetError(), p);
    if (!gladLoadGL(find_function) || !GLAD_GL_VERSION_4_5)
        return device_refuse("the driver's is older", p);
    c->waits_for_display = forces_vsync(c);
    return true;
}

static void describe(context *c) {
    c->renderer = (const char *)glGetString(GL_RENDERER);
    c->gl_version = (const char *)glGetString(GL_VERSION);
    c->software = device_is_software(c->renderer);
}

bool context_create(const char *gpu, context *c, problem *p) {
    device_context *own;
    *c = (context){0};
    const bool ok = device_context_create(gpu, &own, &c->device, p);
    c->gl = own;
    if (ok)
        describe(c);
    return ok;
}

/* The display system chooses a window's device, so --gpu can only be checked. */
bool context_create_window(const char *gpu, uint32_t width, uint32_t height, context *c, problem *p) {
    *c = (context){.visible = true};
    device_list all = {0};
    if (gpu)
        devices_find(&all);
    if ((gpu && !devices_choose(&all, gpu, &c->device, p)) || !open_window(width, height, c, p))
        return false;
    describe(c);
    return !gpu || strcmp(all.items[c->device].name, c->renderer) == 0 ||
           FAIL(p, STATUS_MACHINE,
                "--gpu %s: the display gives windows to %s; choose another with DRI_PRIME=1 or prime-run", gpu,
                c->renderer);
}

void context_destroy(context *c) {
    if (!c->visible)
        device_context_destroy(c->gl);
    else if (c->gl)
        SDL_GL_DeleteContext(c->gl);
    if (c->window)
        SDL_DestroyWindow(c->window);
    *c = (context){0};
}

void context_follow_size(uint32_t width, uint32_t height) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
    glClear(GL_COLOR_BUFFER_BIT);
}

void context_present(const context *c, uint32_t framebuffer, uint32_t width, uint32_t height) {
    if (!c->visible)
        return;
    int window_width, window_height;
    SDL_GL_GetDrawableSize(c->window, &window_width, &window_height);
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, (GLint)width, (GLint)height, 0, 0, window_width, window_height,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    SDL_GL_SwapWindow(c->window);
}

bool context_closed(const context *c) {
    return c->visible && SDL_QuitRequested();
}

bool context_minimised(const context *c) {
    return c->visible && SDL_GetWindowFlags(c->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
}

bool context_check(problem *p) {
    GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return FAIL(p, STATUS_MACHINE, "OpenGL is out of memory");
    return error == GL_NO_ERROR || FAIL(p, STATUS_MACHINE, "OpenGL reported error 0x%04x", error);
}

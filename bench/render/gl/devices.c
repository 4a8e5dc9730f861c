#include "render/gl/devices.h"

#include <stdlib.h>
#include <string.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <SDL.h>
#include <glad/gl.h>

#include "base/text.h"

struct device_context {
    PFNEGLGETPROCADDRESSPROC find;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint device_count;
    EGLDisplay display;
    EGLContext context;
};

#define EGL(c, type, name) ((PFN##type##PROC)(c)->find(name))

bool device_refuse(const char *reason, problem *p) {
    return FAIL(p, STATUS_MACHINE,
                "no OpenGL 4.5 (%s); on Debian or Ubuntu, install libegl1, libegl-mesa0, libgl1 and libgl1-mesa-dri",
                reason);
}

bool device_is_software(const char *name) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SWR", "SwiftShader", "Software", "Basic Render"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(name, names[i]))
            return true;
    return false;
}

/* EGL is loaded here so that the commands that draw nothing run without it. It stays loaded, as do the displays:
 * unloading a driver orphans its globals, and leak checks blame us. */
static void load_egl(device_context *c) {
    *c = (device_context){0};
    void *library = SDL_LoadObject("libEGL.so.1"),
         *address = library ? SDL_LoadFunction(library, "eglGetProcAddress") : NULL;
    memcpy(&c->find, &address, sizeof c->find); /* ISO C has no cast between these. */
    const PFNEGLQUERYDEVICESEXTPROC query = address ? EGL(c, EGLQUERYDEVICESEXT, "eglQueryDevicesEXT") : NULL;
    if (!query || !query(MAX_DEVICES, c->devices, &c->device_count))
        c->device_count = 0;
}

static bool open_device(device_context *c, uint32_t index) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE},
                        version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     4,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     5,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    c->display =
        EGL(c, EGLGETPLATFORMDISPLAYEXT, "eglGetPlatformDisplayEXT")(EGL_PLATFORM_DEVICE_EXT, c->devices[index], NULL);
    if (!c->display || !EGL(c, EGLINITIALIZE, "eglInitialize")(c->display, NULL, NULL) ||
        !EGL(c, EGLBINDAPI, "eglBindAPI")(EGL_OPENGL_API) ||
        !EGL(c, EGLCHOOSECONFIG, "eglChooseConfig")(c->display, wanted, &config, 1, &count) || !count)
        return false;
    c->context = EGL(c, EGLCREATECONTEXT, "eglCreateContext")(c->display, config, EGL_NO_CONTEXT, version);
    return c->context &&
           EGL(c, EGLMAKECURRENT, "eglMakeCurrent")(c->display, EGL_NO_SURFACE, EGL_NO_SURFACE, c->context) &&
           gladLoadGL(c->find) && GLAD_GL_VERSION_4_5;
}

static void close_device(device_context *c) {
    if (!c->context)
        return;
    if (EGL(c, EGLGETCURRENTCONTEXT, "eglGetCurrentContext")() == c->context)
        EGL(c, EGLMAKECURRENT, "eglMakeCurrent")(c->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(c, EGLDESTROYCONTEXT, "eglDestroyContext")(c->display, c->context);
    c->context = EGL_NO_CONTEXT;
}

/* Only a context tells a device's name. */
static void describe_devices(device_context *c, device_list *all) {
    for (all->count = 0; all->count < (uint32_t)c->device_count; all->count++) {
        device *own = &all->items[all->count];
        own->usable = open_device(c, all->count);
        text_escape(own->usable ? (const char *)glGetString(GL_RENDERER) : "a device without OpenGL 4.5", own->name,
                    sizeof own->name);
        own->software = device_is_software(own->name);
        close_device(c);
    }
}

void devices_find(device_list *all) {
    device_context c;
    load_egl(&c);
    describe_devices(&c, all);
}

bool device_has_name(const char *name, const char *part) {
    for (const char *at = name; *at; at++)
        if (SDL_strncasecmp(at, part, strlen(part)) == 0)
            return true;
    return false;
}

static bool refuse_choice(const device_list *all, const char *wanted, const char *reason, problem *p) {
    problem_set(p, STATUS_BAD_INPUT, "--gpu %.100s: %s; the devices are", wanted, reason);
    for (uint32_t i = 0; i < all->count; i++)
        text_append(p->message, sizeof p->message, "%s %u: %s", i ? "," : "", i, all->items[i].name);
    return false;
}

bool devices_choose(const device_list *all, const char *wanted, uint32_t *index, problem *p) {
    const bool prefers_software = SDL_GetHintBoolean("LIBGL_ALWAYS_SOFTWARE", SDL_FALSE);
    const device *chosen = NULL, *end = all->items + all->count;
    for (const device *own = all->items; own < end; own++)
        if (own->usable && (!chosen || (chosen->software != prefers_software && own->software == prefers_software)))
            chosen = own;
    if (!chosen)
        return device_refuse(all->count ? "no device gives it" : "EGL finds no device", p);
    /* A number that is no index may be a part of a name, as 4090 is. */
    const bool is_index = wanted && strlen(wanted) <= 2 && !wanted[strspn(wanted, "0123456789")];
    chosen = !wanted                                              ? chosen
             : is_index && strtoul(wanted, NULL, 10) < all->count ? &all->items[strtoul(wanted, NULL, 10)]
                                                                  : NULL;
    for (const device *own = all->items; wanted && !is_index && own < end; own++) {
        if (!own->usable || !device_has_name(own->name, wanted))
            continue;
        if (chosen && strcmp(chosen->name, own->name) != 0)
            return refuse_choice(all, wanted, "that fits several", p);
        chosen = chosen ? chosen : own;
    }
    if (!chosen)
        return refuse_choice(all, wanted, "there is no such device", p);
    *index = (uint32_t)(chosen - all->items);
    return chosen->usable || device_refuse("that device lacks it", p);
}

bool device_context_create(const char *wanted, device_context **made, uint32_t *index, problem *p) {
    device_context *c = *made = malloc(sizeof *c);
    if (!c)
        return FAIL_MEMORY(p);
    load_egl(c);
    device_list all = {.items = {{.usable = true}}, .count = 1};
    if (wanted || c->device_count != 1)
        describe_devices(c, &all);
    return devices_choose(&all, wanted, index, p) && (open_device(c, *index) || device_refuse("no device gives it", p));
}

void device_context_destroy(device_context *c) {
    if (c)
        close_device(c);
    free(c);
}

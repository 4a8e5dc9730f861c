/* The machine's graphics devices, through EGL, and a context on one of them that needs no display. */
#ifndef RENDER_GL_DEVICES_H
#define RENDER_GL_DEVICES_H

#include "base/problem.h"

#define MAX_DEVICES 32u

typedef struct device {
    char name[160]; /* OpenGL's renderer. */
    bool software;
    bool usable; /* It gives OpenGL 4.5. */
} device;

typedef struct device_list {
    device items[MAX_DEVICES];
    uint32_t count;
} device_list;

typedef struct device_context device_context;

/* It has none on a machine without EGL. */
void devices_find(device_list *all);

/* `wanted` is an index or a part of a name. With NULL it takes the first usable one that is hardware, or else software;
 * Mesa's LIBGL_ALWAYS_SOFTWARE turns those round. */
bool devices_choose(const device_list *all, const char *wanted, uint32_t *index, problem *p);

/* Makes a context current on the device that devices_choose takes, and loads OpenGL's functions. */
bool device_context_create(const char *wanted, device_context **made, uint32_t *index, problem *p);
void device_context_destroy(device_context *c);

bool device_is_software(const char *name);
bool device_has_name(const char *name, const char *part); /* In either case. */

/* Always false. */
bool device_refuse(const char *reason, problem *p);

#endif

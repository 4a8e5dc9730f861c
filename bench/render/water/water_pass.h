/* Draws a scene's water over the finished picture. It is the same work for every method. */
#ifndef RENDER_WATER_WATER_PASS_H
#define RENDER_WATER_WATER_PASS_H

#include "render/gl/target.h"
#include "scene/layout.h"

typedef struct water_pass water_pass;

typedef struct water_pass_def {
    const water *water; /* Must outlive the pass. */
    const layout *layout;
    const lod_model *const *models; /* The full meshes. */
    const char *defines;            /* For its shaders: how the scene is lit. */
} water_pass_def;

typedef struct water_frame {
    const camera *camera;
    const render_target *target; /* Bound, and to be left so, with the viewport as it was. */
    double seconds;              /* The scene's time: a function of the frame's number. */
    uint32_t divisor;            /* Only a corner of the target is in use, with its width and height divided by this. */
} water_frame;

/* Sets *pass, for water_pass_destroy, even if it fails. */
bool water_pass_create(const water_pass_def *def, water_pass **pass, problem *p);
void water_pass_destroy(water_pass *pass);

/* Call it before the first frame, and when the target's size has changed. */
bool water_pass_resize(water_pass *pass, const render_target *target, problem *p);

/* Allocates nothing. The frame's uniforms are bound. Texture units from 3 up are its own. */
void water_pass_draw(water_pass *pass, const water_frame *frame);

#endif

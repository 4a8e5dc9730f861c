/* The uniforms that every shader sees, as in common.glsl. Positions are relative to the eye. */
#ifndef RENDER_FRAME_BLOCK_H
#define RENDER_FRAME_BLOCK_H

#include "render/cascades.h"

typedef struct frame_block {
    float view_projection[4][4];
    float eye[4], screen_right[4], screen_up[4], forward[4];
    float sun_direction[4], sun_color[4], ambient_color[4], sky_color[4], haze_color[4], ground_color[4];
    float sun_light[4], sky_light[4], zenith[4], horizon[4], nadir[4];
    float haze[4];
    float ocean[4], shallow_color[4], deep_color[4];
    float shadow_right[4], shadow_up[4], cascades[CASCADES][4];
    float lamps[MAX_LAMPS][3][4];
} frame_block;

/* `shadows` may be NULL. */
frame_block frame_block_describe(const environment *e, const camera *c, float aspect, const cascades *shadows);

#endif

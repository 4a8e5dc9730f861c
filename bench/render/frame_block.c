#include "render/frame_block.h"

#include "base/srgb.h"

#define SUN_SHARE                                                                                                      \
    0.8f /* Of the sun's colour, under a sky: the sky light then leaves white in the sun just about white. */

static void describe_light(const environment *e, frame_block *block) {
    bool space = e->space > 0;
    for (int i = 0; i < 3; i++) {
        float sun = block->sun_light[i] = srgb_to_linear(e->sun_color[i]) * (space ? 1 : SUN_SHARE);
        float sky = block->sky_light[i] = srgb_to_linear(e->ambient_color[i]);
        block->zenith[i] = space ? sky : srgb_to_linear(e->sky_color[i]);
        block->horizon[i] = space ? sky : srgb_to_linear(e->haze_color[i]);
        /* Where there is no ground to show, the light from below is what a surface that faces down gets. */
        block->nadir[i] = space ? sky
                          : e->without_plane > 0
                              ? sky / 2
                              : srgb_to_linear(e->ground_color[i]) * (sky + sun * fmaxf(e->sun_direction[1], 0));
    }
}

static void describe_shadows(const cascades *all, const camera *c, frame_block *block) {
    block->shadow_right[3] = 2 / (float)all->texels;
    for (int axis = 0; axis < 3; axis++) {
        block->shadow_right[axis] = all->axes[0][axis];
        block->shadow_up[axis] = all->axes[1][axis];
    }
    for (uint32_t i = 0; i < CASCADES; i++) {
        block->cascades[i][3] = 1 / all->radii[i];
        for (int axis = 0; axis < 3; axis++)
            for (int k = 0; k < 3; k++)
                block->cascades[i][axis] += (all->centers[i][k] - c->eye[k]) * all->axes[axis][k];
    }
}

static void describe_lamp(const lamp *l, const camera *c, float rows[3][4]) {
    for (int axis = 0; axis < 3; axis++) {
        rows[0][axis] = l->position[axis] - c->eye[axis];
        rows[1][axis] = srgb_to_linear(l->color[axis]) * l->intensity;
    }
    rows[0][3] = 1 / (l->range * l->range);
    /* A spot fades in over the outer half of its cone's cosine. A point light is at full strength everywhere. */
    float steepness = l->cone > -1 ? 2 / (1 - l->cone) : 0;
    for (int axis = 0; axis < 3; axis++)
        rows[2][axis] = l->direction[axis] * steepness;
    rows[2][3] = l->cone > -1 ? -l->cone * steepness : 1;
}

frame_block frame_block_describe(const environment *e, const camera *c, float aspect, const cascades *shadows) {
    float tan_y = tanf(c->fov_y / 2), tan_x = tan_y * aspect;
    frame_block block = {.haze = {1 / (e->haze_distance * e->haze_distance), e->fog_end}};
    block.ocean[3] = e->ocean.radius;
    block.shallow_color[3] = 1 / e->ocean.clarity;
    block.deep_color[3] = e->ocean.air_height;
    /* Depth is near / distance: with a float buffer, as fine far away as close by. */
    block.view_projection[3][2] = c->near_distance;
    for (int i = 0; i < 3; i++) {
        block.view_projection[i][0] = c->right[i] / tan_x;
        block.view_projection[i][1] = c->up[i] / tan_y;
        block.view_projection[i][3] = block.forward[i] = c->forward[i];
        block.eye[i] = c->eye[i];
        block.screen_right[i] = c->right[i] * tan_x;
        block.screen_up[i] = c->up[i] * tan_y;
        block.sun_direction[i] = e->sun_direction[i];
        block.sun_color[i] = e->sun_color[i];
        block.ambient_color[i] = e->ambient_color[i];
        block.sky_color[i] = e->sky_color[i];
        block.haze_color[i] = e->haze_color[i];
        block.ground_color[i] = e->ground_color[i];
        block.ocean[i] = e->ocean.center[i] - c->eye[i];
        block.shallow_color[i] = e->ocean.shallow_color[i];
        block.deep_color[i] = e->ocean.deep_color[i];
    }
    describe_light(e, &block);
    if (shadows)
        describe_shadows(shadows, c, &block);
    for (uint32_t i = 0; i < environment_lamp_count(e); i++)
        describe_lamp(&e->lamps[i], c, block.lamps[i]);
    return block;
}

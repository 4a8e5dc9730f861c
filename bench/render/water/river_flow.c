#include "render/water/river_flow.h"

#include <cglm/cglm.h>

#define PLUME_SPREAD 0.35f /* How far each edge moves out for each unit beyond the mouth. */

/* A channel's profile, from 1 in the middle to 0 at a share of 1. */
static float profile(float share) {
    float left = fmaxf(1 - share * share, 0);
    return left * left * (3 - 2 * left);
}

/* Each stretch steers by its strength, so the current turns smoothly at a bend. The strongest sets the speed. */
static void add_river(const water_river *river, const float place[2], float velocity[2]) {
    vec2 heading = {0, 0};
    float strongest = 0;
    uint32_t last = (uint32_t)river->path.count - 2;
    for (uint32_t i = 0; i <= last; i++) {
        const float *from = river->path.points[i], *to = river->path.points[i + 1];
        vec2 along = {to[0] - from[0], to[1] - from[1]}, offset = {place[0] - from[0], place[1] - from[1]};
        float length = glm_vec2_norm(along), half_width = river->width / 2, strength = 0;
        glm_vec2_scale(along, 1 / length, along);
        float ahead = glm_vec2_dot(offset, along), aside = glm_vec2_cross(along, offset);
        float beyond = ahead - glm_clamp(ahead, 0, length);
        if (i == last && beyond > 0) {
            float share = aside / (half_width + PLUME_SPREAD * beyond);
            strength = profile(share) * profile(beyond / (RIVER_PLUME_WIDTHS * river->width));
            float turn = PLUME_SPREAD * share * fminf(beyond / half_width, 1);
            glm_vec2_muladds((vec2){-along[1], along[0]}, turn * strength, heading);
        } else {
            strength = profile(sqrtf(aside * aside + beyond * beyond) / half_width);
        }
        glm_vec2_muladds(along, strength, heading);
        strongest = fmaxf(strongest, strength);
    }
    glm_vec2_muladds(heading, river->speed * strongest / fmaxf(glm_vec2_norm(heading), 1e-12f), velocity);
}

void river_flow_at(const water *w, const float place[2], float velocity[2]) {
    velocity[0] = velocity[1] = 0;
    for (uint32_t i = 0, count = water_river_count(w); i < count; i++)
        add_river(&w->rivers[i], place, velocity);
}

#include "render/cascades.h"

#include <math.h>

#include <cglm/cglm.h>

#define SLICE_GROWTH 3.5f    /* Each slice ends this many times as far away as the one before. */
#define SUN_DISTANCE 1000.0f /* In radii. */

cascades cascades_fit(const camera *c, float aspect, const environment *e, uint32_t texels) {
    cascades all = {.texels = texels};
    glm_vec3_copy((float *)e->sun_direction, all.axes[2]);
    glm_vec3_crossn(fabsf(all.axes[2][1]) < 0.99f ? (vec3){0, 1, 0} : (vec3){0, 0, -1}, all.axes[2], all.axes[0]);
    glm_vec3_cross(all.axes[2], all.axes[0], all.axes[1]);
    float corner2 = glm_pow2(tanf(c->fov_y / 2)) * (1 + aspect * aspect), start = 0;
    for (uint32_t i = 0; i < CASCADES; i++) {
        float end = e->shadow_distance / powf(SLICE_GROWTH, (float)(CASCADES - 1 - i));
        float ahead = fminf((start + end) * (1 + corner2) / 2, end); /* The centre of the slice's smallest sphere. */
        all.radii[i] = sqrtf(glm_pow2(end - ahead) + end * end * corner2);
        double texel = 2.0 * all.radii[i] / texels, center[3] = {0};
        for (int axis = 0; axis < 3; axis++) {
            double place = 0;
            for (int k = 0; k < 3; k++)
                place += ((double)c->eye[k] + ahead * c->forward[k]) * all.axes[axis][k];
            for (int k = 0; k < 3; k++)
                center[k] += round(place / texel) * texel * all.axes[axis][k];
        }
        for (int k = 0; k < 3; k++)
            all.centers[i][k] = (float)center[k];
        start = end;
    }
    return all;
}

lod_view cascades_view(const cascades *all, uint32_t index, float max_error_px) {
    float radius = all->radii[index];
    lod_view view = {.plane_count = 5,
                     .fov_y = 2 * atanf(1 / SUN_DISTANCE),
                     .height_px = (float)all->texels,
                     .near_distance = radius,
                     .max_error_px = max_error_px,
                     .pass = index + 1};
    for (int k = 0; k < 3; k++)
        view.eye[k] = all->centers[index][k] + SUN_DISTANCE * radius * all->axes[2][k];
    /* The four sides and the far end: what is nearer the sun casts a shadow from any distance. */
    for (uint32_t i = 0; i < view.plane_count; i++) {
        glm_vec3_scale((float *)all->axes[i / 2], i % 2 ? -1 : 1, view.planes[i]);
        view.planes[i][3] = radius - glm_vec3_dot(view.planes[i], (float *)all->centers[index]);
    }
    return view;
}

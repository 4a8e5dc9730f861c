/* Where the sun's shadow maps lie for a camera (Zhang et al. 2006). Each is a cube round one slice of the frustum. Its
 * size depends on the lens alone and it moves by whole texels, so shadows do not shimmer. */
#ifndef RENDER_CASCADES_H
#define RENDER_CASCADES_H

#include "scene/parts/environment.h"
#include "scene/parts/route.h"

#define CASCADES 3u /* As in light.glsl. */

typedef struct cascades {
    float axes[3][3];           /* Right, up, and towards the sun. */
    float centers[CASCADES][3]; /* In the world. */
    float radii[CASCADES];      /* Half of each side. */
    uint32_t texels;            /* Along it. */
} cascades;

cascades cascades_fit(const camera *c, float aspect, const environment *e, uint32_t texels);

/* One map as `lod` needs it: a view from so far off that a pixel is a texel at any depth, to a few parts in 1,000. */
lod_view cascades_view(const cascades *all, uint32_t index, float max_error_px);

#endif

/* Frustum culling by bounding spheres, and the detail that the policy asks of what is left. Every method gets both
 * from here. */
#ifndef LOD_CULLING_H
#define LOD_CULLING_H

#include "host.h"

typedef struct lod_culling {
    const lod_selector_def *def;
    struct lod_sphere *spheres;
    lod_visible *visible;
} lod_culling;

/* It lives in the pool, and the def must stay in place. */
lod_status lod_culling_create(lod_pool *pool, const lod_selector_def *def, lod_culling *culling);
lod_frame lod_culling_run(const lod_culling *culling, const lod_view *view);

#endif

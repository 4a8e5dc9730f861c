/* Frustum culling by bounding spheres, and the detail that the policy asks of what is left. Every method gets both from
 * here. */
#ifndef LOD_SELECT_CULLING_H
#define LOD_SELECT_CULLING_H

#include "core/memory.h"

struct lod_sphere_block;
typedef uint64_t lod_block_test(const struct lod_sphere_block *block, const lod_view *view);

typedef struct lod_culled_object {
    float inverse_scale;
    uint32_t model;
} lod_culled_object;

typedef struct lod_culling {
    const lod_selector_def *def;
    lod_block_test *test;
    struct lod_sphere_block *blocks;
    lod_culled_object *objects;
    lod_visible *visible;
} lod_culling;

/* It lives in the pool, and the def must stay in place. */
lod_status lod_culling_create(lod_pool *pool, const lod_selector_def *def, lod_culling *culling);
/* Reads an object's transform again from the def. */
void lod_culling_update(lod_culling *culling, uint32_t index);

/* The objects in view, with the detail that each needs. The frame holds until the next run. */
lod_frame lod_culling_run(const lod_culling *culling, const lod_view *view);
bool lod_culling_drops(const lod_culling *culling, const lod_view *view, uint32_t object);

#endif

/* A mesh in all the key poses of its model at once, ready for nearest-point queries in any of them. */
#ifndef LOD_ERROR_POSED_SURFACE_H
#define LOD_ERROR_POSED_SURFACE_H

#include "mesh/surface.h"
#include "skin/key_poses.h"

typedef struct lod_posed_surface {
    const lod_key_poses *poses;
    const lod_surface *bind;
    uint32_t *bindings;      /* For each vertex; LOD_NONE where a geomorph blends two. */
    lod_pose_points *points; /* By vertex, and then block. */
    /* One hierarchy serves for every pose, with boxes of its own in each. Node n's children are 2n and 2n + 1. */
    lod_pose_points (*boxes)[2]; /* By node, and then block. */
    uint32_t *order;             /* Of the triangles, leaf by leaf. */
    uint32_t leaf_count;
} lod_posed_surface;

/* A geomorph on its way. The surface has the blended positions, and this gives the bindings to blend. */
typedef struct lod_morph_state {
    const lod_vertex *from, *to;
    float share;
} lod_morph_state;

/* It lives in the pool, and the surface must stay in place. `morph` may be NULL. */
lod_status lod_posed_surface_create(lod_pool *pool, const lod_key_poses *poses, const lod_surface *bind,
                                    const lod_morph_state *morph, lod_posed_surface *posed);

/* One for each block. */
static inline const lod_pose_points *lod_posed_vertex(const lod_posed_surface *posed, uint32_t vertex) {
    return &posed->points[(size_t)vertex * posed->poses->block_count];
}

/* Whether an earlier vertex is always in the same place. */
static inline bool lod_posed_vertex_repeats(const lod_posed_surface *posed, uint32_t vertex) {
    const uint32_t first = posed->bind->points[vertex];
    return first != vertex && posed->bindings[first] == posed->bindings[vertex] && posed->bindings[vertex] != LOD_NONE;
}

static inline vec lod_in_pose(const lod_pose_points *blocks, uint32_t key) {
    const lod_pose_points *own = &blocks[key / LOD_POSE_LANES];
    key %= LOD_POSE_LANES;
    return (vec){own->axes[0][key], own->axes[1][key], own->axes[2][key]};
}

/* Improves on `nearest` in one key pose, trying its triangle and that one's neighbours first. */
void lod_posed_surface_search(const lod_posed_surface *posed, vec p, uint32_t key, lod_nearest *nearest);

#endif

/* A model's skin, with the key poses that it is simplified and measured in. They are laid out in blocks, so that a
 * vertex takes all the poses of one at once, in vector instructions. */
#ifndef LOD_SKIN_KEY_POSES_H
#define LOD_SKIN_KEY_POSES_H

#include "skin/pose_choice.h"

#define LOD_POSE_LANES 8u
#define LOD_MAX_POSE_BLOCKS (LOD_MAX_KEY_POSES / LOD_POSE_LANES)
#define LOD_EACH_LANE(lane) for (uint32_t lane = 0; (lane) < LOD_POSE_LANES; (lane)++)

/* In each pose of a block. */
typedef struct lod_pose_matrices {
    float rows[3][4][LOD_POSE_LANES];
} lod_pose_matrices;

typedef struct lod_pose_points {
    float axes[3][LOD_POSE_LANES];
} lod_pose_points;

typedef struct lod_key_poses {
    lod_pool pool;
    lod_skin skin;                      /* A copy, with all its poses. */
    uint32_t chosen[LOD_MAX_KEY_POSES]; /* Among those, the most extreme first. They repeat to fill the last block. */
    uint32_t block_count;
    lod_pose_matrices *matrices;            /* By block, and then joint. */
    float (*shape_weights)[LOD_POSE_LANES]; /* By block, and then shape. */
    float tolerance;                        /* Vertices that part by no more stay joined. Model units. */
    float least_scales[LOD_MAX_KEY_POSES];  /* Of any joint, in each. */
    /* Some pose scales every joint by the first, and none any by more than the second. Both are at least 1. */
    float common_scale, most_scale;
} lod_key_poses;

/* The skin must have been checked. `radius` is the mesh's. */
lod_status lod_key_poses_create(const lod_allocator *allocator, const lod_skin *skin, const lod_mesh *mesh,
                                float radius, lod_key_poses **poses);
void lod_key_poses_destroy(lod_key_poses *poses); /* It may be NULL. */

/* What a binding does to a position. Its blend shapes are in the last column. */
lod_pose_matrices lod_pose_binding(const lod_key_poses *poses, uint32_t binding, uint32_t block);

static inline lod_pose_points lod_pose_point(const lod_pose_matrices *m, const float position[3]) {
    const float x = position[0], y = position[1], z = position[2];
    lod_pose_points posed;
    for (int axis = 0; axis < 3; axis++)
        LOD_EACH_LANE (i)
            posed.axes[axis][i] =
                m->rows[axis][0][i] * x + m->rows[axis][1][i] * y + m->rows[axis][2][i] * z + m->rows[axis][3][i];
    return posed;
}

/* For two vertices at one position: whether some pose pulls them apart, as it does closed lips. `poses` may be NULL. */
bool lod_vertices_part(const lod_key_poses *poses, const lod_vertex *a, const lod_vertex *b);

#endif

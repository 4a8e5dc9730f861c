#include "skin/key_poses.h"

#include <string.h>

#include "core/vec.h"
#include "skin/bindings.h"

#define PARTING 1e-3f /* Of the radius: more than the rounding of weights makes. */

static const void *copy_of(lod_pool *pool, const void *items, size_t count, size_t size) {
    void *copy = lod_pool_take(pool, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static void lay_out(lod_key_poses *poses, uint32_t key) {
    const lod_skin *skin = &poses->skin;
    const size_t pose = poses->chosen[key], block = key / LOD_POSE_LANES, lane = key % LOD_POSE_LANES;
    double least = INFINITY;
    for (size_t joint = 0; joint < skin->joint_count; joint++) {
        const float(*m)[4] = skin->matrices[pose * skin->joint_count + joint];
        for (int i = 0; i < 12; i++)
            poses->matrices[block * skin->joint_count + joint].rows[i / 4][i % 4][lane] = m[i / 4][i % 4];
        least = lesser(least, cbrt(fabs(vec_dot(vec_load(m[0]), vec_cross(vec_load(m[1]), vec_load(m[2]))))));
        poses->most_scale = (float)greater(poses->most_scale, lod_largest_scale(m));
    }
    poses->least_scales[key] = (float)least;
    poses->common_scale = (float)greater(poses->common_scale, least);
    for (size_t shape = 0; shape < skin->shape_count; shape++)
        poses->shape_weights[block * skin->shape_count + shape][lane] =
            skin->shape_weights[pose * skin->shape_count + shape];
}

lod_status lod_key_poses_create(const lod_allocator *allocator, const lod_skin *skin, const lod_mesh *mesh,
                                float radius, lod_key_poses **poses) {
    lod_key_poses made = {lod_pool_create(allocator), *skin, .tolerance = PARTING * radius, .common_scale = 1,
                          .most_scale = 1};
    lod_pool *pool = &made.pool;
    uint32_t count;
    *poses = NULL;
    if (lod_choose_poses(allocator, skin, mesh, made.chosen, &count) != LOD_OK)
        return LOD_NO_MEMORY;
    made.block_count = (count + LOD_POSE_LANES - 1) / LOD_POSE_LANES;
    made.skin.bindings = copy_of(pool, skin->bindings, skin->binding_count, sizeof *skin->bindings);
    made.skin.offsets = copy_of(pool, skin->offsets, skin->offset_count, sizeof *skin->offsets);
    made.skin.matrices = (const float(*)[3][4])copy_of(pool, skin->matrices, skin->pose_count,
                                                       skin->joint_count * sizeof *skin->matrices);
    made.skin.shape_weights =
        copy_of(pool, skin->shape_weights, (size_t)skin->pose_count * skin->shape_count, sizeof(float));
    made.matrices = lod_pool_take(pool, skin->joint_count, made.block_count * sizeof *made.matrices);
    made.shape_weights = lod_pool_take(pool, skin->shape_count, made.block_count * sizeof *made.shape_weights);
    *poses = lod_pool_take(pool, 1, sizeof made);
    if (!*poses)
        return lod_pool_finish(pool, LOD_NO_MEMORY);
    for (uint32_t key = 0; key < made.block_count * LOD_POSE_LANES; key++) {
        made.chosen[key] = made.chosen[key % count];
        lay_out(&made, key);
    }
    **poses = made;
    return LOD_OK;
}

void lod_key_poses_destroy(lod_key_poses *poses) {
    if (poses)
        lod_pool_destroy(&poses->pool);
}

LOD_VECTORISED static lod_pose_matrices pose_binding(const lod_key_poses *poses, const lod_binding *own, size_t block) {
    const lod_skin *skin = &poses->skin;
    lod_pose_matrices sum = {0};
    LOD_EACH_INFLUENCE (k, own) {
        const lod_pose_matrices *joint = &poses->matrices[block * skin->joint_count + own->joints[k]];
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                LOD_EACH_LANE (i)
                    sum.rows[row][column][i] += own->weights[k] * joint->rows[row][column][i];
    }
    if (!own->offset_count)
        return sum;
    lod_pose_points moved = {0};
    for (const lod_shape_offset *offset = skin->offsets + own->first_offset;
         offset < skin->offsets + own->first_offset + own->offset_count; offset++)
        for (int axis = 0; axis < 3; axis++)
            LOD_EACH_LANE (i)
                moved.axes[axis][i] +=
                    offset->position[axis] * poses->shape_weights[block * skin->shape_count + offset->shape][i];
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            LOD_EACH_LANE (i)
                sum.rows[row][3][i] += sum.rows[row][axis][i] * moved.axes[axis][i];
    return sum;
}

lod_pose_matrices lod_pose_binding(const lod_key_poses *poses, uint32_t binding, uint32_t block) {
    assert(binding < poses->skin.binding_count && block < poses->block_count);
    return pose_binding(poses, &poses->skin.bindings[binding], block);
}

bool lod_vertices_part(const lod_key_poses *poses, const lod_vertex *a, const lod_vertex *b) {
    bool part = false;
    for (uint32_t block = 0; poses && a->binding != b->binding && !part && block < poses->block_count; block++) {
        const lod_pose_matrices first = lod_pose_binding(poses, a->binding, block),
                                second = lod_pose_binding(poses, b->binding, block);
        const lod_pose_points x = lod_pose_point(&first, a->position), y = lod_pose_point(&second, b->position);
        for (int axis = 0; axis < 3; axis++)
            LOD_EACH_LANE (i)
                part |= fabsf(x.axes[axis][i] - y.axes[axis][i]) > poses->tolerance;
    }
    return part;
}

#include "error/posed_surface.h"

#include "core/sort.h"

enum {
    LEAF_TRIANGLES = 8 /* At the most. */
};

static inline lod_pose_matrices blend_bindings(const lod_key_poses *poses, const lod_morph_state *morph, uint32_t v,
                                               uint32_t block) {
    lod_pose_matrices m = lod_pose_binding(poses, morph->from[v].binding, block);
    if (morph->from[v].binding == morph->to[v].binding)
        return m;
    const lod_pose_matrices to = lod_pose_binding(poses, morph->to[v].binding, block);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            LOD_EACH_LANE (i)
                m.rows[row][column][i] += morph->share * (to.rows[row][column][i] - m.rows[row][column][i]);
    return m;
}

LOD_VECTORISED static void pose_vertices(lod_posed_surface *posed, const lod_morph_state *morph) {
    const lod_mesh *mesh = posed->bind->mesh;
    const uint32_t blocks = posed->poses->block_count;
    lod_pose_matrices matrices[LOD_MAX_POSE_BLOCKS];
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        posed->bindings[v] = morph->from[v].binding == morph->to[v].binding ? morph->from[v].binding : LOD_NONE;
        bool repeats = v && morph->from[v].binding == morph->from[v - 1].binding &&
                       morph->to[v].binding == morph->to[v - 1].binding;
        for (uint32_t block = 0; block < blocks; block++) {
            if (!repeats)
                matrices[block] = blend_bindings(posed->poses, morph, v, block);
            posed->points[(size_t)v * blocks + block] = lod_pose_point(&matrices[block], mesh->vertices[v].position);
        }
    }
}

static uint32_t leaf_start(const lod_posed_surface *posed, uint32_t leaf) {
    return (uint32_t)((uint64_t)leaf * lod_mesh_triangles(posed->bind->mesh) / posed->leaf_count);
}

static inline void widen(lod_pose_points own[2], const lod_pose_points *low, const lod_pose_points *high) {
    for (int axis = 0; axis < 3; axis++) {
        LOD_EACH_LANE (i) {
            own[0].axes[axis][i] =
                low->axes[axis][i] < own[0].axes[axis][i] ? low->axes[axis][i] : own[0].axes[axis][i];
            own[1].axes[axis][i] =
                high->axes[axis][i] > own[1].axes[axis][i] ? high->axes[axis][i] : own[1].axes[axis][i];
        }
    }
}

LOD_VECTORISED static void find_boxes(lod_posed_surface *posed) {
    const uint32_t *indices = posed->bind->mesh->indices;
    const size_t blocks = posed->poses->block_count;
    for (uint32_t leaf = 0; leaf < posed->leaf_count; leaf++) {
        const uint32_t *first = &posed->order[leaf_start(posed, leaf)],
                       *end = &posed->order[leaf_start(posed, leaf + 1)];
        for (size_t block = 0; block < blocks; block++) {
            lod_pose_points own[2];
            own[0] = own[1] = lod_posed_vertex(posed, indices[3 * (size_t)*first])[block];
            for (const uint32_t *t = first; t < end; t++) {
                for (size_t i = 0; i < 3; i++) {
                    const lod_pose_points *corner = &lod_posed_vertex(posed, indices[3 * (size_t)*t + i])[block];
                    widen(own, corner, corner);
                }
            }
            memcpy(posed->boxes[(posed->leaf_count + leaf) * blocks + block], own, sizeof own);
        }
    }
    for (size_t node = posed->leaf_count; --node > 0;) {
        for (size_t block = 0; block < blocks; block++) {
            lod_pose_points own[2], *right = posed->boxes[(2 * node + 1) * blocks + block];
            memcpy(own, posed->boxes[2 * node * blocks + block], sizeof own);
            widen(own, &right[0], &right[1]);
            memcpy(posed->boxes[node * blocks + block], own, sizeof own);
        }
    }
}

static lod_status sort_triangles(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t *order) {
    const uint32_t count = lod_mesh_triangles(mesh);
    lod_keyed *keys = lod_allocate(allocator, count, 2 * sizeof *keys);
    if (!keys)
        return LOD_NO_MEMORY;
    box all = BOX_EMPTY;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        box_add(&all, vec_load(mesh->vertices[v].position));
    const double scale = 1 / greater(box_diagonal(all), 1e-30);
    for (uint32_t t = 0; t < count; t++) {
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        keys[t] = (lod_keyed){vec_morton(vec_scale(vec_sub(triangle_centroid(corner), all.min), scale), 10), {t}};
    }
    const lod_keyed *sorted = lod_sort(keys, keys + count, count);
    for (uint32_t t = 0; t < count; t++)
        order[t] = sorted[t].values[0];
    lod_release(allocator, keys);
    return LOD_OK;
}

lod_status lod_posed_surface_create(lod_pool *pool, const lod_key_poses *poses, const lod_surface *bind,
                                    const lod_morph_state *morph, lod_posed_surface *posed) {
    const lod_mesh *mesh = bind->mesh;
    *posed = (lod_posed_surface){.poses = poses, .bind = bind, .leaf_count = 1};
    while (posed->leaf_count * LEAF_TRIANGLES < lod_mesh_triangles(mesh))
        posed->leaf_count *= 2;
    posed->points = lod_pool_take(pool, mesh->vertex_count, poses->block_count * sizeof *posed->points);
    posed->boxes = lod_pool_take(pool, 2 * (size_t)posed->leaf_count, poses->block_count * sizeof *posed->boxes);
    posed->bindings = lod_pool_take(pool, mesh->vertex_count, sizeof *posed->bindings);
    posed->order = lod_pool_take(pool, lod_mesh_triangles(mesh), sizeof *posed->order);
    if (pool->failed || sort_triangles(&pool->allocator, mesh, posed->order) != LOD_OK)
        return LOD_NO_MEMORY;
    pose_vertices(posed, morph ? morph : &(lod_morph_state){mesh->vertices, mesh->vertices, 0});
    find_boxes(posed);
    return LOD_OK;
}

typedef struct query {
    const lod_posed_surface *posed;
    vec p;
    uint32_t key;
    lod_nearest *nearest;
} query;

static void try_triangle(const query *q, uint32_t triangle) {
    const uint32_t *own = &q->posed->bind->mesh->indices[3 * (size_t)triangle];
    vec corner[3];
    for (int i = 0; i < 3; i++)
        corner[i] = lod_in_pose(lod_posed_vertex(q->posed, own[i]), q->key);
    double distance2 = triangle_distance2(q->p, corner);
    if (distance2 < q->nearest->distance2)
        *q->nearest = (lod_nearest){distance2, q->nearest->enough2, triangle};
}

static double box_distance2(const query *q, size_t node) {
    const lod_pose_points *own = q->posed->boxes[node * q->posed->poses->block_count + q->key / LOD_POSE_LANES];
    const uint32_t lane = q->key % LOD_POSE_LANES;
    return vec_distance2(q->p, vec_min(vec_max(q->p, lod_in_pose(&own[0], lane)), lod_in_pose(&own[1], lane)));
}

static void descend(const query *q, uint32_t node) {
    const lod_posed_surface *posed = q->posed;
    if (node >= posed->leaf_count) {
        for (uint32_t i = leaf_start(posed, node - posed->leaf_count),
                      end = leaf_start(posed, node - posed->leaf_count + 1);
             i < end; i++)
            try_triangle(q, posed->order[i]);
        return;
    }
    const double gaps[2] = {box_distance2(q, 2 * (size_t)node), box_distance2(q, 2 * (size_t)node + 1)};
    for (uint32_t i = 0, child = gaps[1] < gaps[0]; i < 2; i++, child = !child)
        if (gaps[child] < q->nearest->distance2 && q->nearest->distance2 > q->nearest->enough2)
            descend(q, 2 * node + child);
}

void lod_posed_surface_search(const lod_posed_surface *posed, vec p, uint32_t key, lod_nearest *nearest) {
    const query q = {posed, p, key, nearest};
    try_triangle(&q, nearest->triangle);
    for (uint32_t last = LOD_NONE; nearest->triangle != last && nearest->distance2 > nearest->enough2;) {
        last = nearest->triangle;
        for (const uint32_t *next = posed->bind->faces[last].neighbours; next < posed->bind->faces[last].neighbours + 3;
             next++)
            if (*next != LOD_NONE)
                try_triangle(&q, *next);
    }
    if (nearest->distance2 > nearest->enough2)
        descend(&q, 1);
}

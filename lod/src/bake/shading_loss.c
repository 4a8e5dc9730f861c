#include "bake/shading_loss.h"

enum {
    SAMPLES = 2000
};

/* Points of the R2 sequence, folded into the triangle. */
static lod_mesh_point sample_point(uint32_t triangle, uint32_t number) {
    const float u = (float)((number * 0xc13fa9a9u) / 0x1p32), v = (float)((number * 0x91e10da5u) / 0x1p32);
    return u + v > 1 ? (lod_mesh_point){triangle, {u + v - 1, 1 - u, 1 - v}}
                     : (lod_mesh_point){triangle, {1 - u - v, u, v}};
}

static double change_at(const lod_shading *a, const lod_shading *b, int place) {
    return sqrt(vec_distance2(vec_load(&a->values[place]), vec_load(&b->values[place])));
}

lod_status lod_shading_loss(const lod_allocator *allocator, lod_projector projector, const lod_mesh *level,
                            double footprint, double *loss) {
    lod_pool pool = lod_pool_create(allocator);
    lod_bvh bvh;
    if (lod_bvh_create(&pool, level, &bvh) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    projector.level = &bvh;
    const double step = lod_mesh_area(level) / SAMPLES;
    double area = 0;
    *loss = 0;
    for (uint32_t t = 0, count = 0, hint = 0; t < lod_mesh_triangles(level); t++) {
        for (area += vec_length(lod_mesh_normal(level, t)) / 2; (count + 0.5) * step < area; count++) {
            const lod_mesh_point point = sample_point(t, count + 1);
            const vec position = lod_tangent_frame_at(level, &point).position,
                      facing = vec_normalize(lod_mesh_normal(level, t), (vec){0, 1, 0});
            const lod_shading own = lod_shade(projector.shader, level, &point, footprint),
                              full = lod_project_shading(&projector, position, facing, footprint, &hint);
            *loss += (change_at(&own, &full, LOD_AT_NORMAL) + change_at(&own, &full, LOD_AT_COLOR)) / SAMPLES;
        }
    }
    return lod_pool_finish(&pool, LOD_OK);
}

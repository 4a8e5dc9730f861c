#include "culling.h"

#include "model.h"
#include "vec.h"

typedef struct lod_sphere {
    float center[3], radius; /* World units. */
    float inverse_scale;
    uint32_t model;
} sphere;

/* The largest axis scale, and under shear a bound on the greatest stretch (Gershgorin's, on the Gram matrix). */
static double largest_scale(const float m[3][4]) {
    double largest2 = 0;
    for (int i = 0; i < 3; i++) {
        double row = 0;
        for (int j = 0; j < 3; j++)
            row += fabs(vec_dot((vec){m[0][i], m[1][i], m[2][i]}, (vec){m[0][j], m[1][j], m[2][j]}));
        largest2 = greater(largest2, row);
    }
    return sqrt(largest2);
}

lod_status lod_culling_create(lod_pool *pool, const lod_selector_def *def, lod_culling *culling) {
    const lod_setup *setup = &def->setup;
    culling->def = def;
    culling->spheres = lod_pool_take(pool, setup->object_count, sizeof(sphere));
    culling->visible = lod_pool_take(pool, setup->object_count, sizeof(lod_visible));
    if (pool->failed)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < setup->object_count; i++) {
        const lod_object *object = &setup->objects[i];
        const lod_bounds *bounds = &setup->models[object->model]->bounds;
        double scale = greater(largest_scale(object->transform), 1e-30);
        sphere *s = &culling->spheres[i];
        *s = (sphere){
            .radius = (float)(scale * bounds->radius), .inverse_scale = (float)(1 / scale), .model = object->model};
        for (int axis = 0; axis < 3; axis++)
            s->center[axis] = (float)(vec_dot(vec_load(object->transform[axis]), vec_load(bounds->center)) +
                                      object->transform[axis][3]);
    }
    return LOD_OK;
}

static bool in_view(const sphere *s, const lod_view *view) {
    for (uint32_t i = 0; i < view->plane_count; i++) {
        const float *plane = view->planes[i];
        if (plane[0] * s->center[0] + plane[1] * s->center[1] + plane[2] * s->center[2] + plane[3] < -s->radius)
            return false;
    }
    return true;
}

lod_frame lod_culling_run(const lod_culling *culling, const lod_view *view) {
    const lod_selector_def *def = culling->def;
    lod_frame frame = {.view = view, .visible = culling->visible};
    /* The error allowed, in world units, for each unit of distance. */
    double tangent = tan(view->fov_y / 2.0), error_per_distance = view->max_error_px * 2 * tangent / view->height_px;
    for (uint32_t i = 0; i < def->setup.object_count; i++) {
        const sphere *s = &culling->spheres[i];
        if (!in_view(s, view))
            continue;
        double distance = sqrt(vec_distance2(vec_load(s->center), vec_load(view->eye)));
        lod_visible seen = {.object = i,
                            .model = s->model,
                            .screen_height = (float)(s->radius / (tangent * greater(distance, view->near_distance)))};
        if (def->setup.policy == LOD_POLICY_ERROR) {
            double nearest = greater(distance - s->radius, view->near_distance);
            seen.max_error = (float)(error_per_distance * nearest * s->inverse_scale);
        } else {
            const lod_model *model = def->setup.models[s->model];
            double share = clamp((distance - def->near_distance) / (def->far_distance - def->near_distance), 0, 1);
            seen.resolution = (float)(model->max_resolution - share * (model->max_resolution - model->min_resolution));
        }
        culling->visible[frame.visible_count++] = seen;
    }
    return frame;
}

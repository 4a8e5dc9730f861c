#include "select/culling.h"

#include "core/vec.h"
#include "mesh/model.h"

/* The spheres of so many objects, laid out for vector instructions. World units. */
enum {
    BLOCK = 64
};

typedef struct lod_sphere_block {
    float x[BLOCK], y[BLOCK], z[BLOCK], radius[BLOCK];
} sphere_block;

/* A bit for each sphere in view. Every sphere meets every plane: a branch on where an object happens to stand costs
 * more than the arithmetic that it saves. */
static uint64_t test_block_plainly(const sphere_block *restrict b, const lod_view *restrict view) {
    int32_t inside[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        inside[i] = -1;
    for (uint32_t p = 0; p < view->plane_count; p++) {
        const float *plane = view->planes[p];
        for (int i = 0; i < BLOCK; i++)
            inside[i] &= -(plane[0] * b->x[i] + plane[1] * b->y[i] + plane[2] * b->z[i] + plane[3] >= -b->radius[i]);
    }
    uint64_t bits = 0;
    for (int i = 0; i < BLOCK; i++)
        bits |= (uint64_t)(inside[i] & 1) << i;
    return bits;
}

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>

/* The same operations in the same order, none of them fused, so the same bits. */
__attribute__((target("avx2"))) static uint64_t test_block_with_avx2(const sphere_block *b, const lod_view *view) {
    uint64_t bits = 0;
    for (int i = 0; i < BLOCK; i += 8) {
        __m256 x = _mm256_loadu_ps(b->x + i), y = _mm256_loadu_ps(b->y + i), z = _mm256_loadu_ps(b->z + i);
        __m256 least = -_mm256_loadu_ps(b->radius + i), inside = _mm256_castsi256_ps(_mm256_set1_epi32(-1));
        for (uint32_t p = 0; p < view->plane_count; p++) {
            const float *plane = view->planes[p];
            inside = _mm256_and_ps(
                inside, _mm256_cmp_ps(plane[0] * x + plane[1] * y + plane[2] * z + plane[3], least, _CMP_GE_OQ));
        }
        bits |= (uint64_t)(uint32_t)_mm256_movemask_ps(inside) << i;
    }
    return bits;
}

static lod_block_test *fastest_test(void) {
    return __builtin_cpu_supports("avx2") ? test_block_with_avx2 : test_block_plainly;
}
#else
static lod_block_test *fastest_test(void) {
    return test_block_plainly;
}
#endif

lod_status lod_culling_create(lod_pool *pool, const lod_selector_def *def, lod_culling *culling) {
    const lod_setup *setup = &def->setup;
    *culling = (lod_culling){.def = def, .test = def->plain_instructions ? test_block_plainly : fastest_test()};
    culling->blocks = lod_pool_take(pool, ((size_t)setup->object_count + BLOCK - 1) / BLOCK, sizeof(sphere_block));
    culling->objects = lod_pool_take(pool, setup->object_count, sizeof(lod_culled_object));
    culling->visible = lod_pool_take(pool, setup->object_count, sizeof(lod_visible));
    if (pool->failed)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < setup->object_count; i++)
        lod_culling_update(culling, i);
    return LOD_OK;
}

void lod_culling_update(lod_culling *culling, uint32_t index) {
    assert(index < culling->def->setup.object_count);
    const lod_object *object = &culling->def->setup.objects[index];
    const lod_bounds *bounds = &culling->def->setup.models[object->model]->posed_bounds;
    double scale = greater(lod_largest_scale(object->transform), 1e-30);
    sphere_block *b = &culling->blocks[index / BLOCK];
    float *const center[3] = {b->x, b->y, b->z};
    for (int axis = 0; axis < 3; axis++)
        center[axis][index % BLOCK] =
            (float)(vec_dot(vec_load(object->transform[axis]), vec_load(bounds->center)) + object->transform[axis][3]);
    b->radius[index % BLOCK] = (float)(scale * bounds->radius);
    culling->objects[index] = (lod_culled_object){(float)(1 / scale), object->model};
}

static double distance_to(const sphere_block *b, uint32_t i, vec eye) {
    return sqrt(vec_distance2((vec){b->x[i], b->y[i], b->z[i]}, eye));
}

static float screen_height(double radius, double distance, double tangent, const lod_view *view) {
    return (float)(radius / (tangent * greater(distance, view->near_distance)));
}

static bool is_too_small(float height, const lod_view *view) {
    return height * view->height_px < view->min_size_px;
}

bool lod_culling_drops(const lod_culling *culling, const lod_view *view, uint32_t object) {
    view = view->size_view ? view->size_view : view;
    const sphere_block *b = &culling->blocks[object / BLOCK];
    double distance = distance_to(b, object % BLOCK, vec_load(view->eye));
    return is_too_small(screen_height(b->radius[object % BLOCK], distance, tan(view->fov_y / 2.0), view), view);
}

lod_frame lod_culling_run(const lod_culling *culling, const lod_view *view) {
    const lod_selector_def *def = culling->def;
    lod_visible *seen = culling->visible;
    const vec eye = vec_load(view->eye);
    /* The error allowed, in world units, for each unit of distance. */
    const double tangent = tan(view->fov_y / 2.0),
                 error_per_distance = view->max_error_px * 2 * tangent / view->height_px;
    const double near_distance = view->near_distance;
    for (uint32_t first = 0; first < def->setup.object_count; first += BLOCK) {
        const sphere_block *b = &culling->blocks[first / BLOCK];
        uint32_t left = def->setup.object_count - first;
        uint64_t bits = culling->test(b, view) & (left < BLOCK ? ((uint64_t)1 << left) - 1 : UINT64_MAX);
        for (; bits; bits &= bits - 1) {
            uint32_t i = lod_lowest_bit(bits);
            lod_culled_object object = culling->objects[first + i];
            double distance = distance_to(b, i, eye);
            *seen = (lod_visible){.object = first + i,
                                  .model = object.model,
                                  .max_error =
                                      (float)(error_per_distance * greater(distance - b->radius[i], near_distance) *
                                              object.inverse_scale),
                                  .screen_height = screen_height(b->radius[i], distance, tangent, view)};
            if (def->setup.policy == LOD_POLICY_DISTANCE) {
                const lod_model *model = def->setup.models[object.model];
                double share = clamp((distance - def->near_distance) / (def->far_distance - def->near_distance), 0, 1);
                seen->resolution =
                    (float)(model->max_resolution - share * (model->max_resolution - model->min_resolution));
            }
            seen += view->size_view ? !lod_culling_drops(culling, view, first + i)
                                    : !is_too_small(seen->screen_height, view);
        }
    }
    return (lod_frame){view, culling->visible, (uint32_t)(seen - culling->visible)};
}

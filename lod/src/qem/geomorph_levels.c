#include "qem/geomorph_levels.h"

#include "error/hausdorff_incremental.h"

/* A morph is spread over the errors between two levels, so they must differ by this factor or it would be a jump. */
#define MIN_LEVEL_GROWTH 1.05f

/* Where the error grows by less than this factor, a straight line follows it across the morph. */
#define STEEP_GROWTH 1.5f

enum {
    MAX_MORPH_KEYS = LOD_MAX_MEASURED / 2
};

_Static_assert(LOD_MAX_LEVELS + MAX_MORPH_KEYS <= LOD_MAX_CURVE_KEYS, "every level and measurement is a key");

static uint32_t next_step(const lod_progressive *progressive, const float *errors, uint32_t from, double ratio) {
    uint32_t step = lod_progressive_find(progressive, (uint32_t)(ratio * progressive->steps[from].triangle_count));
    /* Go on until the error has grown as much as the triangles have fallen, since a morph that is spread over little
     * error is over in a few frames; and then for as long as that costs no more. */
    while (errors && step < progressive->last_step &&
           (errors[step] * ratio < errors[from] || errors[step + 1] == errors[step]))
        step++;
    return step;
}

static void choose_steps(const lod_progressive *progressive, double ratio, lod_geomorph *plan) {
    assert(ratio > 0 && ratio < 1);
    plan->level_count = 1;
    for (uint32_t step = 0; step < progressive->last_step && plan->level_count < LOD_MAX_LEVELS;) {
        step = next_step(progressive, plan->step_errors, step, ratio);
        plan->steps[plan->level_count++] = step;
    }
}

void lod_geomorph_by_count(const lod_progressive *progressive, double ratio, lod_geomorph *plan) {
    *plan = (lod_geomorph){0};
    choose_steps(progressive, ratio, plan);
}

/* Error is not linear in a morph: a vertex that slides along a bump strays from it at once, and may come back. Out of
 * an exact level, or up a steep rise, a line would misjudge that, so those morphs get keys of their own. */
static void place_keys(lod_geomorph *plan) {
    static const float shares[] = {1.0f / 256, 1.0f / 64, 1.0f / 16, 0.2f, 0.5f};
    const size_t count = sizeof shares / sizeof *shares;
    lod_error_curve *curve = &plan->curve;
    uint32_t spare = MAX_MORPH_KEYS;
    for (uint32_t level = 0; level < plan->level_count; level++) {
        float error = plan->step_errors[plan->steps[level]];
        lod_error_curve_add(curve, (float)level, error);
        if (level + 1 == plan->level_count || plan->step_errors[plan->steps[level + 1]] <= STEEP_GROWTH * error)
            continue;
        for (size_t i = error > 0 ? count - 2 : 0; i < count && spare > 0; i++, spare--)
            lod_error_curve_add(curve, (float)level + shares[i], error);
    }
}

typedef struct key_source {
    const lod_progressive *progressive;
    const lod_geomorph *plan;
} key_source;

static lod_status make_key_mesh(const void *source, uint32_t key, const lod_allocator *allocator, lod_mesh *mesh) {
    const key_source *from = source;
    float stage = from->plan->curve.stages[key], morph = stage - floorf(stage);
    (void)allocator; /* The progressive mesh has the same one. */
    return lod_progressive_blend(from->progressive, &from->plan->steps[(uint32_t)stage], morph, mesh);
}

static bool is_level(float stage) {
    return stage == floorf(stage);
}

/* Measures the keys inside morphs. The incremental measure samples the full mesh less finely than the whole one, and no
 * method may claim less error than that finds, so the remaining measurements are spread over the levels. */
static lod_status measure_keys(const lod_setup *setup, const lod_hausdorff *hausdorff,
                               const lod_progressive *progressive, lod_geomorph *plan) {
    lod_error_curve *curve = &plan->curve;
    lod_measurement measurements[LOD_MAX_MEASURED] = {0};
    lod_measurement_set set = {measurements, 0, make_key_mesh, &(key_source){progressive, plan}};
    uint32_t spare = LOD_MAX_MEASURED - (curve->count - plan->level_count), levels = plan->level_count - 1;
    for (uint32_t key = 1; levels > 0 && key < curve->count; key++) {
        uint32_t level = (uint32_t)curve->stages[key];
        if (!is_level(curve->stages[key]) || level * spare / levels > (level - 1) * spare / levels)
            measurements[set.count++] = (lod_measurement){.key = key, .error = curve->errors[key]};
    }
    lod_status status = lod_hausdorff_measure(hausdorff, &setup->parallel, &set);
    for (uint32_t i = 0; i < set.count; i++)
        curve->errors[measurements[i].key] = measurements[i].error;
    return status;
}

/* Keeps the running maximum, rising a little between every two keys. */
static void make_errors_rise(lod_error_curve *curve) {
    for (uint32_t key = 1; key < curve->count; key++) {
        float least = 1 + (MIN_LEVEL_GROWTH - 1) * (curve->stages[key] - curve->stages[key - 1]);
        curve->errors[key] = fmaxf(curve->errors[key], curve->errors[key - 1] * least);
    }
}

/* What the whole measure found at a level holds from that step on. */
static void raise_step_errors(const lod_progressive *progressive, lod_geomorph *plan) {
    float *errors = plan->step_errors;
    for (uint32_t key = 0; key < plan->curve.count; key++)
        if (is_level(plan->curve.stages[key]))
            errors[plan->steps[(uint32_t)plan->curve.stages[key]]] = plan->curve.errors[key];
    for (uint32_t step = 1; step <= progressive->last_step; step++)
        errors[step] = fmaxf(errors[step], errors[step - 1]);
}

lod_status lod_geomorph_by_error(const lod_setup *setup, const lod_model *model, lod_progressive *progressive,
                                 double ratio, lod_geomorph *plan) {
    *plan = (lod_geomorph){.step_errors =
                               lod_pool_take(&progressive->pool, (size_t)progressive->last_step + 1, sizeof(float))};
    lod_hausdorff hausdorff;
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_status status = lod_hausdorff_create(&pool, model, &hausdorff);
    if (status == LOD_OK)
        status = plan->step_errors ? lod_hausdorff_per_step(progressive, &hausdorff, plan->step_errors) : LOD_NO_MEMORY;
    if (status == LOD_OK) {
        choose_steps(progressive, ratio, plan);
        place_keys(plan);
        status = measure_keys(setup, &hausdorff, progressive, plan);
        make_errors_rise(&plan->curve);
        raise_step_errors(progressive, plan);
    }
    return lod_pool_finish(&pool, status);
}

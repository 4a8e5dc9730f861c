#include "qem/geomorph_levels.h"

#include "error/hausdorff_incremental.h"

/* A morph is spread over the errors between two levels, so they must differ by this factor or it would be a jump. */
#define MIN_LEVEL_GROWTH 1.05f

/* Where the error grows by less than this factor, a straight line follows it across the morph. */
#define STEEP_GROWTH 1.5f

enum {
    MAX_MORPH_CHECKPOINTS = LOD_CHECKPOINTS / 2
};

_Static_assert(LOD_MAX_LEVELS + MAX_MORPH_CHECKPOINTS <= LOD_MAX_KNOTS, "every level and checkpoint is a knot");

static uint32_t next_step(const lod_progressive *progressive, const float *errors, uint32_t from, double ratio) {
    uint32_t step = lod_progressive_find(progressive, (uint32_t)(ratio * progressive->steps[from].triangle_count));
    /* Go on until the error has grown as much as the triangles have fallen, since a morph that is spread over little
     * error is over in a few frames; and then for as long as that costs no more. */
    while (errors && step < progressive->last_step &&
           (errors[step] * ratio < errors[from] || errors[step + 1] == errors[step]))
        step++;
    return step;
}

static void choose_steps(const lod_progressive *progressive, double ratio, lod_morph_plan *plan) {
    plan->level_count = 1;
    for (uint32_t step = 0; step < progressive->last_step && plan->level_count < LOD_MAX_LEVELS;) {
        step = next_step(progressive, plan->step_errors, step, ratio);
        plan->steps[plan->level_count++] = step;
    }
}

void lod_morph_plan_by_count(const lod_progressive *progressive, double ratio, lod_morph_plan *plan) {
    *plan = (lod_morph_plan){0};
    choose_steps(progressive, ratio, plan);
}

/* Error is not linear in a morph: a vertex that slides along a bump strays from it at once, and may come back. Out of
 * an exact level, or up a steep rise, a line would misjudge that, so those morphs get knots of their own. */
static void place_knots(lod_morph_plan *plan) {
    static const float shares[] = {1.0f / 256, 1.0f / 64, 1.0f / 16, 0.2f, 0.5f};
    const size_t count = sizeof shares / sizeof *shares;
    lod_error_curve *curve = &plan->curve;
    uint32_t spare = MAX_MORPH_CHECKPOINTS;
    for (uint32_t level = 0; level < plan->level_count; level++) {
        float error = plan->step_errors[plan->steps[level]];
        lod_error_curve_add(curve, (float)level, error);
        if (level + 1 == plan->level_count || plan->step_errors[plan->steps[level + 1]] <= STEEP_GROWTH * error)
            continue;
        for (size_t i = error > 0 ? count - 2 : 0; i < count && spare > 0; i++, spare--)
            lod_error_curve_add(curve, (float)level + shares[i], error);
    }
}

typedef struct knot_source {
    const lod_progressive *progressive;
    const lod_morph_plan *plan;
} knot_source;

static lod_status make_knot(const void *source, uint32_t knot, const lod_allocator *allocator, lod_mesh *mesh) {
    const knot_source *from = source;
    float stage = from->plan->curve.stages[knot], morph = stage - floorf(stage);
    (void)allocator; /* The progressive mesh has the same one. */
    return lod_progressive_blend(from->progressive, &from->plan->steps[(uint32_t)stage], morph, mesh);
}

static bool is_level(float stage) {
    return stage == floorf(stage);
}

/* Measures the knots inside morphs. The trace samples the full mesh less finely than the yardstick does, and no method
 * may claim less error than the yardstick finds, so the remaining checkpoints are spread over the levels. */
static lod_status measure_knots(const lod_setup *setup, const lod_yardstick *yardstick,
                                const lod_progressive *progressive, lod_morph_plan *plan) {
    lod_error_curve *curve = &plan->curve;
    lod_checkpoint checkpoints[LOD_CHECKPOINTS] = {0};
    lod_survey survey = {checkpoints, 0, make_knot, &(knot_source){progressive, plan}};
    uint32_t spare = LOD_CHECKPOINTS - (curve->count - plan->level_count), levels = plan->level_count - 1;
    for (uint32_t knot = 1; levels > 0 && knot < curve->count; knot++) {
        uint32_t level = (uint32_t)curve->stages[knot];
        if (!is_level(curve->stages[knot]) || level * spare / levels > (level - 1) * spare / levels)
            checkpoints[survey.count++] = (lod_checkpoint){.key = knot, .error = curve->errors[knot]};
    }
    lod_status status = lod_yardstick_survey(yardstick, &setup->parallel, &survey);
    for (uint32_t i = 0; i < survey.count; i++)
        curve->errors[checkpoints[i].key] = checkpoints[i].error;
    return status;
}

/* Keeps the running maximum, rising a little between every two knots. */
static void make_errors_rise(lod_error_curve *curve) {
    for (uint32_t knot = 1; knot < curve->count; knot++) {
        float least = 1 + (MIN_LEVEL_GROWTH - 1) * (curve->stages[knot] - curve->stages[knot - 1]);
        curve->errors[knot] = fmaxf(curve->errors[knot], curve->errors[knot - 1] * least);
    }
}

/* What the yardstick found at a level holds from that step on. */
static void raise_step_errors(const lod_progressive *progressive, lod_morph_plan *plan) {
    float *errors = plan->step_errors;
    for (uint32_t knot = 0; knot < plan->curve.count; knot++)
        if (is_level(plan->curve.stages[knot]))
            errors[plan->steps[(uint32_t)plan->curve.stages[knot]]] = plan->curve.errors[knot];
    for (uint32_t step = 1; step <= progressive->last_step; step++)
        errors[step] = fmaxf(errors[step], errors[step - 1]);
}

lod_status lod_morph_plan_by_error(const lod_setup *setup, const lod_model *model, lod_progressive *progressive,
                                   double ratio, lod_morph_plan *plan) {
    *plan = (lod_morph_plan){.step_errors =
                                 lod_pool_take(&progressive->pool, (size_t)progressive->last_step + 1, sizeof(float))};
    lod_yardstick yardstick;
    lod_status status = lod_yardstick_create(model, &setup->allocator, &yardstick);
    if (status == LOD_OK)
        status = plan->step_errors ? lod_trace(progressive, &yardstick, plan->step_errors) : LOD_NO_MEMORY;
    if (status == LOD_OK) {
        choose_steps(progressive, ratio, plan);
        place_knots(plan);
        status = measure_knots(setup, &yardstick, progressive, plan);
        make_errors_rise(&plan->curve);
        raise_step_errors(progressive, plan);
    }
    lod_yardstick_destroy(&yardstick);
    return status;
}

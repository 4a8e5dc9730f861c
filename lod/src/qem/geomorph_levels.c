#include "qem/geomorph_levels.h"

#include "error/hausdorff_incremental.h"
#include "mesh/model.h"

/* A morph is spread over the errors between two levels, so they must differ by this factor or it would be a jump. */
#define MIN_LEVEL_GROWTH 1.05f

/* Where the error grows by less than this factor, a straight line follows it across the morph. */
#define STEEP_GROWTH 1.5f

enum {
    MAX_MORPH_KEYS = LOD_MAX_MEASURED / 2
};

_Static_assert(LOD_MAX_LEVELS + MAX_MORPH_KEYS <= LOD_MAX_CURVE_KEYS, "every level and measurement is a key");

typedef struct planner {
    const lod_geomorph_def *def;
    lod_levels *levels;
    lod_hausdorff hausdorff;
    float *step_errors; /* For every step, never falling; or NULL. */
    uint32_t steps[LOD_MAX_LEVELS];
    bool widened[LOD_MAX_LEVELS];
} planner;

static uint32_t next_step(const lod_progressive *progressive, const float *errors, uint32_t from, double ratio) {
    uint32_t step = lod_progressive_find(progressive, (uint32_t)(ratio * progressive->steps[from].triangle_count));
    /* Go on until the error has grown as much as the triangles have fallen, since a morph that is spread over little
     * error is over in a few frames; and then for as long as that costs no more. */
    while (errors && step < progressive->last_step &&
           (errors[step] * ratio < errors[from] || errors[step + 1] == errors[step]))
        step++;
    return step;
}

static lod_status extract_levels(planner *plan) {
    const lod_geomorph_def *def = plan->def;
    lod_levels *levels = plan->levels;
    assert(def->ratio > 0 && def->ratio < 1);
    levels->count = 1;
    for (uint32_t step = 0; step < def->progressive->last_step && levels->count < LOD_MAX_LEVELS;) {
        step = next_step(def->progressive, plan->step_errors, step, def->ratio);
        plan->steps[levels->count++] = step;
    }
    lod_status status = LOD_OK;
    for (uint32_t i = 0; status == LOD_OK && i < levels->count; i++)
        status =
            lod_progressive_extract(def->progressive, plan->steps[i], &levels->meshes[i],
                                    plan->steps[i + (i + 1 < levels->count)], def->morphs ? &levels->targets[i] : NULL);
    return status == LOD_OK && def->preserves_area
               ? lod_levels_restore_area(&def->setup->allocator, def->model, levels, plan->widened)
               : status;
}

/* Error is not linear in a morph: a vertex that slides along a bump strays from it at once, and may come back. Out of
 * an exact level, or up a steep rise, a line would misjudge that, so those morphs get keys of their own. */
static void place_keys(const planner *plan) {
    static const float shares[] = {1.0f / 256, 1.0f / 64, 1.0f / 16, 0.2f, 0.5f};
    const size_t count = sizeof shares / sizeof *shares;
    lod_error_curve *curve = &plan->levels->curve;
    uint32_t spare = plan->def->morphs ? MAX_MORPH_KEYS : 0;
    for (uint32_t level = 0; level < plan->levels->count; level++) {
        float error = plan->step_errors[plan->steps[level]];
        lod_error_curve_add(curve, (float)level, error);
        if (level + 1 == plan->levels->count || plan->step_errors[plan->steps[level + 1]] <= STEEP_GROWTH * error)
            continue;
        for (size_t i = error > 0 ? count - 2 : 0; i < count && spare > 0; i++, spare--)
            lod_error_curve_add(curve, (float)level + shares[i], error);
    }
}

static lod_status make_key_mesh(const void *source, uint32_t key, const lod_allocator *allocator, lod_mesh *mesh) {
    const lod_levels *levels = source;
    uint32_t level = (uint32_t)levels->curve.stages[key];
    lod_status status = lod_mesh_copy(allocator, &levels->meshes[level], mesh);
    for (uint32_t v = 0; status == LOD_OK && v < mesh->vertex_count; v++)
        mesh->vertices[v] =
            lod_vertex_morph(&mesh->vertices[v], &levels->targets[level][v], levels->curve.stages[key] - (float)level);
    return status;
}

static bool is_level(float stage) {
    return stage == floorf(stage);
}

/* Measures the keys inside morphs, and the levels that have been widened. The incremental measure samples the full mesh
 * less finely than the whole one and knows nothing of layers, and no method may claim less error than the whole one
 * finds. So the remaining measurements are spread over the levels. */
static lod_status measure_keys(const planner *plan) {
    lod_error_curve *curve = &plan->levels->curve;
    lod_measurement measurements[LOD_MAX_CURVE_KEYS] = {0};
    lod_measurement_set set = {.measurements = measurements, .make = make_key_mesh, .source = plan->levels};
    uint32_t spare = LOD_MAX_MEASURED - (curve->count - plan->levels->count), levels = plan->levels->count - 1;
    for (uint32_t key = 1; levels > 0 && key < curve->count; key++) {
        uint32_t level = (uint32_t)curve->stages[key];
        bool whole = is_level(curve->stages[key]);
        if (!whole || plan->widened[level] || plan->def->model->clearances ||
            level * spare / levels > (level - 1) * spare / levels)
            measurements[set.count++] = (lod_measurement){
                .mesh = whole ? &plan->levels->meshes[level] : NULL, .key = key, .error = curve->errors[key]};
    }
    lod_status status = lod_hausdorff_measure(&plan->hausdorff, &plan->def->setup->parallel, &set);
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

static lod_status measure_steps(planner *plan, lod_pool *pool) {
    const lod_geomorph_def *def = plan->def;
    plan->step_errors = lod_pool_take(pool, (size_t)def->progressive->last_step + 1, sizeof(float));
    lod_status status = lod_hausdorff_create(pool, def->model, &def->model->mesh, &plan->hausdorff);
    return status == LOD_OK ? lod_hausdorff_per_step(def->progressive, &plan->hausdorff, plan->step_errors) : status;
}

lod_status lod_geomorph_build(const lod_geomorph_def *def, lod_levels *levels, lod_report *report) {
    planner plan = {.def = def, .levels = levels};
    if (def->setup->policy != LOD_POLICY_ERROR)
        return extract_levels(&plan);
    lod_pool pool = lod_pool_create(&def->setup->allocator);
    double start = lod_cpu_ms();
    lod_status status = measure_steps(&plan, &pool);
    report->measure_ms += lod_cpu_ms() - start;
    if (status == LOD_OK)
        status = extract_levels(&plan);
    start = lod_cpu_ms();
    if (status == LOD_OK) {
        place_keys(&plan);
        status = measure_keys(&plan);
        make_errors_rise(&levels->curve);
    }
    report->measure_ms += lod_cpu_ms() - start;
    return lod_pool_finish(&pool, status);
}

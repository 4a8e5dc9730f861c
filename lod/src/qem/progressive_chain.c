#include "qem/progressive_chain.h"

#include <string.h>

#include "error/chain_error.h"
#include "error/level_spacing.h"
#include "qem/fitted_step.h"

#define FLAT_ESTIMATE 3e-5 /* Of the radius. Quadrics find this much on a plane. */
#define KNEE 2.0           /* A collapse that multiplies the estimate by this ends a level. */
#define LEAST_SAVING 0.93  /* Of the triangles, for a level that ends at a knee. */
#define MORPH_GROWTH 1.1   /* A morph is spread over the errors between two levels, so they must differ by this much. */

typedef struct builder {
    const lod_chain_def *def;
    const lod_model *model;
    lod_pool pool;
    lod_qem_def qem;
    lod_progressive progressive;
    lod_step_source source;
    uint32_t count;
    lod_step_mesh steps[LOD_MAX_LEVELS];
    lod_measurement measured[LOD_MAX_LEVELS];
} builder;

static lod_status simplify(builder *b, lod_report *report) {
    const lod_setup *setup = b->def->setup;
    b->model = setup->models[b->def->model];
    b->pool = lod_pool_create(&setup->allocator);
    b->qem = (lod_qem_def){.model = b->model, .normal_weight = b->def->normal_weight};
    lod_status status = lod_qem_simplify(&b->qem, &setup->allocator, &b->progressive);
    if (status != LOD_OK)
        return status;
    lod_report_coarsest(report, setup, b->def->model, b->progressive.steps[b->progressive.last_step].triangle_count);
    return lod_step_source_create(&b->pool, &b->qem, &b->progressive, b->def->preserves_area, &b->source);
}

static lod_status finish(builder *b, lod_status status) {
    for (uint32_t i = 0; i < b->count; i++)
        lod_step_mesh_destroy(&b->pool.allocator, &b->steps[i]);
    lod_progressive_destroy(&b->progressive);
    return lod_pool_finish(&b->pool, status);
}

static double estimate_at(const builder *b, uint32_t step) {
    return greater(b->progressive.steps[step].estimate, FLAT_ESTIMATE * b->model->bounds.radius);
}

/* The best place for a level is just before the error jumps, as when a box has come down to its corners. */
static uint32_t settle_step(const builder *b, uint32_t from, uint32_t step) {
    const lod_step *steps = b->progressive.steps;
    for (uint32_t knee = from + 1; knee < step; knee++)
        if (steps[knee].triangle_count <= LEAST_SAVING * steps[from].triangle_count &&
            estimate_at(b, knee + 1) > KNEE * estimate_at(b, knee))
            return knee;
    while (step < b->progressive.last_step && estimate_at(b, step + 1) == estimate_at(b, 0))
        step++;
    return step;
}

static void plan_steps(builder *b) {
    const lod_chain_def *def = b->def;
    const lod_progressive *progressive = &b->progressive;
    const uint32_t full = progressive->steps[0].triangle_count;
    /* Without errors to go by, any count may be asked for. */
    bool settles = def->setup->policy == LOD_POLICY_ERROR && (def->ratio == 0 || def->morphs);
    double size = full;
    for (b->count = 1; b->count < def->most_levels && size > LOD_MIN_TRIANGLES;) {
        uint32_t from = b->steps[b->count - 1].step;
        size = size == full && def->finest_share > 0 ? def->finest_share * full
                                                     : lod_next_level_size(def->ratio, size, full);
        uint32_t step = lod_progressive_find(progressive, (uint32_t)size);
        if (step <= from)
            continue;
        step = settles ? settle_step(b, from, step) : step;
        size = settles || def->morphs ? progressive->steps[step].triangle_count : size;
        b->steps[b->count++].step = step;
    }
}

/* Morphing levels get the quick order. Measured, it draws as fast. */
static void make_level(void *context, uint32_t level) {
    builder *b = context;
    lod_step_mesh *own = &b->steps[level];
    lod_status status = lod_fit_step(&b->source, own->step, own);
    if (status == LOD_OK && own->step > 0)
        status = lod_step_mesh_optimize(&b->pool.allocator, b->def->morphs, own);
    b->measured[level] =
        (lod_measurement){.mesh = &own->mesh, .triangles = lod_mesh_triangles(&own->mesh), .status = status};
}

static lod_status make_levels(builder *b) {
    lod_parallel_for(&b->def->setup->parallel, b->count, make_level, b);
    for (uint32_t i = 0; i < b->count; i++)
        if (b->measured[i].status != LOD_OK)
            return b->measured[i].status;
    return LOD_OK;
}

/* Hands over the meshes that are kept, with their morph targets. */
static lod_status take_levels(builder *b, const bool *kept, lod_levels *levels) {
    lod_status status = LOD_OK;
    for (uint32_t i = 0, next; status == LOD_OK && i < b->count; i = next) {
        lod_step_mesh *own = &b->steps[i];
        for (next = i + 1; next < b->count && !kept[next];)
            next++;
        if (b->def->morphs) {
            lod_vertex *targets = levels->targets[levels->count] =
                lod_allocate(&b->pool.allocator, own->mesh.vertex_count, sizeof *targets);
            status = targets ? lod_progressive_targets(&b->progressive, own, next < b->count ? &b->steps[next] : own,
                                                       targets)
                             : LOD_NO_MEMORY;
        }
        levels->errors[levels->count] = b->measured[i].error;
        levels->meshes[levels->count++] = own->mesh;
        own->mesh = (lod_mesh){0};
    }
    return status;
}

static lod_status measure_and_take_levels(builder *b, lod_levels *levels) {
    const lod_chain_def *def = b->def;
    lod_chain_measurer measurer;
    bool kept[LOD_MAX_LEVELS];
    lod_pool_destroy(&b->pool);
    if (!def->morphs)
        lod_progressive_destroy(&b->progressive);
    lod_status status =
        lod_measure_chain(def->setup, b->model,
                          &(lod_measurement_set){.measurements = b->measured + 1, .count = b->count - 1}, &measurer);
    if (status == LOD_OK) {
        lod_choose_levels(&(lod_measurement_set){.measurements = b->measured, .count = b->count},
                          def->morphs ? MORPH_GROWTH : 1, def->ratio == 0, kept);
        status = take_levels(b, kept, levels);
    }
    levels->measured = true;
    lod_progressive_destroy(&b->progressive);
    if (status == LOD_OK && def->morphs)
        status = lod_measure_morphs(&measurer, levels);
    return lod_pool_finish(&measurer.pool, status);
}

lod_status lod_progressive_chain_build(const lod_chain_def *def, lod_levels *levels, lod_report *report) {
    assert(def->ratio >= 0 && def->ratio < 1 && def->most_levels <= LOD_MAX_LEVELS && !levels->count);
    builder b = {.def = def};
    lod_status status = simplify(&b, report);
    if (status == LOD_OK) {
        plan_steps(&b);
        status = make_levels(&b);
    }
    if (status == LOD_OK && def->setup->policy == LOD_POLICY_ERROR) {
        double start = lod_cpu_ms();
        status = measure_and_take_levels(&b, levels);
        report->measure_ms += lod_cpu_ms() - start;
    } else if (status == LOD_OK) {
        bool kept[LOD_MAX_LEVELS];
        memset(kept, true, sizeof kept);
        status = take_levels(&b, kept, levels);
    }
    return finish(&b, status);
}

lod_status lod_progressive_chain_extract(const lod_chain_def *def, uint32_t max_triangles, lod_extraction *extraction) {
    builder b = {.def = def, .count = 1};
    lod_status status = simplify(&b, &extraction->report);
    if (status == LOD_OK) {
        b.steps[0].step = lod_progressive_find(&b.progressive, max_triangles);
        status = make_levels(&b);
    }
    if (status == LOD_OK)
        status = lod_measure_meshes(def->setup, b.model, &(lod_measurement_set){.measurements = b.measured, .count = 1},
                                    &extraction->report);
    if (status == LOD_OK) {
        extraction->error = b.measured[0].error;
        extraction->mesh = b.steps[0].mesh;
        b.steps[0].mesh = (lod_mesh){0};
    }
    return finish(&b, status);
}

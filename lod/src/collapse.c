/* Continuous LOD from a progressive mesh with geomorphs (Hoppe 1996). Closely spaced steps of it are uploaded once,
 * each in cache order and with the places that its vertices have reached by the next. The vertex shader slides them
 * there, so that when the next step takes over the two surfaces are the same. */
#include "chains.h"
#include "mesh.h"
#include "methods.h"
#include "model.h"
#include "simplifier.h"
#include "trace.h"

/* A morph is spread over the errors between two levels, so they must differ by this factor or it would be a jump. */
#define MIN_ERROR_GROWTH 1.05f

enum {
    MORPH,
    RATIO,
    NORMAL_WEIGHT,
    OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [MORPH] = {.name = "morph",
               .initial = 1,
               .max = 1,
               .whole = true,
               .choices = lod_switch_names,
               .help = "slide vertices between steps instead of jumping"},
    [RATIO] = {.name = "ratio",
               .initial = 0.84,
               .min = 0.5,
               .max = 0.9,
               .help = "triangles of each uploaded step over the one before"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
};

typedef struct plan {
    lod_progressive progressive;
    float *step_errors; /* For every step; NULL under the distance policy. */
    uint32_t count;
    uint32_t steps[LOD_MAX_LEVELS]; /* The levels to upload. */
    float errors[LOD_MAX_LEVELS];
} plan;

static uint32_t next_step(const plan *p, uint32_t from, double ratio) {
    const lod_progressive *progressive = &p->progressive;
    uint32_t step = lod_progressive_find(progressive, (uint32_t)(ratio * progressive->steps[from].triangle_count));
    const float *errors = p->step_errors;
    /* Go on until the error has grown, and then for as long as that costs no more. */
    while (errors && step < progressive->last_step &&
           (errors[step] < errors[from] * MIN_ERROR_GROWTH || errors[step + 1] == errors[step]))
        step++;
    return step;
}

static void choose_steps(plan *p, double ratio) {
    p->count = 1;
    for (uint32_t step = 0; step < p->progressive.last_step && p->count < LOD_MAX_LEVELS; p->count++) {
        step = next_step(p, step, ratio);
        p->steps[p->count] = step;
    }
    for (uint32_t level = 0; level < p->count; level++)
        p->errors[level] = p->step_errors ? p->step_errors[p->steps[level]] : LOD_UNMEASURED;
}

static lod_status make_step(const void *source, uint32_t step, const lod_allocator *allocator, lod_mesh *mesh) {
    (void)allocator; /* The record has the same one. */
    return lod_progressive_extract(source, step, mesh, 0, NULL);
}

/* The trace samples the full mesh less finely than the yardstick does, and no method may claim less error than the
 * yardstick finds. So the levels are measured whole as well, at evenly spread checkpoints. */
static lod_status confirm_errors(const lod_setup *setup, const lod_yardstick *yardstick, plan *p) {
    lod_checkpoint checkpoints[LOD_CHECKPOINTS] = {0};
    uint32_t levels[LOD_CHECKPOINTS];
    lod_survey survey = {checkpoints, (uint32_t)lesser(p->count - 1, LOD_CHECKPOINTS), make_step, &p->progressive};
    for (uint32_t i = 0; i < survey.count; i++) {
        levels[i] = (i + 1) * (p->count - 1) / survey.count;
        checkpoints[i] = (lod_checkpoint){.key = p->steps[levels[i]], .error = p->errors[levels[i]]};
    }
    lod_status status = lod_yardstick_survey(yardstick, &setup->parallel, &survey);
    for (uint32_t i = 0; i < survey.count; i++)
        p->errors[levels[i]] = checkpoints[i].error;
    for (uint32_t level = 1; level < p->count; level++)
        p->errors[level] = fmaxf(p->errors[level], p->errors[level - 1] * MIN_ERROR_GROWTH);
    return status;
}

static lod_status measure_plan(const lod_setup *setup, const lod_model *model, plan *p) {
    lod_yardstick yardstick;
    lod_status status = lod_yardstick_create(model, &setup->allocator, &yardstick);
    p->step_errors = lod_pool_take(&p->progressive.pool, (size_t)p->progressive.last_step + 1, sizeof(float));
    if (status == LOD_OK)
        status = p->step_errors ? lod_trace(&p->progressive, &yardstick, p->step_errors) : LOD_NO_MEMORY;
    if (status == LOD_OK) {
        choose_steps(p, setup->options[RATIO]);
        status = confirm_errors(setup, &yardstick, p);
    }
    lod_yardstick_destroy(&yardstick);
    return status;
}

/* Destroy the plan's progressive mesh even if this fails. */
static lod_status make_plan(const lod_setup *setup, uint32_t index, plan *p, lod_report *report) {
    const lod_model *model = setup->models[index];
    *p = (plan){0};
    lod_status status = lod_simplify(model, &setup->allocator, (float)setup->options[NORMAL_WEIGHT], &p->progressive);
    if (status != LOD_OK)
        return status;
    lod_report_coarsest(report, setup, index, p->progressive.steps[p->progressive.last_step].triangle_count);
    if (setup->policy != LOD_POLICY_ERROR) {
        choose_steps(p, setup->options[RATIO]);
        return LOD_OK;
    }
    double start = lod_cpu_ms();
    status = measure_plan(setup, model, p);
    report->measure_ms += lod_cpu_ms() - start;
    return status;
}

static lod_status build_levels(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report) {
    plan p;
    lod_status status = make_plan(setup, model, &p, report);
    for (uint32_t i = 0; status == LOD_OK && i < p.count; i++) {
        levels->errors[levels->count++] = p.errors[i];
        status = lod_progressive_extract(&p.progressive, p.steps[i], &levels->meshes[i], p.steps[i + (i + 1 < p.count)],
                                         setup->options[MORPH] > 0 ? &levels->targets[i] : NULL);
    }
    lod_progressive_destroy(&p.progressive);
    return status;
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    return lod_chains_create(setup, build_levels, false, state, report);
}

static uint32_t choose_by_error(const lod_chain *chain, float max_error, lod_instance *instance) {
    uint32_t level = lod_coarsest_within(chain->errors, chain->count, max_error);
    instance->error = chain->errors[level];
    if (chain->morphs && level + 1 < chain->count && max_error > 0) {
        instance->morph = (max_error - instance->error) / (chain->errors[level + 1] - instance->error);
        instance->error = max_error;
    }
    return level;
}

/* The count at which a level takes over: halfway from the one before, so that on average the count asked for is the
 * count drawn. */
static float takeover_count(const lod_chain *chain, uint32_t level) {
    return ((float)chain->index_counts[level - (level > 0)] + (float)chain->index_counts[level]) / 6;
}

static uint32_t choose_by_count(const lod_chain *chain, float triangles, lod_instance *instance) {
    uint32_t level = lod_chain_level_with(chain, triangles);
    if (level + 1 < chain->count && triangles <= takeover_count(chain, level + 1))
        level++;
    instance->error = LOD_UNMEASURED;
    if (chain->morphs && level + 1 < chain->count) {
        float start = takeover_count(chain, level);
        instance->morph = (float)clamp((start - triangles) / (start - takeover_count(chain, level + 1)), 0, 1);
    }
    return level;
}

static lod_status select_steps(void *state, const lod_frame *frame, lod_draw_list *list) {
    lod_chains *chains = state;
    const lod_setup *setup = chains->setup;
    for (const lod_visible *seen = frame->visible; seen < frame->visible + frame->visible_count; seen++) {
        const lod_chain *chain = &chains->chains[seen->model];
        lod_instance instance = {.object = seen->object};
        uint32_t level;
        if (setup->policy == LOD_POLICY_ERROR)
            level = choose_by_error(chain, seen->max_error, &instance);
        else
            level =
                choose_by_count(chain, lod_model_triangles_at(setup->models[seen->model], seen->resolution), &instance);
        lod_batch_add(&chains->batch, chain->first_slot + level, instance);
    }
    *list = lod_batch_finish(&chains->batch);
    return LOD_OK;
}

static lod_status extract(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    plan p;
    lod_status status = make_plan(setup, 0, &p, &extraction->report);
    if (status == LOD_OK && p.step_errors) {
        uint32_t step = lod_progressive_find(&p.progressive, max_triangles), level = 0;
        while (level + 1 < p.count && p.steps[level + 1] <= step)
            level++;
        extraction->error = fmaxf(p.step_errors[step], p.errors[level]);
        status = lod_progressive_extract(&p.progressive, step, &extraction->mesh, 0, NULL);
    }
    lod_progressive_destroy(&p.progressive);
    return status;
}

const lod_method lod_method_collapse = {.version = LOD_METHOD_VERSION,
                                        .name = "collapse",
                                        .help = "continuous LOD: a progressive mesh that morphs with distance",
                                        .options = options,
                                        .option_count = OPTION_COUNT,
                                        .create = create,
                                        .destroy = lod_chains_destroy,
                                        .select = select_steps,
                                        .extract = extract};

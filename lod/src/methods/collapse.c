/* Continuous LOD from a progressive mesh with geomorphs (Hoppe 1996). Closely spaced steps of it are uploaded once,
 * each in cache order and with the places that its vertices have reached by the next. The vertex shader slides them
 * there, so that when the next step takes over the two surfaces are the same. */
#include "core/vec.h"
#include "error/hausdorff.h"
#include "foliage/cards.h"
#include "mesh/model.h"
#include "methods/options.h"
#include "qem/geomorph_levels.h"
#include "qem/simplifier.h"
#include "select/chains.h"

#define LONGEST_MORPH 1.5f /* As a factor in the error allowed, and so in distance. */

enum {
    MORPH,
    RATIO,
    NORMAL_WEIGHT,
    PRESERVE_AREA,
    IMPOSTOR,
    OPTION_COUNT = IMPOSTOR + LOD_IMPOSTOR_OPTION_COUNT
};

static const lod_option options[OPTION_COUNT] = {
    [MORPH] = LOD_SWITCH_OPTION("morph", 1, "slide vertices between steps instead of jumping"),
    [RATIO] = {.name = "ratio",
               .initial = 0.81,
               .min = 0.5,
               .max = 0.9,
               .help = "triangles of each uploaded step over the one before"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    [PRESERVE_AREA] = LOD_PRESERVE_AREA_OPTION,
    [IMPOSTOR] = LOD_IMPOSTOR_OPTIONS,
};

/* Destroy the progressive mesh even if this fails. */
static lod_status simplify(const lod_setup *setup, uint32_t index, lod_progressive *progressive, lod_report *report) {
    lod_status status = lod_qem_simplify(
        &(lod_qem_def){.model = setup->models[index], .normal_weight = (float)setup->options[NORMAL_WEIGHT]},
        &setup->allocator, progressive);
    if (status == LOD_OK)
        lod_report_coarsest(report, setup, index, progressive->steps[progressive->last_step].triangle_count);
    return status;
}

static lod_status build_levels(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report) {
    lod_progressive progressive;
    const lod_geomorph_def def = {setup,
                                  setup->models[model],
                                  &progressive,
                                  setup->options[RATIO],
                                  setup->options[MORPH] > 0,
                                  setup->options[PRESERVE_AREA] > 0};
    lod_status status = simplify(setup, model, &progressive, report);
    if (status == LOD_OK)
        status = lod_geomorph_build(&def, levels, report);
    lod_progressive_destroy(&progressive);
    return status;
}

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    lod_thinning thinning = {setup->options[PRESERVE_AREA] * setup->options[RATIO], LOD_MAX_LEVELS,
                             setup->options[MORPH] > 0};
    return lod_chains_build(setup, model, build_levels, thinning, built, report);
}

/* A level whose successor is far worse holds still until the switch is near. Morphing sooner would spoil the picture
 * and save no triangle. Returns the error that the morph is to reach. */
static float pace_morph(const lod_error_curve *curve, uint32_t key, float max_error) {
    uint32_t first = key, next = key + 1;
    while (curve->stages[first] > floorf(curve->stages[key]))
        first--;
    while (curve->stages[next] < curve->stages[first] + 1)
        next++;
    float from = curve->errors[first], to = curve->errors[next], start = to / LONGEST_MORPH;
    return start <= from ? max_error
                         : fminf(max_error, from + (to - from) * fmaxf(max_error - start, 0) / (to - start));
}

static uint32_t choose_by_error(const lod_chain *chain, float max_error, lod_instance *instance) {
    const lod_error_curve *curve = &chain->curve;
    uint32_t key = lod_coarsest_within(curve->errors, curve->count, max_error), level = (uint32_t)curve->stages[key];
    instance->error = curve->errors[key];
    if (chain->morphs && key + 1 < curve->count && max_error > 0) {
        max_error = pace_morph(curve, key, max_error);
        while (curve->errors[key] > max_error)
            key--;
        float share = (max_error - curve->errors[key]) / (curve->errors[key + 1] - curve->errors[key]);
        instance->morph = curve->stages[key] - (float)level + share * (curve->stages[key + 1] - curve->stages[key]);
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
    const lod_setup *setup = chains->base.setup;
    for (const lod_visible *seen = frame->visible; seen < frame->visible + frame->visible_count; seen++) {
        const lod_chain *chain = lod_chain_of(chains, seen->model);
        if (lod_impostor_is_within(&chain->impostor, seen->max_error)) {
            lod_batch_add(&chains->base.batch, chain->first_slot + chain->count,
                          (lod_instance){.object = seen->object, .error = chain->impostor.error});
            continue;
        }
        for (; chain; chain = chain->next) {
            lod_instance instance = {.object = seen->object};
            uint32_t level;
            if (setup->policy == LOD_POLICY_ERROR)
                level = choose_by_error(chain, seen->max_error, &instance);
            else
                level = choose_by_count(
                    chain, chain->share * lod_model_triangles_at(setup->models[seen->model], seen->resolution),
                    &instance);
            lod_batch_add(&chains->base.batch, chain->first_slot + level, instance);
        }
    }
    *list = lod_batch_finish(&chains->base.batch);
    return LOD_OK;
}

/* Cards have only their levels to offer. */
static lod_status extract_level(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    lod_setup still = *setup;
    still.options[MORPH] = 0;
    lod_built_model built = {0};
    lod_status status = build(&still, 0, &built, &extraction->report);
    status = status == LOD_OK ? lod_chains_extract(&still, &built, max_triangles, extraction) : status;
    lod_built_model_free_meshes(&setup->allocator, &built);
    return status;
}

/* The progressive mesh has every triangle count, not only those of the levels. */
static lod_status extract_step(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    const lod_model *model = setup->models[0];
    bool preserves_area = setup->options[PRESERVE_AREA] > 0, has_cards = false;
    lod_status status = preserves_area ? lod_model_has_cards(&setup->allocator, model, &has_cards) : LOD_OK;
    if (status != LOD_OK || has_cards)
        return has_cards ? extract_level(setup, max_triangles, extraction) : status;
    lod_progressive progressive;
    lod_levels levels = {.count = 2};
    status = simplify(setup, 0, &progressive, &extraction->report);
    if (status == LOD_OK)
        status = lod_progressive_extract(&progressive, lod_progressive_find(&progressive, max_triangles),
                                         &levels.meshes[1], 0, NULL);
    lod_progressive_destroy(&progressive);
    if (status == LOD_OK && preserves_area)
        status = lod_levels_restore_area(&setup->allocator, model, &levels, NULL);
    extraction->mesh = levels.meshes[1];
    lod_measurement measured = {.mesh = &extraction->mesh,
                                .error = setup->policy == LOD_POLICY_ERROR ? 0 : LOD_UNMEASURED};
    if (status == LOD_OK && setup->policy == LOD_POLICY_ERROR)
        status = lod_measure_meshes(setup, model, &(lod_measurement_set){.measurements = &measured, .count = 1},
                                    &extraction->report);
    extraction->error = measured.error;
    if (status != LOD_OK)
        lod_mesh_destroy(&setup->allocator, &extraction->mesh);
    return status;
}

LOD_BUILTIN(collapse, .method.help = "continuous LOD: a progressive mesh that morphs with distance",
            .method.options = options, .method.option_count = OPTION_COUNT, .method.select = select_steps,
            LOD_CHAIN_FUNCTIONS, .build = build, .attach = lod_chains_attach, .extract_unbuilt = extract_step,
            .first_impostor_option = IMPOSTOR, .selection_options = LOD_IMPOSTOR_OPTION_BITS(IMPOSTOR));

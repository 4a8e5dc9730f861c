/* Continuous LOD from a progressive mesh with geomorphs (Hoppe 1996). Some steps of it are uploaded once,
 * each in cache order and with the places that its vertices have reached by the next. The vertex shader slides them
 * there, so that when the next step takes over the two surfaces are the same. */
#include "core/vec.h"
#include "foliage/cards.h"
#include "mesh/model.h"
#include "methods/options.h"
#include "qem/progressive_chain.h"
#include "select/chains.h"

#define LONGEST_MORPH 1.18 /* As a factor in the error allowed, and so in distance. */
#define EVEN_RATIO 0.81    /* Unless a ratio is given: for thinned cards, and under the distance policy. */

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
    [RATIO] = LOD_RATIO_OPTION,
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    [PRESERVE_AREA] = LOD_PRESERVE_AREA_OPTION,
    [IMPOSTOR] = LOD_IMPOSTOR_OPTIONS,
};

static lod_chain_def define_chain(const lod_setup *setup, uint32_t model) {
    double ratio = setup->options[RATIO] == 0 && setup->policy != LOD_POLICY_ERROR ? EVEN_RATIO : setup->options[RATIO];
    return (lod_chain_def){.setup = setup,
                           .model = model,
                           .normal_weight = (float)setup->options[NORMAL_WEIGHT],
                           .ratio = ratio,
                           .most_levels = LOD_MAX_LEVELS,
                           .morphs = setup->options[MORPH] > 0,
                           .preserves_area = setup->options[PRESERVE_AREA] > 0};
}

static lod_status build_levels(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report) {
    const lod_chain_def def = define_chain(setup, model);
    return lod_progressive_chain_build(&def, levels, report);
}

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    double ratio = setup->options[RATIO] > 0 ? setup->options[RATIO] : EVEN_RATIO;
    lod_thinning thinning = {setup->options[PRESERVE_AREA] * ratio, LOD_MAX_LEVELS, setup->options[MORPH] > 0};
    return lod_chains_build(setup, model, &(lod_chains_def){.build = build_levels, .thinning = thinning}, built,
                            report);
}

/* A morph into a level starts once that level is allowed, and is soon over. Half way, a mesh has the triangles of one
 * level and nearly the error of the next, so the less time it spends there the better. */
static uint32_t choose_by_error(const lod_chain *chain, float max_error, lod_instance *instance) {
    uint32_t level = lod_coarsest_within(chain->errors, chain->count, max_error);
    float start = instance->error = chain->errors[level], end = (float)LONGEST_MORPH * start;
    if (!chain->morphs || level == 0 || max_error >= end)
        return level;
    end = level + 1 < chain->count ? fminf(end, chain->errors[level + 1]) : end;
    instance->morph = (max_error - start) / (end - start);
    return level - 1;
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
    lod_chain_def def = define_chain(setup, 0);
    def.morphs = false;
    return lod_progressive_chain_extract(&def, max_triangles, extraction);
}

LOD_BUILTIN(collapse, .method.help = "continuous LOD: a progressive mesh that morphs with distance",
            .method.options = options, .method.option_count = OPTION_COUNT, .method.select = select_steps,
            LOD_CHAIN_FUNCTIONS, .build = build, .attach = lod_chains_attach, .extract_unbuilt = extract_step,
            .first_impostor_option = IMPOSTOR, .selection_options = LOD_IMPOSTOR_OPTION_BITS(IMPOSTOR));

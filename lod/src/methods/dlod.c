/* Discrete levels of detail (Clark 1976), as a good engine ships them: a chain of simplified meshes, switched with
 * hysteresis and optionally cross-faded by dithering. */
#include <string.h>

#include "error/hausdorff.h"
#include "mesh/mesh.h"
#include "mesh/model.h"
#include "methods/options.h"
#include "qem/simplifier.h"
#include "select/chains.h"
#include "simplify/simplify.h"

enum {
    LEVELS,
    RATIO,
    HYSTERESIS,
    FADE,
    FADE_FRAMES,
    SOURCE,
    NORMAL_WEIGHT,
    PRESERVE_AREA,
    IMPOSTOR,
    OPTION_COUNT = IMPOSTOR + LOD_IMPOSTOR_OPTION_COUNT
};

enum {
    FROM_MESHOPT,
    FROM_COLLAPSE,
    FROM_ARTIST,
    FROM_BEST
};

static const char *const source_names[] = {"meshopt", "collapse", "authored", "best"};

static const lod_option options[OPTION_COUNT] = {
    [LEVELS] = {.name = "levels",
                .initial = 0,
                .min = 0,
                .max = LOD_MAX_LEVELS,
                .whole = true,
                .help = "most levels, the full mesh included; 0 goes on to the coarsest"},
    [RATIO] = {.name = "ratio",
               .initial = 0.5,
               .min = 0.05,
               .max = 0.9,
               .help = "each level's triangles over the one before"},
    [HYSTERESIS] = {.name = "hysteresis",
                    .initial = 0.1,
                    .min = 0,
                    .max = 0.5,
                    .help = "margin before switching to a coarser level"},
    [FADE] = LOD_SWITCH_OPTION("fade", 0, "cross-fade by dithering, drawing both levels"),
    [FADE_FRAMES] = {.name = "fade-frames",
                     .initial = 8,
                     .min = 1,
                     .max = 240,
                     .whole = true,
                     .help = "frames that a cross-fade lasts"},
    [SOURCE] = {.name = "source",
                .initial = FROM_BEST,
                .max = FROM_BEST,
                .whole = true,
                .choices = source_names,
                .help = "the simplifier that makes the levels (best is collapse's), or the model's own levels"},
    [NORMAL_WEIGHT] = LOD_NORMAL_WEIGHT_OPTION,
    [PRESERVE_AREA] = LOD_PRESERVE_AREA_OPTION,
    [IMPOSTOR] = LOD_IMPOSTOR_OPTIONS,
};

static uint32_t most_levels(const lod_setup *setup) {
    return setup->options[LEVELS] > 0 ? (uint32_t)setup->options[LEVELS] : LOD_MAX_LEVELS;
}

static bool is_authored(const lod_setup *setup, const lod_model *model) {
    return setup->options[SOURCE] == FROM_ARTIST && model->authored_count > 0;
}

static bool switches_by_height(const lod_setup *setup, const lod_model *model) {
    return is_authored(setup, model) && model->screen_heights[0] > 0;
}

static lod_status copy_levels(const lod_setup *setup, const lod_model *model, lod_levels *levels) {
    lod_status status = LOD_OK;
    for (uint32_t i = 0; status == LOD_OK && i <= model->authored_count && i < most_levels(setup); i++)
        status = lod_mesh_copy(&setup->allocator, i ? &model->authored[i - 1] : &model->mesh,
                               &levels->meshes[levels->count++]);
    return status;
}

/* meshoptimizer simplifies each level from the one before. Measured, that needs a fifth fewer triangles for the same
 * error than starting from the full mesh each time. */
static lod_status simplify_levels(const lod_setup *setup, const lod_model *model, const lod_progressive *progressive,
                                  lod_levels *levels) {
    const lod_mesh *full = &model->mesh;
    lod_status status = lod_mesh_copy(&setup->allocator, full, &levels->meshes[levels->count++]);
    double target = lod_mesh_triangles(full);
    while (status == LOD_OK && levels->count < most_levels(setup) && target > LOD_MIN_TRIANGLES) {
        target = greater(target * setup->options[RATIO], LOD_MIN_TRIANGLES);
        lod_mesh *level = &levels->meshes[levels->count];
        if (progressive)
            status = lod_progressive_extract(progressive, lod_progressive_find(progressive, (uint32_t)target), level, 0,
                                             NULL);
        else
            status = lod_simplify(
                &setup->allocator,
                &(lod_simplify_def){model, level - 1, (uint32_t)target, (float)setup->options[NORMAL_WEIGHT], NULL},
                level);
        bool stuck = lod_mesh_triangles(level) > 2 * target;
        if (level->index_count > 0 && level->index_count < level[-1].index_count)
            levels->count++;
        else
            lod_mesh_destroy(&setup->allocator, level);
        if (stuck)
            break;
    }
    return status;
}

/* An artist's level may also be no smaller than the one before. */
static bool is_useless(const lod_measurement_set *set, uint32_t index, const lod_levels *kept) {
    const lod_measurement *own = &set->measurements[index];
    if (own->triangles >= lod_mesh_triangles(&kept->meshes[kept->count - 1]))
        return true;
    return lod_measurement_is_dominated(set, index);
}

/* Measures the levels and, unless the artist says where they switch, drops each that another matches. */
static lod_status measure_levels(const lod_setup *setup, const lod_model *model, lod_levels *levels,
                                 lod_report *report) {
    lod_measurement measurements[LOD_MAX_LEVELS] = {0};
    lod_measurement_set set = {
        .measurements = measurements, .count = levels->count - 1, .distance_alone = is_authored(setup, model)};
    for (uint32_t i = 0; i < set.count; i++)
        measurements[i].mesh = &levels->meshes[i + 1];
    lod_status status = lod_measure_meshes(setup, model, &set, report);
    levels->count = 1;
    lod_error_curve_add(&levels->curve, 0, 0);
    for (uint32_t i = 0; status == LOD_OK && i < set.count; i++) {
        lod_mesh mesh = levels->meshes[i + 1];
        levels->meshes[i + 1] = (lod_mesh){0};
        if (!switches_by_height(setup, model) && is_useless(&set, i, levels)) {
            lod_mesh_destroy(&setup->allocator, &mesh);
        } else {
            lod_error_curve_add(&levels->curve, (float)levels->count, measurements[i].error);
            levels->meshes[levels->count++] = mesh;
        }
    }
    return status;
}

static lod_status build_levels(const lod_setup *setup, uint32_t index, lod_levels *levels, lod_report *report) {
    const lod_model *model = setup->models[index];
    bool authored = is_authored(setup, model), from_collapse = setup->options[SOURCE] != FROM_MESHOPT && !authored;
    lod_progressive progressive = {0};
    lod_status status = LOD_OK;
    if (from_collapse)
        status = lod_qem_simplify(&(lod_qem_def){.model = model, .normal_weight = (float)setup->options[NORMAL_WEIGHT]},
                                  &setup->allocator, &progressive);
    if (status == LOD_OK)
        status = authored ? copy_levels(setup, model, levels)
                          : simplify_levels(setup, model, from_collapse ? &progressive : NULL, levels);
    lod_progressive_destroy(&progressive);
    if (status == LOD_OK && !authored && setup->options[PRESERVE_AREA] > 0)
        status = lod_levels_restore_area(&setup->allocator, model, levels, NULL);
    if (status != LOD_OK)
        return status;
    if (!authored && levels->count != (uint32_t)setup->options[LEVELS])
        lod_report_coarsest(report, setup, index, lod_mesh_triangles(&levels->meshes[levels->count - 1]));
    return setup->policy == LOD_POLICY_ERROR ? measure_levels(setup, model, levels, report) : LOD_OK;
}

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    bool thins = setup->options[PRESERVE_AREA] > 0 && !is_authored(setup, setup->models[model]);
    lod_thinning thinning = {.ratio = thins ? setup->options[RATIO] : 0, .most_levels = most_levels(setup)};
    return lod_chains_build(setup, model, build_levels, thinning, built, report);
}

typedef struct object_history {
    uint32_t next_frame; /* The frame after the last that saw it. */
    uint8_t level, old_level;
    uint8_t fade_left; /* Frames that still draw old_level. */
} object_history;

typedef struct dlod_history {
    uint32_t frame;           /* From 1, so that zeroed objects count as unseen. */
    object_history objects[]; /* For each object, one for each of its chains. */
} dlod_history;

static size_t history_size(const lod_chains *chains) {
    return (size_t)chains->base.setup->object_count * chains->most_chains * sizeof(object_history);
}

static void reset(void *state) {
    const lod_chains *chains = state;
    dlod_history *history = chains->history;
    history->frame = 1;
    memset(history->objects, 0, history_size(chains));
}

static lod_status attach(void *state, lod_report *report) {
    lod_chains *chains = state;
    const lod_setup *setup = chains->base.setup;
    if ((setup->options[FADE] > 0 ? lod_chains_attach_fading : lod_chains_attach)(state, report) != LOD_OK)
        return LOD_NO_MEMORY;
    chains->history = lod_pool_take(&chains->base.object_pool, 1, sizeof(dlod_history) + history_size(chains));
    if (!chains->history)
        return LOD_NO_MEMORY;
    reset(chains);
    return LOD_OK;
}

/* The level that the policy asks for when it is stricter by `margin`. */
static uint32_t wanted_level(const lod_chains *chains, const lod_chain *chain, const lod_visible *seen, float margin) {
    const lod_model *model = chains->base.setup->models[seen->model];
    if (lod_impostor_is_within(&lod_chain_of(chains, seen->model)->impostor, seen->max_error * (1 - margin)))
        return chain->count;
    if (switches_by_height(chains->base.setup, model)) {
        uint32_t level = 0;
        while (level + 1 < chain->count && seen->screen_height < model->screen_heights[level] * (1 - margin))
            level++;
        return level;
    }
    if (chains->base.setup->policy == LOD_POLICY_ERROR)
        return lod_coarsest_within(chain->curve.errors, chain->count, seen->max_error * (1 - margin));
    float triangles = chain->share * lod_model_triangles_at(model, seen->resolution);
    return lod_chain_level_with(chain, triangles / (1 - margin));
}

/* Refining is immediate. Coarsening waits for the margin, and for a fade in progress. */
static void switch_level(const lod_chains *chains, const lod_chain *chain, const lod_visible *seen, uint8_t fade_frames,
                         object_history *object) {
    uint32_t level = wanted_level(chains, chain, seen, 0);
    if (level > object->level) {
        level =
            object->fade_left ? 0 : wanted_level(chains, chain, seen, (float)chains->base.setup->options[HYSTERESIS]);
        level = level > object->level ? level : object->level;
    }
    if (level == object->level)
        return;
    if (level == object->old_level && object->fade_left) { /* Turn the fade round where it stands. */
        object->fade_left = (uint8_t)(fade_frames - 1 - object->fade_left);
    } else {
        object->fade_left = fade_frames;
    }
    object->old_level = object->level;
    object->level = (uint8_t)level;
}

static inline void add_level(lod_batch *batch, const lod_chain *chain, uint32_t level, uint32_t object, float fade) {
    bool is_mesh = level < chain->count;
    if (is_mesh || chain->impostor.error > 0) /* The first chain's impostor stands for the second too. */
        lod_batch_add(batch, chain->first_slot + level + (fade != 0 ? chain->count + 1 : 0),
                      (lod_instance){.object = object,
                                     .fade = fade,
                                     .error = is_mesh ? lod_level_error(&chain->curve, level) : chain->impostor.error});
}

/* A shadow map's texels are the same size at any distance, so there is nothing to waver about. */
static void select_for_other_pass(lod_chains *chains, const lod_frame *frame) {
    for (const lod_visible *seen = frame->visible; seen < frame->visible + frame->visible_count; seen++)
        for (const lod_chain *chain = lod_chain_of(chains, seen->model); chain; chain = chain->next)
            add_level(&chains->base.batch, chain, wanted_level(chains, chain, seen, 0), seen->object, 0);
}

static void select_for_camera(lod_chains *chains, const lod_frame *frame) {
    dlod_history *history = chains->history;
    uint8_t fade_frames = chains->base.setup->options[FADE] > 0 ? (uint8_t)chains->base.setup->options[FADE_FRAMES] : 0;
    for (const lod_visible *seen = frame->visible; seen < frame->visible + frame->visible_count; seen++) {
        object_history *object = &history->objects[(size_t)seen->object * chains->most_chains];
        for (const lod_chain *chain = lod_chain_of(chains, seen->model); chain; chain = chain->next, object++) {
            if (object->next_frame == history->frame)
                switch_level(chains, chain, seen, fade_frames, object);
            else /* It has just come into view, so there is nothing to switch from. */
                *object = (object_history){.level = (uint8_t)wanted_level(chains, chain, seen, 0)};
            object->next_frame = history->frame + 1;
            float fade = 0;
            if (object->fade_left) {
                assert(object->fade_left <= fade_frames && object->old_level != object->level);
                fade = 1 - (float)object->fade_left-- / (float)(fade_frames + 1);
                add_level(&chains->base.batch, chain, object->old_level, seen->object, -fade);
            }
            add_level(&chains->base.batch, chain, object->level, seen->object, fade);
        }
    }
    history->frame++;
}

static lod_status select_levels(void *state, const lod_frame *frame, lod_draw_list *list) {
    lod_chains *chains = state;
    (frame->view->pass ? select_for_other_pass : select_for_camera)(chains, frame);
    *list = lod_batch_finish(&chains->base.batch);
    return LOD_OK;
}

LOD_BUILTIN(dlod, .method.help = "discrete LOD: switches along a chain of simplified meshes", .method.options = options,
            .method.option_count = OPTION_COUNT, .method.uses_history = true, .method.reset = reset,
            .method.select = select_levels, LOD_CHAIN_FUNCTIONS, .build = build, .attach = attach,
            .first_impostor_option = IMPOSTOR,
            .selection_options = 1u << HYSTERESIS | 1u << FADE | 1u << FADE_FRAMES |
                                 LOD_IMPOSTOR_OPTION_BITS(IMPOSTOR));

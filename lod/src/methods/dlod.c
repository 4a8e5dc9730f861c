/* Discrete levels of detail (Clark 1976), as a good engine ships them: a chain of simplified meshes, switched with
 * hysteresis and optionally cross-faded by dithering. */
#include <string.h>

#include "error/level_spacing.h"
#include "mesh/model.h"
#include "mesh/thin_parts.h"
#include "methods/options.h"
#include "qem/progressive_chain.h"
#include "select/chains.h"
#include "simplify/simplify.h"

#define HALF 0.5
#define CARD_RATIO 0.64 /* Of thinned cards, unless a ratio is given. */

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
    BAKE = IMPOSTOR + LOD_IMPOSTOR_OPTION_COUNT,
    OPTION_COUNT
};

enum {
    FROM_MESHOPT,
    FROM_COLLAPSE,
    FROM_ARTIST,
    FROM_BEST
};

static const char *const source_names[] = {"meshopt", "collapse", "authored", "best"};
static const char *const bake_names[] = {"off", "normals"};

static const lod_option options[OPTION_COUNT] = {
    [LEVELS] = {.name = "levels",
                .initial = 0,
                .min = 0,
                .max = LOD_MAX_LEVELS,
                .whole = true,
                .help = "most levels, the full mesh included; 0 goes on to the coarsest"},
    [RATIO] = LOD_RATIO_OPTION,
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
    [BAKE] = {.name = "bake",
              .max = 1,
              .whole = true,
              .choices = bake_names,
              .help = "bake the full mesh's normals and materials into maps for the coarse levels"},
};

static uint32_t most_levels(const lod_setup *setup) {
    return setup->options[LEVELS] > 0 ? (uint32_t)setup->options[LEVELS] : LOD_MAX_LEVELS;
}

/* A chain of a given length halves, unless it is told otherwise. */
static double ratio_of(const lod_setup *setup) {
    return setup->options[RATIO] == 0 && setup->options[LEVELS] > 0 ? HALF : setup->options[RATIO];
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
static lod_status simplify_levels(const lod_setup *setup, const lod_model *model, lod_levels *levels) {
    const lod_mesh *full = &model->mesh;
    lod_status status = lod_mesh_copy(&setup->allocator, full, &levels->meshes[levels->count++]);
    double target = lod_mesh_triangles(full);
    while (status == LOD_OK && levels->count < most_levels(setup) && target > LOD_MIN_TRIANGLES) {
        target = lod_next_level_size(ratio_of(setup), target, lod_mesh_triangles(full));
        lod_mesh *level = &levels->meshes[levels->count];
        status = lod_simplify(
            &setup->allocator,
            &(lod_simplify_def){model, level - 1, (uint32_t)target, (float)setup->options[NORMAL_WEIGHT], NULL}, level);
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

static lod_status restore_area(const lod_allocator *allocator, const lod_model *model, lod_levels *levels) {
    lod_pool pool = lod_pool_create(allocator);
    lod_area_source source;
    lod_status status = lod_area_source_create(&pool, &model->mesh, &model->border, &source);
    for (uint32_t i = 1; status == LOD_OK && i < levels->count; i++)
        status = lod_restore_area(allocator, &source, NULL, &levels->meshes[i]);
    return lod_pool_finish(&pool, status);
}

/* An artist's levels may be in any order of size and error, and all stay if the artist says where they switch. */
static void choose_authored(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                            bool *kept) {
    for (uint32_t i = 0, fewest = LOD_NONE; i < set->count; i++) {
        uint32_t triangles = set->measurements[i].triangles;
        kept[i] =
            i == 0 || switches_by_height(setup, model) || (triangles < fewest && !lod_measurement_is_dominated(set, i));
        fewest = kept[i] ? triangles : fewest;
    }
}

/* Only those that state no error are measured, and by their distance alone. */
static lod_status measure_authored(const lod_setup *setup, const lod_model *model, const lod_measurement_set *later,
                                   lod_report *report) {
    lod_measurement unknown[LOD_MAX_AUTHORED_LEVELS] = {{0}};
    lod_measurement_set set = {.measurements = unknown, .distance_alone = true};
    for (uint32_t i = 0; i < later->count; i++)
        if (model->stated_errors[i] == 0)
            unknown[set.count++] = later->measurements[i];
    lod_status status = set.count ? lod_measure_meshes(setup, model, &set, report) : LOD_OK;
    for (uint32_t i = 0, next = 0; i < later->count; i++) {
        lod_measurement *own = &later->measurements[i];
        own->triangles = lod_mesh_triangles(own->mesh);
        own->error = model->stated_errors[i] > 0 ? model->stated_errors[i] : unknown[next++].error;
    }
    return status;
}

static lod_status measure_levels(const lod_setup *setup, const lod_model *model, lod_levels *levels,
                                 lod_report *report) {
    lod_measurement measurements[LOD_MAX_LEVELS] = {{.triangles = lod_mesh_triangles(&model->mesh)}};
    const lod_measurement_set all = {.measurements = measurements, .count = levels->count},
                              later = {.measurements = measurements + 1, .count = all.count - 1};
    for (uint32_t i = 1; i < all.count; i++)
        measurements[i].mesh = &levels->meshes[i];
    bool authored = is_authored(setup, model), kept[LOD_MAX_LEVELS];
    lod_status status = (authored ? measure_authored : lod_measure_meshes)(setup, model, &later, report);
    if (status != LOD_OK)
        return status;
    if (authored)
        choose_authored(setup, model, &all, kept);
    else
        lod_choose_levels(&all, 1, ratio_of(setup) == 0, kept);
    levels->count = 0;
    levels->measured = true;
    for (uint32_t i = 0; i < all.count; i++) {
        lod_mesh mesh = levels->meshes[i];
        levels->meshes[i] = (lod_mesh){0};
        if (kept[i]) {
            levels->errors[levels->count] = measurements[i].error;
            levels->meshes[levels->count++] = mesh;
        } else {
            lod_mesh_destroy(&setup->allocator, &mesh);
        }
    }
    return LOD_OK;
}

static lod_chain_def chain_def(const lod_setup *setup, uint32_t model) {
    return (lod_chain_def){.setup = setup,
                           .model = model,
                           .normal_weight = (float)setup->options[NORMAL_WEIGHT],
                           .ratio = ratio_of(setup),
                           .most_levels = most_levels(setup),
                           .preserves_area = setup->options[PRESERVE_AREA] > 0};
}

static lod_status build_levels(const lod_setup *setup, uint32_t index, lod_levels *levels, lod_report *report) {
    const lod_model *model = setup->models[index];
    bool authored = is_authored(setup, model);
    const lod_chain_def def = chain_def(setup, index);
    if (!authored && setup->options[SOURCE] != FROM_MESHOPT)
        return lod_progressive_chain_build(&def, levels, report);
    lod_status status = authored ? copy_levels(setup, model, levels) : simplify_levels(setup, model, levels);
    if (status == LOD_OK && !authored && def.preserves_area)
        status = restore_area(&setup->allocator, model, levels);
    if (status != LOD_OK)
        return status;
    if (!authored && levels->count != (uint32_t)setup->options[LEVELS])
        lod_report_coarsest(report, setup, index, lod_mesh_triangles(&levels->meshes[levels->count - 1]));
    return setup->policy == LOD_POLICY_ERROR ? measure_levels(setup, model, levels, report) : LOD_OK;
}

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    bool generates = !is_authored(setup, setup->models[model]), thins = generates && setup->options[PRESERVE_AREA] > 0;
    double ratio = ratio_of(setup) > 0 ? ratio_of(setup) : CARD_RATIO;
    const lod_chain_def baked = chain_def(setup, model);
    const lod_chains_def def = {build_levels,
                                generates && setup->options[BAKE] > 0 ? &baked : NULL,
                                {.ratio = thins ? ratio : 0, .most_levels = most_levels(setup)}};
    return lod_chains_build(setup, model, &def, built, report);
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
        /* An artist sets them for the model's own size, not for all the room that its motion takes. */
        const float height = seen->screen_height * (model->bounds.radius / model->posed_bounds.radius);
        uint32_t level = 0;
        while (level + 1 < chain->count && height < model->screen_heights[level] * (1 - margin))
            level++;
        return level;
    }
    if (chains->base.setup->policy == LOD_POLICY_ERROR)
        return lod_coarsest_within(chain->errors, chain->count, seen->max_error * (1 - margin));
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
    if (is_mesh || chain->impostor.error > 0) /* The first chain's impostor stands for the others too. */
        lod_batch_add(batch, chain->first_slot + level + (fade != 0 ? chain->count + 1 : 0),
                      (lod_instance){.object = object,
                                     .fade = fade,
                                     .error = is_mesh ? chain->errors[level] : chain->impostor.error});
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

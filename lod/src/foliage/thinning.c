/* Thinning fixes the area, which is what distance cannot see. What it leaves wrong is where the leaves are, and that is
 * a distance: so these levels are measured, and chosen, by the same yardstick as any others. */
#include "foliage/thinning.h"

#include "error/hausdorff.h"
#include "foliage/card_hierarchy.h"
#include "foliage/cards.h"
#include "mesh/model.h"

/* A morph is spread over the errors between two levels, so they must differ by this much. */
#define MORPH_GROWTH 1.1f

static lod_status make_level(const void *bunches, uint32_t count, const lod_allocator *allocator, lod_mesh *mesh) {
    return lod_bunches_mesh(bunches, allocator, (const uint32_t[]){count, count}, mesh, NULL);
}

static void plan_counts(const lod_bunches *bunches, const lod_thinning *def, lod_survey *survey) {
    double count = bunches->cards.count, fewest = greater(LOD_FEWEST_CARDS, bunches->fewest);
    double ratio = lesser(def->ratio, pow(fewest / count, 1.0 / LOD_CHECKPOINTS));
    while (count > fewest && survey->count < LOD_CHECKPOINTS && survey->count + 1 < def->most_levels) {
        count = greater(floor(count * ratio), fewest);
        survey->checkpoints[survey->count++].key = (uint32_t)count;
    }
}

/* Drops each level that a later one is nearly as good as. */
static void keep_useful(lod_survey *survey, float growth) {
    uint32_t first = survey->count;
    for (uint32_t i = survey->count; i-- > 0;)
        if (first == survey->count || survey->checkpoints[i].error * growth < survey->checkpoints[first].error)
            survey->checkpoints[--first] = survey->checkpoints[i];
    survey->checkpoints += first;
    survey->count -= first;
}

lod_status lod_thin(const lod_setup *setup, const lod_model *cards, const lod_thinning *def, lod_levels *levels,
                    lod_report *report) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_bunches bunches;
    lod_checkpoint checkpoints[LOD_CHECKPOINTS] = {0};
    lod_survey survey = {checkpoints, 0, make_level, &bunches};
    lod_status status = lod_bunches_create(&pool, &cards->mesh, &bunches);
    if (status == LOD_OK)
        plan_counts(&bunches, def, &survey);
    bool measures = setup->policy == LOD_POLICY_ERROR;
    if (status == LOD_OK && measures) {
        status = lod_survey_model(setup, cards, &survey, report);
        keep_useful(&survey, def->morphs ? MORPH_GROWTH : 1);
    }
    lod_checkpoint level = {.key = bunches.cards.count};
    for (uint32_t i = 0; status == LOD_OK && i <= survey.count; i++) {
        lod_checkpoint next = i < survey.count ? survey.checkpoints[i] : level;
        status = lod_bunches_mesh(&bunches, &setup->allocator, (const uint32_t[]){level.key, next.key},
                                  &levels->meshes[levels->count++], def->morphs ? &levels->targets[i] : NULL);
        if (measures)
            lod_error_curve_add(&levels->curve, (float)i, level.error);
        level = next;
    }
    lod_pool_destroy(&pool);
    return status;
}

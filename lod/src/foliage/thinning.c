/* Thinning fixes the area, which is what distance cannot see. What it leaves wrong is where the leaves are, and that is
 * a distance: so these levels are measured, and chosen, by the Hausdorff distance. A card is meant to stand for others,
 * so it is not held to their looks. */
#include "foliage/thinning.h"

#include "error/measure.h"
#include "foliage/card_hierarchy.h"
#include "foliage/cards.h"
#include "mesh/model.h"

/* A morph is spread over the errors between two levels, so they must differ by this much. */
#define MORPH_GROWTH 1.1f

static lod_status make_level(const void *tree, uint32_t count, const lod_allocator *allocator, lod_mesh *mesh) {
    return lod_card_hierarchy_mesh(tree, allocator, (const uint32_t[]){count, count}, mesh, NULL);
}

static void plan_counts(const lod_card_hierarchy *tree, const lod_thinning *def, lod_measurement_set *set) {
    double count = tree->cards.count, fewest = greater(LOD_FEWEST_CARDS, tree->fewest);
    double ratio = lesser(def->ratio, pow(fewest / count, 1.0 / LOD_MAX_MEASURED));
    while (count > fewest && set->count < LOD_MAX_MEASURED && set->count + 1 < def->most_levels) {
        count = greater(floor(count * ratio), fewest);
        set->measurements[set->count++].key = (uint32_t)count;
    }
}

/* Drops each level that a later one is nearly as good as. */
static void keep_useful(lod_measurement_set *set, float growth) {
    uint32_t first = set->count;
    for (uint32_t i = set->count; i-- > 0;)
        if (first == set->count || set->measurements[i].error * growth < set->measurements[first].error)
            set->measurements[--first] = set->measurements[i];
    set->measurements += first;
    set->count -= first;
}

lod_status lod_thin_cards(const lod_setup *setup, const lod_model *cards, const lod_thinning *def, lod_levels *levels,
                          lod_report *report) {
    assert(def->ratio > 0 && def->ratio < 1 && !levels->count);
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_card_hierarchy tree;
    lod_measurement measurements[LOD_MAX_MEASURED] = {0};
    lod_measurement_set set = {measurements, 0, make_level, &tree, true};
    lod_status status = lod_card_hierarchy_create(&pool, &cards->mesh, &tree);
    if (status == LOD_OK)
        plan_counts(&tree, def, &set);
    bool measures = levels->measured = setup->policy == LOD_POLICY_ERROR;
    if (status == LOD_OK && measures) {
        status = lod_measure_meshes(setup, cards, &set, report);
        keep_useful(&set, def->morphs ? MORPH_GROWTH : 1);
    }
    lod_measurement level = {.key = tree.cards.count};
    for (uint32_t i = 0; status == LOD_OK && i <= set.count; i++) {
        lod_measurement next = i < set.count ? set.measurements[i] : level;
        status = lod_card_hierarchy_mesh(&tree, &setup->allocator, (const uint32_t[]){level.key, next.key},
                                         &levels->meshes[levels->count++], def->morphs ? &levels->targets[i] : NULL);
        levels->errors[i] = level.error;
        level = next;
    }
    return lod_pool_finish(&pool, status);
}

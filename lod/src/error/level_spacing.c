#include "error/level_spacing.h"

#include "mesh/model.h"

#define LONGEST_STEP 0.5 /* As ratios of triangles. */
#define SHORTEST_STEP 0.8
#define SMALL_STEP 0.6 /* Below FEW_TRIANGLES, a draw costs more than the triangles that a closer level would save. */
#define FEW_TRIANGLES 48.0
/* What a level must save, in the logarithm of the triangles times that of the error: to be worth a draw, and to be
 * worth the memory of the full mesh. */
#define DRAW_PRICE 0.012
#define MEMORY_PRICE 0.25

/* The length of a step, in logarithms, goes with the cube root of its price. */
double lod_next_level_size(double ratio, double triangles, uint32_t full_triangles) {
    if (ratio == 0)
        ratio = triangles < FEW_TRIANGLES ? SMALL_STEP
                                          : lesser(pow(LONGEST_STEP, cbrt(triangles / full_triangles)), SHORTEST_STEP);
    return greater(ratio * triangles, LOD_MIN_TRIANGLES);
}

static uint32_t next_kept(const bool *kept, uint32_t level, uint32_t count) {
    do
        level++;
    while (level < count && !kept[level]);
    return level;
}

/* Returns the level that saves the least for its price, or 0 if all save enough. The last always stays. */
static uint32_t find_least_useful(const lod_measurement_set *set, const bool *kept) {
    const lod_measurement *all = set->measurements;
    uint32_t found = 0;
    double least = 1;
    for (uint32_t before = 0, own = next_kept(kept, 0, set->count), after;
         own < set->count && (after = next_kept(kept, own, set->count)) < set->count; before = own, own = after) {
        double saved = log((double)all[before].triangles / all[own].triangles) *
                       log((double)all[after].error / all[own].error),
               worth = saved / (DRAW_PRICE + MEMORY_PRICE * all[own].triangles / all[0].triangles);
        found = worth < least ? own : found;
        least = lesser(least, worth);
    }
    return found;
}

void lod_choose_levels(const lod_measurement_set *set, double least_growth, bool earns, bool *kept) {
    assert(set->count > 0 && least_growth >= 1);
    const lod_measurement *all = set->measurements;
    for (uint32_t i = set->count, later = LOD_NONE; i-- > 1;) {
        kept[i] = later == LOD_NONE || all[i].error * least_growth < all[later].error;
        later = kept[i] ? i : later;
    }
    kept[0] = true;
    for (uint32_t level; earns && (level = find_least_useful(set, kept));)
        kept[level] = false;
}

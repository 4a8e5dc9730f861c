#include "chains/level_choice.h"

#define MOST_TRIANGLES 0.8 /* Of the level before. */
/* What a level must save, in the logarithm of the triangles times that of the distances that it serves: to be worth a
 * mesh of its own, and to be worth the memory of the full mesh. */
#define LEVEL_PRICE 0.03
#define MEMORY_PRICE 0.25

static double param(const char *name, double fallback) {
    return getenv(name) ? atof(getenv(name)) : fallback;
}

/* The share of the distances that lie beyond a level's switch, in logarithms. */
static double span_beyond(const viewing *v, double error) {
    const gap_range gaps = tradeoff_range(v);
    const double k = param("K", 0.001), gap = clamp(viewing_gap(v, error), gaps.nearest, gaps.furthest);
    return (1 - pow(gap / gaps.furthest, k)) / k * pow(gaps.furthest / 20, k);
}

/* By dynamic programming: gains[n][i] is the most that n levels after the first save, when the last is level i. */
uint32_t levels_choose(const viewing *v, const offered_level *offered, uint32_t count,
                       uint32_t chosen[CHAIN_MAX_LEVELS]) {
    assert(count > 0 && count <= MAX_OFFERED_LEVELS);
    double gains[CHAIN_MAX_LEVELS][MAX_OFFERED_LEVELS];
    uint32_t before[CHAIN_MAX_LEVELS][MAX_OFFERED_LEVELS] = {{0}}, best = 0, last = 0;
    for (uint32_t i = 0; i < count; i++)
        gains[0][i] = i ? -INFINITY : 0;
    for (uint32_t n = 1; n < CHAIN_MAX_LEVELS; n++) {
        for (uint32_t i = 0; i < count; i++) {
            const double span = span_beyond(v, offered[i].error),
                         price = LEVEL_PRICE + MEMORY_PRICE * offered[i].triangles / offered->triangles;
            gains[n][i] = -INFINITY;
            for (uint32_t k = 0; k < i; k++) {
                const double gain = gains[n - 1][k] + log(offered[k].triangles / offered[i].triangles) * span - price;
                if (offered[i].triangles <= MOST_TRIANGLES * offered[k].triangles && gain > gains[n][i]) {
                    gains[n][i] = gain;
                    before[n][i] = k;
                }
            }
            if (gains[n][i] > gains[best][last]) {
                best = n;
                last = i;
            }
        }
    }
    for (uint32_t n = best + 1; n-- > 0; last = before[n][last])
        chosen[n] = last;
    return best + 1;
}

#include "chains/level_choice.h"

#define MOST_TRIANGLES 0.8 /* Of the level before. */
/* The share of the mean triangles that a level must save: to be worth a mesh of its own, and to be worth the memory of
 * the full mesh. */
#define LEVEL_PRICE 0.005
#define MEMORY_PRICE 0.04
#define PRICE_RANGE 1e4 /* Of FLIP, either way from that at which it costs as much as the triangles. */
enum {
    LEAST_RINGS = 2, /* That a level serves. */
    HALVINGS = 14
};

typedef struct step {
    double cost; /* With this as the last level. */
    uint32_t before, ring;
} step;

typedef struct chooser {
    field field;
    judged_chain offered;
    tradeoff_point asked;
    uint32_t first_rings[MAX_OFFERED_LEVELS];
    /* Over the rings from each on, if one level were drawn in all of them. */
    double copies[MAX_RINGS + 1], flips[MAX_OFFERED_LEVELS][MAX_RINGS + 1];
    step steps[CHAIN_MAX_LEVELS][MAX_OFFERED_LEVELS];
} chooser;

static double tail_cost(const chooser *c, double flip_price, uint32_t level, uint32_t first_ring) {
    return c->copies[first_ring] * c->offered.levels[level].triangles + flip_price * c->flips[level][first_ring];
}

static step best_step(const chooser *c, double flip_price, uint32_t place, uint32_t level) {
    const judged_level *all = c->offered.levels;
    const double price = c->asked.triangles * (LEVEL_PRICE + MEMORY_PRICE * all[level].triangles / all->triangles);
    step best = {.cost = INFINITY};
    for (uint32_t before = 0; before < level && all[level].triangles <= MOST_TRIANGLES * all[before].triangles;
         before++) {
        const step *last = &c->steps[place - 1][before];
        const uint32_t first = (uint32_t)greater(before ? last->ring + LEAST_RINGS : 0, c->first_rings[level]);
        for (uint32_t i = first; isfinite(last->cost) && i < c->field.count; i++) {
            const double cost =
                last->cost + price + tail_cost(c, flip_price, level, i) - tail_cost(c, flip_price, before, i);
            best = cost < best.cost ? (step){cost, before, i} : best;
        }
    }
    return best;
}

/* By dynamic programming, for the least of the triangles plus FLIP at this price. */
static chosen_levels choose_at(chooser *c, const viewing *v, double flip_price) {
    uint32_t last_place = 0, level = 0;
    for (uint32_t place = 0; place < CHAIN_MAX_LEVELS; place++) {
        for (uint32_t i = 0; i < c->offered.count; i++) {
            c->steps[place][i] = place ? best_step(c, flip_price, place, i) : (step){.cost = i ? INFINITY : 0};
            if (c->steps[place][i].cost < c->steps[last_place][level].cost) {
                last_place = place;
                level = i;
            }
        }
    }
    chosen_levels chosen = {.count = last_place + 1, .point.pixel_error = v->pixel_error};
    for (uint32_t place = chosen.count, end = c->field.count; place-- > 0;) {
        const step *own = &c->steps[place][level];
        const double gap =
            sqrt(c->field.rings[own->ring].gap * (own->ring ? c->field.rings[own->ring - 1].gap : c->field.rings->gap));
        chosen.levels[place] = level;
        chosen.errors[place] = place ? greater(gap / viewing_gap(v, 1), c->offered.levels[level].error) : 0;
        chosen.point.triangles += (c->copies[own->ring] - c->copies[end]) * c->offered.levels[level].triangles;
        chosen.point.flip += c->flips[level][own->ring] - c->flips[level][end];
        end = own->ring;
        level = own->before;
    }
    return chosen;
}

static bool tabulate(chooser *c, tradeoff_reference *reference, problem *p) {
    for (uint32_t i = c->field.count; i-- > 0;)
        c->copies[i] = c->copies[i + 1] + c->field.rings[i].copies;
    for (uint32_t level = 0; level < c->offered.count; level++) {
        judged_level *own = &c->offered.levels[level];
        uint32_t *first = &c->first_rings[level];
        for (*first = c->field.count;
             *first > 0 && c->field.rings[*first - 1].gap >= viewing_gap(&reference->table->viewing, own->error);) {
            const ring *at = &c->field.rings[--*first];
            double flip;
            if (!tradeoff_level_flip(reference, own, at->gap, &flip, p))
                return false;
            c->flips[level][*first] = c->flips[level][*first + 1] + at->pixels * flip;
        }
    }
    return true;
}

bool levels_choose(tradeoff_reference *reference, judged_chain offered, tradeoff_point asked, chosen_levels *chosen,
                   problem *p) {
    assert(offered.count > 0 && offered.count <= MAX_OFFERED_LEVELS);
    const viewing *v = &reference->table->viewing;
    chooser *c = calloc(1, sizeof *c);
    if (!c)
        return FAIL_MEMORY(p);
    c->field = field_create(v);
    c->offered = offered;
    c->asked = asked;
    *chosen = (chosen_levels){.count = 1, .point = {v->pixel_error, offered.levels->triangles, 0}};
    const bool ok = tabulate(c, reference, p);
    const double even = asked.triangles / greater(asked.flip, 1e-6);
    double low = even / PRICE_RANGE, high = even * PRICE_RANGE;
    for (int i = 0; ok && i < HALVINGS; i++) {
        const double price = sqrt(low * high);
        const chosen_levels own = choose_at(c, v, price);
        *(own.point.flip <= asked.flip ? &high : &low) = price;
        if (own.point.flip <= asked.flip && own.point.triangles < chosen->point.triangles)
            *chosen = own;
    }
    free(c);
    return ok;
}

#include "import/level_assignment.h"

#include "import/core/level_names.h"

_Static_assert(ASSET_MAX_LEVELS <= 32, "levels are the bits of a word");

static chain_place place_of(const raw_mesh *d, const instance_list *instances, size_t index) {
    return d->tree.nodes.items[instances->items[index].node].place;
}

/* Gives each number in use its level. */
static bool rank_numbers(raw_mesh *d, const instance_list *instances, uint32_t ranks[LEVEL_NUMBERS], uint32_t *count,
                         uint32_t *highest) {
    bool used[LEVEL_NUMBERS] = {false};
    for (size_t i = 0; i < instances->count; i++)
        if (place_of(d, instances, i).family != ASSET_NONE)
            used[place_of(d, instances, i).number] = true;
    for (uint32_t number = 0; number < LEVEL_NUMBERS; number++) {
        ranks[number] = *count;
        *count += used[number];
        *highest = used[number] ? number : *highest;
    }
    return *count <= ASSET_MAX_LEVELS || RAW_FAIL(d, "it has more than %u levels of detail", ASSET_MAX_LEVELS);
}

/* The bit `own`, and those above it up to the family's next. */
static uint32_t levels_until_next(uint32_t family_levels, uint32_t own) {
    uint32_t levels = own;
    for (uint32_t bit = own << 1; bit && !(family_levels & bit); bit <<= 1)
        levels |= bit;
    return levels;
}

bool chain_find(raw_mesh *d, const instance_list *instances, chain *c) {
    *c = (chain){.level_count = 1};
    uint32_t ranks[LEVEL_NUMBERS], count = 0, highest = 0;
    if (!rank_numbers(d, instances, ranks, &count, &highest))
        return false;
    c->levels = calloc(instances->count + 1, sizeof *c->levels);
    uint32_t *families = calloc(count ? json_object_size(d->tree.families) : 1, sizeof *families);
    if (!c->levels || !families) {
        free(families);
        return FAIL_MEMORY(d->problem);
    }
    for (size_t i = 0; i < instances->count; i++) {
        chain_place part = place_of(d, instances, i);
        if (part.family == ASSET_NONE)
            continue;
        families[part.family] |= 1u << ranks[part.number];
        if (families[part.family] != 1u << ranks[part.number])
            c->level_count = count;
    }
    for (size_t i = 0; i < instances->count; i++) {
        chain_place part = place_of(d, instances, i);
        c->levels[i] = part.family == ASSET_NONE || c->level_count == 1
                           ? UINT32_MAX
                           : levels_until_next(families[part.family], 1u << ranks[part.number]);
    }
    free(families);
    if (count > c->level_count)
        raw_mesh_warn(d,
                      "%s: no name has two levels, as Rock_LOD0 and Rock_LOD1 do, so all its parts are drawn together",
                      d->path);
    else if (count > 1 && highest >= count)
        raw_mesh_warn(d, "%s: some of LOD0 to LOD%u are missing, so the %u that it has become levels 0 to %u", d->path,
                      highest, count, count - 1);
    return true;
}

static double radius_of(const raw_mesh *d, const raw_instance *instance) {
    box own = BOX_EMPTY;
    for (size_t i = raw_run_start(d, instance->runs.first); i < raw_run_start(d, instance->runs.end); i++) {
        const double *at = d->vertices.items[d->indices.items[i]].position;
        box_add(&own, (vec){at[0], at[1], at[2]});
    }
    return box_diagonal(affine_box(&instance->world, own)) / 2;
}

/* A negative one stands for a part that says nothing, and then the level says nothing. */
static void take_latest(double *latest, double own) {
    *latest = *latest < 0 || !(own > 0) ? -1 : greater(*latest, own);
}

stated_switch chain_stated_switch(const raw_mesh *d, const instance_list *instances, const chain *c, uint32_t level,
                                  double world_scale) {
    double error = 0, distance = 0, coverage_radius = 0;
    for (size_t i = 0; level > 0 && i < instances->count; i++) {
        if (!(c->levels[i] >> level & 1) || c->levels[i] & 1)
            continue;
        const tree_node *holder = &d->tree.nodes.items[d->tree.nodes.items[instances->items[i].node].holder];
        take_latest(&error, holder->error / world_scale);
        take_latest(&distance, holder->switch_distance / world_scale);
        take_latest(&coverage_radius,
                    holder->coverage > 0 ? radius_of(d, &instances->items[i]) / sqrtf(holder->coverage) : 0);
    }
    return (stated_switch){finite_float(greater(error, 0)), finite_float(greater(distance, 0)),
                           finite_float(greater(coverage_radius, 0))};
}

#include "import/level_assignment.h"

#include "import/core/level_names.h"

_Static_assert(ASSET_MAX_LEVELS <= 32, "levels are the bits of a word");

/* Gives each number in use its level. */
static bool rank_numbers(raw_mesh *d, uint32_t ranks[LEVEL_NUMBERS], uint32_t *count, uint32_t *highest) {
    bool used[LEVEL_NUMBERS] = {false};
    for (size_t i = 0; i < d->runs.count; i++)
        if (d->runs.items[i].style.part.family != ASSET_NONE)
            used[d->runs.items[i].style.part.number] = true;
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

bool chain_find(raw_mesh *d, chain *c) {
    *c = (chain){.level_count = 1};
    uint32_t ranks[LEVEL_NUMBERS], count = 0, highest = 0;
    if (!rank_numbers(d, ranks, &count, &highest))
        return false;
    c->run_levels = calloc(d->runs.count + 1, sizeof *c->run_levels);
    uint32_t *families = calloc(json_object_size(d->families) + 1, sizeof *families);
    if (!c->run_levels || !families) {
        free(families);
        return FAIL_MEMORY(d->problem);
    }
    for (size_t i = 0; i < d->runs.count; i++) {
        raw_level_name part = d->runs.items[i].style.part;
        if (part.family == ASSET_NONE)
            continue;
        families[part.family] |= 1u << ranks[part.number];
        if (families[part.family] != 1u << ranks[part.number])
            c->level_count = count;
    }
    for (size_t i = 0; i < d->runs.count; i++) {
        raw_level_name part = d->runs.items[i].style.part;
        c->run_levels[i] = part.family == ASSET_NONE || c->level_count == 1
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

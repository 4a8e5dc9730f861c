#include "select/chain_parts.h"

#include "bake/baked_levels.h"
#include "bake/plain_parts.h"
#include "foliage/cards.h"

typedef struct part_builder {
    const lod_setup *setup;
    uint32_t model;
    const lod_chains_def *def;
    lod_levels *next;
    lod_report *report;
} part_builder;

/* `bake` is NULL for a part that stays plain. */
static lod_status build_part(part_builder *b, const lod_model *part, const lod_bake_split *bake) {
    lod_setup own = *b->setup;
    own.models = &part;
    own.model_count = 1;
    lod_levels *levels = b->next++;
    const uint32_t stalled = b->report->stalled_triangles;
    lod_status status = b->def->build(&own, 0, levels, b->report);
    b->report->stalled_model = b->report->stalled_triangles != stalled ? b->model : b->report->stalled_model;
    if (status != LOD_OK || !bake)
        return status;
    lod_chain_def def = *b->def->bake;
    def.setup = &own;
    def.model = 0;
    return lod_bake_levels(&def, bake->double_sided, levels, b->report);
}

static lod_status build_body(part_builder *b, const lod_model *body) {
    if (!b->def->bake)
        return build_part(b, body, NULL);
    lod_bake_split split;
    lod_status status = lod_bake_split_create(&b->setup->allocator, body, &split);
    b->report->unbaked |= split.has_plain ? LOD_UNBAKED_MATERIAL : 0u;
    if (status == LOD_OK)
        status = build_part(b, split.baked ? split.baked : body, split.has_baked ? &split : NULL);
    if (status == LOD_OK && split.plain)
        status = build_part(b, split.plain, NULL);
    lod_bake_split_destroy(&split);
    return status;
}

lod_status lod_chains_build(const lod_setup *setup, uint32_t model, const lod_chains_def *def, lod_built_model *built,
                            lod_report *report) {
    part_builder b = {setup, model, def, built->chains, report};
    const bool thins = def->thinning.ratio > 0;
    lod_card_split split = {0};
    lod_status status =
        thins || def->bake ? lod_card_split_create(&setup->allocator, setup->models[model], &split) : LOD_OK;
    if (status == LOD_OK && (split.body || !split.cards))
        status = build_body(&b, split.body ? split.body : setup->models[model]);
    if (status == LOD_OK && split.cards)
        status = thins ? lod_thin_cards(setup, split.cards, &def->thinning, b.next, report)
                       : build_part(&b, split.cards, NULL);
    report->unbaked |= def->bake && split.cards ? LOD_UNBAKED_CARDS : 0u;
    lod_card_split_destroy(&split);
    return status;
}

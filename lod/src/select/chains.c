#include "select/chains.h"

#include <string.h>

#include "foliage/cards.h"
#include "mesh/mesh.h"
#include "mesh/model.h"

static void destroy_levels(const lod_allocator *allocator, lod_levels *levels) {
    for (uint32_t i = 0; i < LOD_MAX_LEVELS; i++) {
        lod_mesh_destroy(allocator, &levels->meshes[i]);
        lod_release(allocator, levels->targets[i]);
    }
}

/* There must be room. */
static void append(const lod_mesh *mesh, lod_mesh *all) {
    for (uint32_t index = 0; index < mesh->index_count; index++)
        all->indices[all->index_count++] = all->vertex_count + mesh->indices[index];
    memcpy(all->vertices + all->vertex_count, mesh->vertices, mesh->vertex_count * sizeof(lod_vertex));
    all->vertex_count += mesh->vertex_count;
}

static lod_status upload(const lod_setup *setup, const lod_levels *levels, uint32_t *handle) {
    uint64_t vertex_count = 0, index_count = 0;
    for (uint32_t i = 0; i < levels->count; i++) {
        vertex_count += levels->meshes[i].vertex_count;
        index_count += levels->meshes[i].index_count;
    }
    if (index_count > UINT32_MAX)
        return LOD_NO_MEMORY;
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_mesh all = {0};
    all.vertices = lod_pool_take(&pool, vertex_count, sizeof(lod_vertex));
    all.indices = lod_pool_take(&pool, index_count, sizeof(uint32_t));
    lod_vertex *targets = levels->targets[0] ? lod_pool_take(&pool, vertex_count, sizeof *targets) : NULL;
    for (uint32_t i = 0; !pool.failed && i < levels->count; i++) {
        const lod_mesh *mesh = &levels->meshes[i];
        if (targets)
            memcpy(targets + all.vertex_count, levels->targets[i], mesh->vertex_count * sizeof *targets);
        append(mesh, &all);
    }
    lod_status status = LOD_NO_MEMORY;
    if (!pool.failed)
        status = setup->sink.add(setup->sink.user, &(lod_geometry){all, targets}, handle);
    lod_pool_destroy(&pool);
    return status;
}

/* Returns their number, and with NULL does no more. */
static uint32_t find_ranges(const lod_levels *levels, lod_draw common, lod_range *ranges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < levels->count; common.first_index += levels->meshes[i++].index_count)
        count += lod_ranges_of(&levels->meshes[i], (lod_range){common, i}, ranges ? ranges + count : NULL);
    return count;
}

/* Fills in one set of levels, or two. The caller destroys both, even if this fails. */
static lod_status build_model(const lod_setup *setup, const lod_chains_def *def, uint32_t model, lod_levels levels[2],
                              lod_report *report) {
    lod_crown crown = {0};
    bool thins = def->thinning.ratio > 0 && !(def->keeps_authored && setup->models[model]->authored_count);
    lod_status status = thins ? lod_crown_create(&setup->allocator, setup->models[model], &crown) : LOD_OK;
    report->crowns += crown.cards != NULL;
    if (status == LOD_OK && !crown.cards)
        status = def->build(setup, model, levels, report);
    if (status == LOD_OK && crown.body) {
        lod_setup body = *setup;
        body.models = (const lod_model *const *)&crown.body;
        body.model_count = 1;
        uint32_t stalled = report->stalled_triangles;
        status = def->build(&body, 0, levels++, report);
        report->stalled_model = report->stalled_triangles != stalled ? model : report->stalled_model;
    }
    if (status == LOD_OK && crown.cards)
        status = lod_thin(setup, crown.cards, &def->thinning, levels, report);
    lod_crown_destroy(&crown);
    return status;
}

static lod_status keep_chain(lod_chains *chains, const lod_levels *levels, const lod_model *model, lod_chain *chain) {
    chain->count = levels->count;
    chain->morphs = levels->targets[0] != NULL;
    chain->curve = levels->curve;
    chain->share = (float)((double)levels->meshes[0].index_count / model->mesh.index_count);
    for (uint32_t i = 0; i < levels->count; i++)
        chain->index_counts[i] = levels->meshes[i].index_count;
    chain->range_count = find_ranges(levels, (lod_draw){0}, NULL);
    chain->ranges = lod_pool_take(&chains->pool, (size_t)chain->range_count + 1, sizeof *chain->ranges);
    lod_status status = chain->ranges ? upload(chains->setup, levels, &chain->geometry) : LOD_NO_MEMORY;
    chain->uploaded = status == LOD_OK;
    if (status != LOD_OK)
        return status;
    find_ranges(levels,
                (lod_draw){.geometry = chain->geometry,
                           .material = model->material,
                           .flags = chain->morphs ? LOD_DRAW_MORPH : 0},
                chain->ranges);
    lod_ranges_sort(chain->ranges, chain->range_count);
    if (chain->impostor.error > 0)
        chain->ranges[chain->range_count++] = (lod_range){lod_impostor_draw(model, &chain->impostor), chain->count};
    return LOD_OK;
}

static lod_status add_model(lod_chains *chains, const lod_chains_def *def, uint32_t model, lod_report *report) {
    const lod_setup *setup = chains->setup;
    lod_chain *chain = &chains->chains[model];
    lod_levels levels[2] = {0};
    lod_status status = build_model(setup, def, model, levels, report);
    if (status == LOD_OK)
        status = lod_impostor_bake(setup, def->impostor_options, model, &chain->impostor);
    if (status == LOD_OK)
        status = keep_chain(chains, levels, setup->models[model], chain);
    if (status == LOD_OK && levels[1].count) {
        chains->most_chains = 2;
        chain->next = lod_pool_take(&chains->pool, 1, sizeof *chain);
        status = chain->next ? keep_chain(chains, &levels[1], setup->models[model], chain->next) : LOD_NO_MEMORY;
    }
    for (int i = 0; i < 2; i++)
        destroy_levels(&setup->allocator, &levels[i]);
    return status;
}

lod_status lod_chains_create_with(const lod_setup *setup, const lod_chains_def *def, void **state, lod_report *report) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_chains *chains = *state = lod_pool_take(&pool, 1, sizeof *chains);
    if (!chains)
        return LOD_NO_MEMORY;
    *chains =
        (lod_chains){.pool = pool, .setup = setup, .most_chains = 1, .object_pool = lod_pool_create(&setup->allocator)};
    chains->chains = lod_pool_take(&chains->pool, setup->model_count, sizeof(lod_chain));
    lod_status status = chains->chains ? LOD_OK : LOD_NO_MEMORY;
    for (uint32_t model = 0; status == LOD_OK && model < setup->model_count; model++)
        status = add_model(chains, def, model, report);
    return status;
}

lod_status lod_chains_create(const lod_setup *setup, lod_levels_builder *build, void **state, lod_report *report) {
    return lod_chains_create_with(setup, &(lod_chains_def){.build = build}, state, report);
}

static lod_status attach(lod_chains *chains, bool fading, lod_report *report) {
    const lod_setup *setup = chains->setup;
    uint32_t slot_count = 0, copies = fading ? 2 : 1;
    uint64_t range_count = 0, instance_count = (uint64_t)copies * chains->most_chains * setup->object_count;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        for (lod_chain *chain = &chains->chains[model]; chain; chain = chain->next) {
            chain->first_slot = slot_count;
            slot_count += copies * (chain->count + 1);
            range_count += (uint64_t)copies * chain->range_count;
        }
    }
    report->max_instances = (uint32_t)instance_count;
    lod_pool_destroy(&chains->object_pool);
    if (instance_count > UINT32_MAX ||
        lod_batch_create(&chains->object_pool, slot_count, range_count, report, &chains->batch) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_range *range = chains->batch.ranges;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        for (const lod_chain *chain = &chains->chains[model]; chain; chain = chain->next) {
            for (uint32_t i = 0; i < copies * chain->range_count; i++, range++) {
                bool fades = i >= chain->range_count;
                *range = chain->ranges[fades ? i - chain->range_count : i];
                range->slot += chain->first_slot + fades * (chain->count + 1);
                range->draw.flags |= fades ? LOD_DRAW_FADE : 0u;
            }
        }
    }
    return LOD_OK;
}

lod_status lod_chains_attach(void *state, lod_report *report) {
    return attach(state, false, report);
}

lod_status lod_chains_attach_fading(void *state, lod_report *report) {
    return attach(state, true, report);
}

void lod_chains_destroy(void *state) {
    lod_chains *chains = state;
    const lod_setup *setup = chains->setup;
    for (uint32_t model = 0; chains->chains && model < setup->model_count; model++) {
        for (const lod_chain *chain = &chains->chains[model]; chain; chain = chain->next) {
            if (chain->uploaded)
                setup->sink.retire(setup->sink.user, chain->geometry);
            lod_impostor_retire(setup, &chain->impostor);
        }
    }
    lod_pool_destroy(&chains->object_pool);
    lod_pool_destroy(&chains->pool);
}

lod_status lod_chains_select_first(void *state, const lod_frame *frame, lod_draw_list *list) {
    lod_chains *chains = state;
    for (const lod_visible *seen = frame->visible; seen < frame->visible + frame->visible_count; seen++) {
        const lod_chain *chain = &chains->chains[seen->model];
        lod_batch_add(&chains->batch, chain->first_slot,
                      (lod_instance){.object = seen->object, .error = lod_level_error(&chain->curve, 0)});
    }
    *list = lod_batch_finish(&chains->batch);
    return LOD_OK;
}

static float next_error(const lod_levels *levels, uint32_t level) {
    return level + 1 < levels->count ? lod_level_error(&levels->curve, level + 1) : INFINITY;
}

static lod_status join(const lod_allocator *allocator, const lod_mesh *const pieces[2], lod_mesh *whole) {
    if (lod_mesh_create(allocator, pieces[0]->vertex_count + pieces[1]->vertex_count,
                        pieces[0]->index_count + pieces[1]->index_count, whole) != LOD_OK)
        return LOD_NO_MEMORY;
    whole->vertex_count = whole->index_count = 0;
    for (int i = 0; i < 2 && pieces[i]->index_count; i++)
        append(pieces[i], whole);
    return LOD_OK;
}

lod_status lod_chains_extract_with(const lod_setup *setup, const lod_chains_def *def, uint32_t max_triangles,
                                   lod_extraction *extraction) {
    lod_levels levels[2] = {0};
    lod_status status = build_model(setup, def, 0, levels, &extraction->report);
    uint32_t at[2] = {0};
    /* Of two chains, the one that loses less goes on. */
    while (status == LOD_OK &&
           lod_mesh_triangles(&levels[0].meshes[at[0]]) + lod_mesh_triangles(&levels[1].meshes[at[1]]) >
               max_triangles &&
           (at[0] + 1 < levels[0].count || at[1] + 1 < levels[1].count))
        at[at[0] + 1 == levels[0].count || next_error(&levels[1], at[1]) < next_error(&levels[0], at[0])]++;
    if (status == LOD_OK) {
        extraction->error = fmaxf(lod_level_error(&levels[0].curve, at[0]), lod_level_error(&levels[1].curve, at[1]));
        status = join(&setup->allocator, (const lod_mesh *const[]){&levels[0].meshes[at[0]], &levels[1].meshes[at[1]]},
                      &extraction->mesh);
    }
    for (int i = 0; i < 2; i++)
        destroy_levels(&setup->allocator, &levels[i]);
    return status;
}

lod_status lod_chains_extract(const lod_setup *setup, lod_levels_builder *build, uint32_t max_triangles,
                              lod_extraction *extraction) {
    return lod_chains_extract_with(setup, &(lod_chains_def){.build = build}, max_triangles, extraction);
}

uint32_t lod_chain_level_with(const lod_chain *chain, float triangles) {
    uint32_t level = 0;
    while (level + 1 < chain->count && chain->index_counts[level + 1] >= 3.0 * triangles)
        level++;
    return level;
}

#include "chains.h"

#include <string.h>

#include "mesh.h"
#include "model.h"

static void destroy_levels(const lod_allocator *allocator, lod_levels *levels) {
    for (uint32_t i = 0; i < LOD_MAX_LEVELS; i++) {
        lod_mesh_destroy(allocator, &levels->meshes[i]);
        lod_release(allocator, levels->targets[i]);
    }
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
        for (uint32_t index = 0; index < mesh->index_count; index++)
            all.indices[all.index_count++] = all.vertex_count + mesh->indices[index];
        memcpy(all.vertices + all.vertex_count, mesh->vertices, mesh->vertex_count * sizeof(lod_vertex));
        if (targets)
            memcpy(targets + all.vertex_count, levels->targets[i], mesh->vertex_count * sizeof *targets);
        all.vertex_count += mesh->vertex_count;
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

static lod_status keep_chain(lod_chains *chains, const lod_levels *levels, uint32_t model) {
    lod_chain *chain = &chains->chains[model];
    chain->count = levels->count;
    chain->morphs = levels->targets[0] != NULL;
    chain->curve = levels->curve;
    for (uint32_t i = 0; i < levels->count; i++)
        chain->index_counts[i] = levels->meshes[i].index_count;
    chain->range_count = find_ranges(levels, (lod_draw){0}, NULL);
    chain->ranges = lod_pool_take(&chains->pool, chain->range_count, sizeof *chain->ranges);
    lod_status status = chain->ranges ? upload(chains->setup, levels, &chain->geometry) : LOD_NO_MEMORY;
    chain->uploaded = status == LOD_OK;
    if (status != LOD_OK)
        return status;
    find_ranges(levels,
                (lod_draw){.geometry = chain->geometry,
                           .material = chains->setup->models[model]->material,
                           .flags = chain->morphs ? LOD_DRAW_MORPH : 0},
                chain->ranges);
    lod_ranges_sort(chain->ranges, chain->range_count);
    return LOD_OK;
}

lod_status lod_chains_create(const lod_setup *setup, lod_levels_builder *build, void **state, lod_report *report) {
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_chains *chains = *state = lod_pool_take(&pool, 1, sizeof *chains);
    if (!chains)
        return LOD_NO_MEMORY;
    *chains = (lod_chains){.pool = pool, .setup = setup, .object_pool = lod_pool_create(&setup->allocator)};
    chains->chains = lod_pool_take(&chains->pool, setup->model_count, sizeof(lod_chain));
    lod_status status = chains->chains ? LOD_OK : LOD_NO_MEMORY;
    for (uint32_t model = 0; status == LOD_OK && model < setup->model_count; model++) {
        lod_levels levels = {0};
        status = build(setup, model, &levels, report);
        if (status == LOD_OK)
            status = keep_chain(chains, &levels, model);
        destroy_levels(&setup->allocator, &levels);
    }
    return status;
}

static lod_status attach(lod_chains *chains, bool fading, lod_report *report) {
    const lod_setup *setup = chains->setup;
    uint32_t slot_count = 0, passes = fading ? 2 : 1;
    uint64_t range_count = 0;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        chains->chains[model].first_slot = slot_count;
        slot_count += passes * chains->chains[model].count;
        range_count += (uint64_t)passes * chains->chains[model].range_count;
    }
    report->max_instances = passes * setup->object_count;
    lod_pool_destroy(&chains->object_pool);
    lod_status status = lod_batch_create(&chains->object_pool, slot_count, range_count, report, &chains->batch);
    lod_range *range = chains->batch.ranges;
    for (uint32_t model = 0; status == LOD_OK && model < setup->model_count; model++) {
        const lod_chain *chain = &chains->chains[model];
        for (uint32_t i = 0; i < passes * chain->range_count; i++, range++) {
            bool fades = i >= chain->range_count;
            *range = chain->ranges[fades ? i - chain->range_count : i];
            range->slot += chain->first_slot + fades * chain->count;
            range->draw.flags |= fades ? LOD_DRAW_FADE : 0u;
        }
    }
    return status;
}

lod_status lod_chains_attach(void *state, lod_report *report) {
    return attach(state, false, report);
}

lod_status lod_chains_attach_fading(void *state, lod_report *report) {
    return attach(state, true, report);
}

void lod_chains_destroy(void *state) {
    lod_chains *chains = state;
    for (uint32_t model = 0; chains->chains && model < chains->setup->model_count; model++)
        if (chains->chains[model].uploaded)
            chains->setup->sink.retire(chains->setup->sink.user, chains->chains[model].geometry);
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

lod_status lod_chains_extract(const lod_setup *setup, lod_levels_builder *build, uint32_t max_triangles,
                              lod_extraction *extraction) {
    lod_levels levels = {0};
    lod_status status = build(setup, 0, &levels, &extraction->report);
    if (status == LOD_OK) {
        uint32_t level = 0;
        while (level + 1 < levels.count && lod_mesh_triangles(&levels.meshes[level]) > max_triangles)
            level++;
        extraction->mesh = levels.meshes[level];
        extraction->error = lod_level_error(&levels.curve, level);
        levels.meshes[level] = (lod_mesh){0};
    }
    destroy_levels(&setup->allocator, &levels);
    return status;
}

uint32_t lod_chain_level_with(const lod_chain *chain, float triangles) {
    uint32_t level = 0;
    while (level + 1 < chain->count && chain->index_counts[level + 1] >= 3.0 * triangles)
        level++;
    return level;
}

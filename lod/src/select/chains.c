#include "select/chains.h"

#include <string.h>

#include "mesh/mesh.h"
#include "mesh/model.h"

/* `all` must have room. */
static void append(const lod_mesh *mesh, lod_mesh *all) {
    for (uint32_t index = 0; index < mesh->index_count; index++)
        all->indices[all->index_count++] = all->vertex_count + mesh->indices[index];
    memcpy(all->vertices + all->vertex_count, mesh->vertices, mesh->vertex_count * sizeof(lod_vertex));
    all->vertex_count += mesh->vertex_count;
}

/* The levels of one geometry: a chain's plain ones, or its baked ones. */
typedef struct level_run {
    uint32_t first, end;
} level_run;

static lod_status upload(const lod_setup *setup, const lod_levels *levels, level_run run, uint32_t *handle) {
    uint64_t vertex_count = 0, index_count = 0;
    for (uint32_t i = run.first; i < run.end; i++) {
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
    for (uint32_t i = run.first; !pool.failed && i < run.end; i++) {
        const lod_mesh *mesh = &levels->meshes[i];
        if (targets)
            memcpy(targets + all.vertex_count, levels->targets[i], mesh->vertex_count * sizeof *targets);
        append(mesh, &all);
    }
    lod_status status = LOD_NO_MEMORY;
    if (!pool.failed)
        status = setup->sink.add(setup->sink.user, &(lod_geometry){all, targets, lod_level_atlas(levels, run.first)},
                                 handle);
    return lod_pool_finish(&pool, status);
}

/* Returns their number, and with NULL does no more. */
static uint32_t find_ranges(const lod_levels *levels, level_run run, lod_draw common, lod_range *ranges) {
    uint32_t count = 0;
    for (uint32_t i = run.first; i < run.end; common.first_index += levels->meshes[i++].index_count)
        count += lod_ranges_of(&levels->meshes[i], (lod_range){common, i}, ranges ? ranges + count : NULL);
    return count;
}

static lod_status keep_chain(lod_chains *chains, const lod_levels *levels, const lod_model *model, lod_chain *chain) {
    assert(levels->count > 0 && levels->count <= LOD_MAX_LEVELS);
    assert(chains->base.setup->policy != LOD_POLICY_ERROR || levels->measured);
    chains->has_choices |= levels->count > 1;
    chain->count = levels->count;
    chain->morphs = levels->targets[0] != NULL;
    chain->share = (float)((double)levels->meshes[0].index_count / model->mesh.index_count);
    for (uint32_t i = 0; i < levels->count; i++) {
        chain->index_counts[i] = levels->meshes[i].index_count;
        chain->errors[i] = lod_level_error(levels, i);
    }
    const uint32_t plain = levels->first_baked ? levels->first_baked : levels->count;
    const level_run runs[] = {{0, plain}, {plain, levels->count}};
    const size_t range_count = find_ranges(levels, (level_run){0, levels->count}, (lod_draw){0}, NULL);
    chain->ranges = lod_pool_take(&chains->base.pool, range_count + 1, sizeof *chain->ranges);
    for (uint32_t i = 0; i < 2 && runs[i].first < runs[i].end; i++, chain->geometry_count++) {
        lod_status status =
            chain->ranges ? upload(chains->base.setup, levels, runs[i], &chain->geometries[i]) : LOD_NO_MEMORY;
        if (status != LOD_OK)
            return status;
        const lod_draw common = {
            .geometry = chain->geometries[i], .material = model->material, .flags = chain->morphs ? LOD_DRAW_MORPH : 0};
        chain->range_count += find_ranges(levels, runs[i], common, chain->ranges + chain->range_count);
    }
    lod_ranges_sort(chain->ranges, chain->range_count);
    if (chain->impostor.error > 0)
        chain->ranges[chain->range_count++] = (lod_range){lod_impostor_draw(model, &chain->impostor), chain->count};
    return LOD_OK;
}

lod_status lod_chains_upload(void *state, uint32_t model, const lod_built_model *built) {
    lod_chains *chains = state;
    const lod_setup *setup = chains->base.setup;
    lod_chain *chain = lod_chain_of(chains, model);
    uint32_t first_option = chains->base.builtin->first_impostor_option;
    lod_status status =
        first_option ? lod_impostor_bake(setup, &setup->options[first_option], model, &chain->impostor) : LOD_OK;
    if (status == LOD_OK)
        status = keep_chain(chains, built->chains, setup->models[model], chain);
    for (uint32_t i = 1; status == LOD_OK && i < LOD_MAX_CHAINS && built->chains[i].count; i++) {
        chain = chain->next = lod_pool_take(&chains->base.pool, 1, sizeof *chain);
        status = chain ? keep_chain(chains, &built->chains[i], setup->models[model], chain) : LOD_NO_MEMORY;
    }
    return status;
}

static lod_status attach(lod_chains *chains, bool fading, lod_report *report) {
    const lod_setup *setup = chains->base.setup;
    uint32_t slot_count = 0, copies = fading ? 2 : 1;
    uint64_t range_count = 0;
    chains->most_chains = 1;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        uint32_t count = 0;
        for (lod_chain *chain = lod_chain_of(chains, model); chain; chain = chain->next) {
            chains->most_chains += ++count > chains->most_chains;
            chain->first_slot = slot_count;
            slot_count += copies * (chain->count + 1);
            range_count += (uint64_t)copies * chain->range_count;
        }
    }
    uint64_t instance_count = (uint64_t)copies * chains->most_chains * setup->object_count;
    report->max_instances = (uint32_t)instance_count;
    lod_pool_destroy(&chains->base.object_pool);
    if (instance_count > UINT32_MAX ||
        lod_batch_create(&chains->base.object_pool, slot_count, range_count, report, &chains->base.batch) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_range *range = chains->base.batch.ranges;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        for (const lod_chain *chain = lod_chain_of(chains, model); chain; chain = chain->next) {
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

void lod_chains_retire(void *state) {
    lod_chains *chains = state;
    const lod_setup *setup = chains->base.setup;
    for (uint32_t model = 0; model < setup->model_count; model++) {
        for (const lod_chain *chain = lod_chain_of(chains, model); chain; chain = chain->next) {
            for (uint32_t i = 0; i < chain->geometry_count; i++)
                setup->sink.retire(setup->sink.user, chain->geometries[i]);
            lod_impostor_retire(setup, &chain->impostor);
        }
    }
}

static inline void add_levels(lod_chains *chains, const lod_frame *frame, bool chooses) {
    const lod_setup *setup = chains->base.setup;
    for (const lod_visible *seen = frame->visible; seen < frame->visible + frame->visible_count; seen++) {
        const lod_chain *chain = lod_chain_of(chains, seen->model);
        uint32_t level = 0;
        if (chooses)
            level =
                setup->policy == LOD_POLICY_ERROR
                    ? lod_coarsest_within(chain->errors, chain->count, seen->max_error)
                    : lod_chain_level_with(chain, lod_model_triangles_at(setup->models[seen->model], seen->resolution));
        lod_batch_add(&chains->base.batch, chain->first_slot + level,
                      (lod_instance){.object = seen->object, .error = chain->errors[level]});
    }
}

/* Chains of one level get a loop of their own, with no test in it. */
lod_status lod_chains_select(void *state, const lod_frame *frame, lod_draw_list *list) {
    lod_chains *chains = state;
    if (chains->has_choices)
        add_levels(chains, frame, true);
    else
        add_levels(chains, frame, false);
    *list = lod_batch_finish(&chains->base.batch);
    return LOD_OK;
}

static float next_error(const lod_levels *levels, uint32_t level) {
    return level + 1 < levels->count ? lod_level_error(levels, level + 1) : INFINITY;
}

lod_status lod_chains_extract(const lod_setup *setup, const lod_built_model *built, uint32_t max_triangles,
                              lod_extraction *extraction) {
    const lod_levels *levels = built->chains;
    if (levels->first_baked || levels[2].count) /* One mesh cannot hold the maps. */
        return LOD_INVALID;
    uint32_t at[2] = {0};
    /* Of two chains, the one whose next level has less error goes on. */
    while (lod_mesh_triangles(&levels[0].meshes[at[0]]) + lod_mesh_triangles(&levels[1].meshes[at[1]]) >
               max_triangles &&
           (at[0] + 1 < levels[0].count || at[1] + 1 < levels[1].count))
        at[at[0] + 1 == levels[0].count || next_error(&levels[1], at[1]) < next_error(&levels[0], at[0])]++;
    extraction->error = fmaxf(lod_level_error(&levels[0], at[0]), lod_level_error(&levels[1], at[1]));
    const lod_mesh *first = &levels[0].meshes[at[0]], *second = &levels[1].meshes[at[1]];
    if (lod_mesh_create(&setup->allocator, first->vertex_count + second->vertex_count,
                        first->index_count + second->index_count, &extraction->mesh) != LOD_OK)
        return LOD_NO_MEMORY;
    extraction->mesh.vertex_count = extraction->mesh.index_count = 0;
    for (uint32_t i = 0; i < 2 && levels[i].count; i++)
        append(&levels[i].meshes[at[i]], &extraction->mesh);
    return LOD_OK;
}

uint32_t lod_chain_level_with(const lod_chain *chain, float triangles) {
    uint32_t level = 0;
    while (level + 1 < chain->count && chain->index_counts[level + 1] >= 3.0 * triangles)
        level++;
    return level;
}

#include "bake/atlas.h"

#include "bake/chart_baker.h"
#include "unwrap/packing.h"

#define SAMPLES_IN_LEVEL 25000.0 /* A level with fewer texels takes several samples in each, up to the next. */
#define NARROW_CHART 4.0f /* Texels. One that is narrower is about a pixel wide, and a texel of gutter will do. */

enum {
    MOST_SAMPLES = 3
};

typedef struct level_job {
    lod_pool pool;
    lod_unwrapped unwrapped;
    lod_bvh bvh;
    lod_chart_bake bake;
    lod_status status;
} level_job;

typedef struct atlas_job {
    const lod_atlas_def *def;
    lod_maps *maps;
    level_job *levels;
    lod_atlas_chart *charts; /* Level by level. */
    lod_status *statuses;    /* For each. */
    uint32_t chart_count;
} atlas_job;

static void unwrap_level(void *context, uint32_t index) {
    const atlas_job *job = context;
    const lod_bake_level *level = &job->def->levels[index];
    level_job *own = &job->levels[index];
    own->pool = lod_pool_create(&job->def->setup->allocator);
    own->status = lod_unwrap(&own->pool, level->bare, level->texel, &own->unwrapped);
    if (own->status == LOD_OK)
        own->status = lod_bvh_create(&own->pool, level->bare, &own->bvh);
    const double texels = lod_mesh_area(level->bare) / (level->texel * level->texel);
    own->bake = (lod_chart_bake){{job->def->shader, job->def->source, &own->bvh, level->distance},
                                 level->texel,
                                 (uint32_t)clamp(sqrt(SAMPLES_IN_LEVEL / texels), 1, MOST_SAMPLES)};
}

static lod_status gather_charts(lod_pool *pool, atlas_job *job) {
    const lod_atlas_def *def = job->def;
    size_t count = 0;
    for (const level_job *own = job->levels; own < job->levels + def->level_count; own++) {
        if (own->status != LOD_OK)
            return own->status;
        count += own->unwrapped.chart_count;
    }
    job->charts = lod_pool_take(pool, count, sizeof *job->charts);
    job->statuses = lod_pool_take(pool, count, sizeof *job->statuses);
    for (uint32_t level = 0; !pool->failed && level < def->level_count; level++) {
        for (uint32_t i = 0; i < job->levels[level].unwrapped.chart_count; i++) {
            lod_atlas_chart *chart = &job->charts[job->chart_count++];
            *chart = job->levels[level].unwrapped.charts[i];
            chart->level = level;
            chart->gutter = chart->size[1] < NARROW_CHART ? 1 : def->levels[level].gutter;
        }
    }
    return pool->failed ? LOD_NO_MEMORY : LOD_OK;
}

static void bake_chart(void *context, uint32_t index) {
    const atlas_job *job = context;
    const lod_allocator *allocator = &job->def->setup->allocator;
    const lod_atlas_chart *chart = &job->charts[index];
    job->statuses[index] = lod_chart_set_tangents(allocator, &chart->uvs);
    if (job->statuses[index] == LOD_OK)
        job->statuses[index] = lod_bake_chart(allocator, &job->levels[chart->level].bake, chart, job->maps);
}

static void append_chart(const lod_maps *maps, const lod_atlas_chart *chart, lod_mesh *mesh) {
    for (uint32_t i = 0; i < 3 * chart->uvs.triangle_count; i++)
        mesh->indices[mesh->index_count++] = mesh->vertex_count + chart->uvs.indices[i];
    for (uint32_t v = 0; v < chart->uvs.vertex_count; v++) {
        lod_vertex *own = &mesh->vertices[mesh->vertex_count++];
        *own = chart->uvs.vertices[v];
        own->chart = 0;
        memcpy(own->color, maps->color, sizeof own->color);
        for (int axis = 0; axis < 2; axis++)
            own->uv[axis] = (float)(((double)own->uv[axis] + chart->corner[axis]) / maps->size[axis]);
    }
}

static lod_status join_charts(const atlas_job *job) {
    const lod_allocator *allocator = &job->def->setup->allocator;
    const lod_atlas_chart *chart = job->charts;
    lod_status status = LOD_OK;
    for (uint32_t i = 0; status == LOD_OK && i < job->def->level_count; i++) {
        lod_bake_level *level = &job->def->levels[i];
        lod_mesh joined = {0};
        status = lod_mesh_create(allocator, job->levels[i].unwrapped.vertex_count, level->bare->index_count, &joined);
        joined.vertex_count = joined.index_count = 0;
        for (; status == LOD_OK && chart < job->charts + job->chart_count && chart->level == i; chart++) {
            status = job->statuses[chart - job->charts];
            append_chart(job->maps, chart, &joined);
        }
        if (status == LOD_OK)
            status = lod_mesh_optimize(allocator, &joined, &level->baked, NULL);
        lod_mesh_destroy(allocator, &joined);
    }
    return status;
}

static lod_status bake_charts(atlas_job *job) {
    const lod_setup *setup = job->def->setup;
    lod_status status = lod_maps_allocate(&setup->allocator, job->maps);
    if (status == LOD_OK) {
        lod_parallel_for(&setup->parallel, job->chart_count, bake_chart, job);
        status = join_charts(job);
    }
    return status == LOD_OK ? lod_maps_dilate(&setup->allocator, job->maps) : status;
}

lod_status lod_atlas_bake(const lod_atlas_def *def, lod_maps *maps) {
    lod_pool pool = lod_pool_create(&def->setup->allocator);
    atlas_job job = {.def = def, .maps = maps, .levels = lod_pool_take(&pool, def->level_count, sizeof *job.levels)};
    if (!job.levels)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    lod_parallel_for(&def->setup->parallel, def->level_count, unwrap_level, &job);
    lod_status status = gather_charts(&pool, &job);
    if (status == LOD_OK)
        status = lod_pack(&pool.allocator, job.charts, job.chart_count, maps->size);
    if (status == LOD_OK && (double)maps->size[0] * maps->size[1] <= def->most_texels &&
        greater(maps->size[0], maps->size[1]) <= LOD_LONGEST_ATLAS_SIDE)
        status = bake_charts(&job);
    for (uint32_t i = 0; i < def->level_count; i++)
        lod_pool_destroy(&job.levels[i].pool);
    return lod_pool_finish(&pool, status);
}

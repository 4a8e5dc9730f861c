#include "select/model_batches.h"

#include "mesh/model.h"

#define LARGEST_SHARE 0.6 /* Of a batch's triangles, in one model. With more, the other threads would wait for it. */

enum {
    MAX_TRIANGLES = 200000 /* In a batch. Its levels are all held at once. */
};

uint32_t lod_model_batch_size(const lod_setup *setup, uint32_t first) {
    uint32_t size = 1;
    double total = 0, largest = 0;
    for (uint32_t i = 0; setup->parallel.run && i < LOD_MAX_BATCHED_MODELS && first + i < setup->model_count; i++) {
        double triangles = lod_mesh_triangles(&setup->models[first + i]->mesh);
        total += triangles;
        largest = greater(largest, triangles);
        size = total <= MAX_TRIANGLES && largest <= LARGEST_SHARE * total ? i + 1 : size;
    }
    return size;
}

typedef struct model_job {
    lod_pool pool;
    lod_report report;
    lod_status status;
    double ms;
} model_job;

typedef struct batch_job {
    const lod_builtin *builtin;
    lod_setup setup;
    uint32_t first;
    lod_built_model *built;
    model_job models[LOD_MAX_BATCHED_MODELS];
} batch_job;

static void build_one(void *context, uint32_t index) {
    batch_job *batch = context;
    model_job *own = &batch->models[index];
    lod_built_model *built = &batch->built[index];
    lod_pool *shared = built->pool;
    own->pool = lod_pool_create(&shared->allocator);
    built->pool = &own->pool;
    double start = lod_cpu_ms();
    own->status = batch->builtin->build(&batch->setup, batch->first + index, built, &own->report);
    own->ms = lod_cpu_ms() - start;
    built->pool = shared;
}

lod_status lod_model_batch_build(const lod_builtin *builtin, const lod_setup *setup, uint32_t first,
                                 lod_built_model *built, lod_report *report) {
    const uint32_t count = lod_model_batch_size(setup, first);
    if (count == 1)
        return builtin->build(setup, first, built, report);
    batch_job batch = {.builtin = builtin, .setup = *setup, .first = first, .built = built};
    batch.setup.parallel = (lod_parallel){0};
    double start = lod_cpu_ms(), all = 1e-9, measuring = 0;
    lod_parallel_for(&setup->parallel, count, build_one, &batch);
    lod_status status = LOD_OK;
    for (uint32_t i = 0; i < count; i++) {
        model_job *own = &batch.models[i];
        lod_pool_merge(built[i].pool, &own->pool);
        status = status == LOD_OK ? own->status : status;
        report->baked_texels += own->report.baked_texels;
        report->unbaked |= own->report.unbaked;
        all += own->ms;
        measuring += own->report.measure_ms;
        if (own->report.stalled_triangles > report->stalled_triangles) {
            report->stalled_model = own->report.stalled_model;
            report->stalled_triangles = own->report.stalled_triangles;
        }
    }
    /* The clock counts every thread, so each model's own times give only the share. */
    report->measure_ms += (lod_cpu_ms() - start) * measuring / all;
    return status;
}

#include "qem/fitted_step.h"

#include "mesh/model.h"
#include "meshopt/meshopt.h"
#include "qem/clearance.h"

lod_status lod_step_source_create(lod_pool *pool, const lod_qem_def *def, const lod_progressive *progressive,
                                  bool preserves_area, lod_step_source *source) {
    const lod_mesh *full = progressive->full;
    *source = (lod_step_source){.def = def, .progressive = progressive, .facets = lod_facets_create(pool, full)};
    if (pool->failed)
        return LOD_NO_MEMORY;
    return preserves_area ? lod_area_source_create(pool, full, &def->model->border, &source->thin) : LOD_OK;
}

/* The simplifier has kept layers in order, and a fit would undo that. */
static void find_holds(const lod_step_source *source, const lod_step_mesh *made, const uint32_t *heirs, uint8_t *holds,
                       const uint8_t *locked) {
    const lod_qem_def *def = source->def;
    const lod_mesh *mesh = &made->mesh;
    const lod_clearance *clearances = def->piece ? def->clearances : def->model->clearances;
    double error = source->progressive->steps[made->step].estimate;
    for (uint32_t v = 0; clearances && v < source->progressive->full->vertex_count; v++)
        if (heirs[v] != LOD_NONE && lod_layer_matters(&clearances[v], error))
            holds[heirs[v]] |= LOD_HOLD_POSITION;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        holds[v] |= locked[v] ? LOD_HOLD_POSITION | LOD_HOLD_ATTRIBUTES : 0;
}

/* By position, since a locked point may be left with none of its own vertices. */
static lod_status find_locks(lod_pool *pool, const lod_step_source *source, const lod_mesh *mesh, uint8_t *locked) {
    const lod_mesh *full = source->progressive->full;
    lod_point_table table;
    if (lod_point_table_create(pool, mesh, &table) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < full->vertex_count; v++) {
        uint32_t found = source->def->locked[v] ? *lod_point_slot(&table, full->vertices[v].position) : 0;
        if (found)
            locked[found - 1] = 1;
    }
    return LOD_OK;
}

lod_status lod_fit_step(const lod_step_source *source, uint32_t step, lod_step_mesh *made) {
    lod_pool pool = lod_pool_create(&source->progressive->pool.allocator);
    uint32_t *heirs;
    lod_status status = lod_progressive_extract(source->progressive, step, &pool, made, &heirs);
    uint8_t *holds = lod_pool_take(&pool, made->mesh.vertex_count, 2);
    if (status != LOD_OK || !holds || step == 0)
        return lod_pool_finish(&pool, status);
    uint8_t *locked = holds + made->mesh.vertex_count;
    if (source->def->locked && find_locks(&pool, source, &made->mesh, locked) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    find_holds(source, made, heirs, holds, locked);
    status = lod_refit(
        &pool.allocator,
        &(lod_refit_def){source->progressive->full, source->facets, heirs, holds, &source->def->model->border},
        &made->mesh);
    if (status == LOD_OK && source->thin.mesh)
        status = lod_restore_area(&pool.allocator, &source->thin, locked, &made->mesh);
    return lod_pool_finish(&pool, status);
}

lod_status lod_step_mesh_optimize(const lod_allocator *allocator, bool quickly, lod_step_mesh *made) {
    lod_step_mesh ordered = {.step = made->step,
                             .sources = lod_allocate(allocator, made->mesh.vertex_count, sizeof(uint32_t))};
    if (made->step > 0) /* The full mesh is in order already. */
        lod_meshopt_order_for_cache(&made->mesh, quickly);
    lod_status status = ordered.sources ? lod_mesh_sort_by_material(allocator, &made->mesh) : LOD_NO_MEMORY;
    if (status == LOD_OK)
        status = lod_mesh_compact(allocator, &made->mesh, &ordered.mesh, ordered.sources);
    for (uint32_t v = 0; v < ordered.mesh.vertex_count; v++)
        ordered.sources[v] = made->sources[ordered.sources[v]];
    lod_step_mesh_destroy(allocator, made);
    *made = ordered;
    return status;
}

void lod_step_mesh_destroy(const lod_allocator *allocator, lod_step_mesh *made) {
    lod_mesh_destroy(allocator, &made->mesh);
    lod_release(allocator, made->sources);
    made->sources = NULL;
}

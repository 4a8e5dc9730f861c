/* One step of a progressive mesh, as the methods draw it: refitted, and with its thin parts widened. */
#ifndef LOD_QEM_FITTED_STEP_H
#define LOD_QEM_FITTED_STEP_H

#include "mesh/thin_parts.h"
#include "qem/refit.h"
#include "qem/simplifier.h"

/* What all the steps of one simplification share. */
typedef struct lod_step_source {
    const lod_qem_def *def;
    const lod_progressive *progressive;
    lod_facet *facets;    /* For each triangle of the full mesh. */
    lod_area_source thin; /* All zero leaves thin parts as they are. */
} lod_step_source;

/* It lives in the pool. */
lod_status lod_step_source_create(lod_pool *pool, const lod_qem_def *def, const lod_progressive *progressive,
                                  bool preserves_area, lod_step_source *source);

/* Thread-safe. Destroy the result even if this fails. */
lod_status lod_fit_step(const lod_step_source *source, uint32_t step, lod_step_mesh *made);

/* Orders the triangles for the vertex cache and by material, and the vertices by first use. `quickly` is as for
 * lod_meshopt_order_for_cache. */
lod_status lod_step_mesh_optimize(const lod_allocator *allocator, bool quickly, lod_step_mesh *made);

void lod_step_mesh_destroy(const lod_allocator *allocator, lod_step_mesh *made);

#endif

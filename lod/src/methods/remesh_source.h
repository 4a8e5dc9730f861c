/* How `remesh` makes one model again. */
#ifndef LOD_METHODS_REMESH_SOURCE_H
#define LOD_METHODS_REMESH_SOURCE_H

#include "error/measure.h"
#include "mesh/model.h"

/* A model's source, and the resolutions that the error policy chooses from, highest first. Only measured ones are
 * offered: error is too uneven between resolutions to interpolate. */
typedef struct lod_remesh_source {
    lod_model model; /* A copy whose mesh, if it is simplified again, is the method's own memory. */
    float normal_weight;
    bool measured;
    uint32_t first_slot, count;
    uint32_t resolutions[LOD_MAX_MEASURED + 1], triangles[LOD_MAX_MEASURED + 1];
    float errors[LOD_MAX_MEASURED + 1];
} lod_remesh_source;

/* Under the distance policy it has an entry for every resolution, and no tables. */
lod_status lod_remesh_source_init(const lod_setup *setup, uint32_t model, float normal_weight, lod_remesh_source *r,
                                  lod_report *report);

/* An entry's mesh, which is never empty. Any thread may call it. */
lod_status lod_remesh_source_make(const void *source, uint32_t entry, const lod_allocator *allocator, lod_mesh *mesh);

#endif

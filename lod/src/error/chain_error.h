/* The errors of a chain's levels. A fine level is as good as the full mesh for measuring one whose error is far
 * greater, and much quicker. Most of its own error is added, so that a distance loses at most about 9% by it. */
#ifndef LOD_ERROR_CHAIN_ERROR_H
#define LOD_ERROR_CHAIN_ERROR_H

#include "error/levels.h"
#include "error/measure.h"
#include "mesh/model.h"

#define LOD_MAX_PROXIES 12u

/* The full mesh or a level, as something to measure against. */
typedef struct lod_proxy {
    lod_model model;
    lod_reference reference;
    float error;             /* To add. */
    uint32_t most_triangles; /* Of the meshes that it serves. */
} lod_proxy;

typedef struct lod_chain_measurer {
    lod_pool pool;
    const lod_parallel *parallel;
    lod_proxy proxies[LOD_MAX_PROXIES];
    uint32_t proxy_count;
} lod_chain_measurer;

/* Measures meshes that are in order from fine to coarse, with their `triangles` set. They must stay in place while the
 * measurer is used. Destroy its pool even if this fails. */
lod_status lod_measure_chain(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                             lod_chain_measurer *measurer);

/* Raises each level's error to the worst on the way to it. That is not at an end, where a vertex slides across a bump.
 */
lod_status lod_measure_morphs(const lod_chain_measurer *measurer, lod_levels *levels);

#endif

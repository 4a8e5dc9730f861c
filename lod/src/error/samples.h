/* Points of the full mesh that follow a simplification, each attached to a triangle or cluster near it. That keeps the
 * distance from the full mesh known at the price of looking only at what has changed. */
#ifndef LOD_ERROR_SAMPLES_H
#define LOD_ERROR_SAMPLES_H

#include "error/measure.h"
#include "mesh/mesh.h"

typedef struct lod_sample {
    float position[3]; /* Unless it has a look. */
    uint32_t next;     /* In its list; LOD_NONE ends one. */
    uint32_t look;     /* Among the Hausdorff measure's; LOD_NONE if only its position counts. */
} lod_sample;

/* Samples the mesh of the measure's looks, and starts a list for each of its triangles in *lists. Both live in the
 * pool. */
lod_status lod_samples_create(lod_pool *pool, const lod_looks *looks, lod_sample **samples, uint32_t **lists);

/* Moves all of `list` to the front of *into, which reverses it. */
static inline void lod_samples_move(lod_sample *samples, uint32_t list, uint32_t *into) {
    for (uint32_t index = list, next; index != LOD_NONE; index = next) {
        next = samples[index].next;
        samples[index].next = *into;
        *into = index;
    }
}

/* False once the sample can add nothing to an error. */
static inline bool lod_sample_matters(const lod_looks *looks, const lod_sample *sample, double worst) {
    return sample->look == LOD_NONE || looks->items[sample->look].limit > worst;
}

#endif

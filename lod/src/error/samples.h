/* Points of the full mesh that follow a simplification, each attached to a triangle or cluster near it. That keeps the
 * distance from the full mesh known at the price of looking only at what has changed. */
#ifndef LOD_ERROR_SAMPLES_H
#define LOD_ERROR_SAMPLES_H

#include "error/hausdorff.h"
#include "mesh/charts.h"

typedef struct lod_sample {
    float position[3];
    uint32_t next;  /* In its list; LOD_NONE ends one. */
    uint16_t chart; /* If not 0, only that chart's triangles count, as in the Hausdorff distance. */
} lod_sample;

/* Samples the full mesh, in any order of its triangles, and starts a list for each in *lists. Both live in the pool. */
lod_status lod_samples_create(lod_pool *pool, const lod_mesh *mesh, lod_sample **samples, uint32_t **lists);

/* Moves all of `list` to the front of *into, which reverses it. */
static inline void lod_samples_move(lod_sample *samples, uint32_t list, uint32_t *into) {
    for (uint32_t index = list, next; index != LOD_NONE; index = next) {
        next = samples[index].next;
        samples[index].next = *into;
        *into = index;
    }
}

/* How a sample's distance counts. */
typedef struct lod_sample_query {
    double share;
    lod_nearest search; /* To start from. */
    bool matters;       /* Not once its whole chart is lost in the error. */
} lod_sample_query;

static inline lod_sample_query lod_sample_query_for(const lod_hausdorff *hausdorff, const lod_sample *sample,
                                                    double worst, uint32_t hint) {
    double share = sample->chart ? LOD_CHART_SHARE : 1, enough = worst / share;
    double most = sample->chart ? hausdorff->chart_widths[sample->chart] : INFINITY;
    return (lod_sample_query){share, {most * most, enough * enough, hint}, most > enough};
}

#endif

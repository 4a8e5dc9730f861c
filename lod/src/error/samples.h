/* Points of the full mesh that follow a simplification, each filed under something near it. That keeps the distance
 * from the full mesh known at the price of looking only at what has changed. */
#ifndef LOD_ERROR_SAMPLES_H
#define LOD_ERROR_SAMPLES_H

#include "error/hausdorff.h"
#include "mesh/charts.h"

typedef struct lod_sample {
    float position[3];
    uint32_t next;  /* In its list; LOD_NONE ends one. */
    uint16_t chart; /* If not 0, only that chart's triangles count, as in the yardstick. */
} lod_sample;

/* Samples the full mesh, in any order of its triangles, and starts a list for each in *lists. Both live in the pool. */
lod_status lod_samples_create(lod_pool *pool, const lod_mesh *mesh, lod_sample **samples, uint32_t **lists);

/* How a sample's distance counts. */
typedef struct lod_sample_terms {
    double share;
    lod_nearest search; /* To start from. */
    bool matters;       /* Not once its whole chart is lost in the error. */
} lod_sample_terms;

static inline lod_sample_terms lod_sample_terms_for(const lod_yardstick *yardstick, const lod_sample *sample,
                                                    double worst, uint32_t hint) {
    double share = sample->chart ? LOD_CHART_SHARE : 1, enough = worst / share;
    double most = sample->chart ? yardstick->chart_widths[sample->chart] : INFINITY;
    return (lod_sample_terms){share, {most * most, enough * enough, hint}, most > enough};
}

#endif

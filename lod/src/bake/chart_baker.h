/* Fills the texels of one packed chart with the full mesh's shading. */
#ifndef LOD_BAKE_CHART_BAKER_H
#define LOD_BAKE_CHART_BAKER_H

#include "bake/maps.h"
#include "bake/projection.h"
#include "unwrap/unwrap.h"

typedef struct lod_chart_bake {
    lod_projector projector;
    double texel;     /* Model units. */
    uint32_t samples; /* Each way, in a texel. */
} lod_chart_bake;

/* It writes only texels that the chart's triangles meet, so threads may bake different charts. */
lod_status lod_bake_chart(const lod_allocator *allocator, const lod_chart_bake *bake, const lod_atlas_chart *chart,
                          const lod_maps *maps);

#endif

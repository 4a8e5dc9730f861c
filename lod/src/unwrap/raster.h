/* Which texels a triangle of a chart meets. */
#ifndef LOD_UNWRAP_RASTER_H
#define LOD_UNWRAP_RASTER_H

#include "unwrap/flattening.h"

/* The least and greatest u of the part of a triangle from v = `top` to `bottom`. False if it has none. */
static inline bool lod_uv_span(const float *const corners[3], double top, double bottom, double span[2]) {
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const float *a = corners[i], *b = corners[(i + 1) % 3];
        if (greater(a[1], b[1]) < top || lesser(a[1], b[1]) > bottom)
            continue;
        const double slope = a[1] != b[1] ? ((double)b[0] - a[0]) / ((double)b[1] - a[1]) : 0,
                     from = a[0] + slope * (clamp(a[1], top, bottom) - a[1]),
                     to = b[0] + slope * (clamp(b[1], top, bottom) - b[1]);
        span[0] = lesser(span[0], lesser(from, to));
        span[1] = greater(span[1], greater(from, to));
    }
    return span[0] <= span[1];
}

/* Gives a triangle's UVs, and their least and greatest v. */
static inline void lod_uv_corners(const lod_uv_chart *chart, uint32_t triangle, const float *corners[3],
                                  double rows[2]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = chart->vertices[chart->indices[3 * (size_t)triangle + i]].uv;
    rows[0] = lesser(lesser(corners[0][1], corners[1][1]), corners[2][1]);
    rows[1] = greater(greater(corners[0][1], corners[1][1]), corners[2][1]);
}

#endif

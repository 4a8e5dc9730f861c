/* Lays a patch out in the plane, with no triangle turned over or on top of another. It is projected along its axis, and
 * then relaxed towards its true lengths (as rigidly as possible, after Liu et al. 2008). */
#ifndef LOD_UNWRAP_FLATTENING_H
#define LOD_UNWRAP_FLATTENING_H

#include "mesh/mesh.h"

/* A chart's triangles and vertices, within larger arrays. Its UVs are in model units. */
typedef struct lod_uv_chart {
    lod_vertex *vertices;
    uint32_t *indices; /* Among those vertices. */
    uint32_t vertex_count, triangle_count;
} lod_uv_chart;

/* Twice the area. It is above 0 if the front is seen with u to the right and v downwards, as in glTF. */
static inline double lod_uv_area(const float a[2], const float b[2], const float c[2]) {
    return ((double)b[1] - a[1]) * ((double)c[0] - a[0]) - ((double)b[0] - a[0]) * ((double)c[1] - a[1]);
}

/* Gives the chart UVs by projecting it along a unit axis that all its triangles face. */
void lod_chart_project(const lod_uv_chart *chart, vec axis);

/* The same for a chart of one triangle, which is widened if it is less than `thinnest` high. */
void lod_chart_lay_triangle(const lod_uv_chart *chart, double thinnest);

/* Marks one of each two triangles that overlap, and sets *any. `marks` has one for each triangle, all false. */
lod_status lod_chart_find_overlaps(const lod_allocator *allocator, const lod_uv_chart *chart, bool *marks, bool *any);

/* Lessens the stretch of a chart that has no overlaps, and leaves it so. */
lod_status lod_chart_relax(const lod_allocator *allocator, const lod_uv_chart *chart);

/* Turns it to lie in the least box, with the longer side along u and a corner at 0. Gives that box's size. */
void lod_chart_align(const lod_uv_chart *chart, float size[2]);

#endif

/* A chart is a region of surface between seams, in which UVs, colours and the material do not jump. Surface distance
 * cannot see one painted over by its neighbour on a flat wall, so the error metric follows charts too. */
#ifndef LOD_MESH_CHARTS_H
#define LOD_MESH_CHARTS_H

#include "mesh/mesh.h"

/* A chart's outline that moves counts this share of a surface that moves as far. */
#define LOD_CHART_SHARE 0.5

/* Numbers the charts of every component that has several, in the vertices. Past 65,535 the numbers repeat. *widths
 * receives, by number, how wide each is: the most that losing it can matter. It stays NULL if nothing is numbered. */
lod_status lod_charts_number(const lod_allocator *allocator, lod_mesh *mesh, float **widths);

static inline uint16_t lod_chart_of(const lod_mesh *mesh, uint32_t triangle) {
    return mesh->vertices[mesh->indices[3 * (size_t)triangle]].chart;
}

#endif

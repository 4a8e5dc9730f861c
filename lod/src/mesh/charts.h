/* A chart is a connected region of surface between seams, in which UVs, colours and the material do not jump. */
#ifndef LOD_MESH_CHARTS_H
#define LOD_MESH_CHARTS_H

#include "mesh/mesh.h"

/* Numbers the charts from 1, in the vertices. Past 65,535 the numbers repeat. *widths receives, by number, how wide
 * each is. With only one chart, nothing is numbered and it stays NULL. */
lod_status lod_charts_number(const lod_allocator *allocator, lod_mesh *mesh, float **widths);

static inline uint16_t lod_chart_of(const lod_mesh *mesh, uint32_t triangle) {
    return mesh->vertices[mesh->indices[3 * (size_t)triangle]].chart;
}

#endif

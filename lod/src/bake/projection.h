/* Finds the point of the full mesh that a point of a level stands for: what is seen along the level's normal. That is
 * the outermost surface that faces the same way, so never the far side of a thin part. The search stops half way to any
 * other part of the level, which shows its own surface. */
#ifndef LOD_BAKE_PROJECTION_H
#define LOD_BAKE_PROJECTION_H

#include "bake/shading.h"
#include "mesh/surface.h"

typedef struct lod_projector {
    const lod_shader *shader;
    const lod_surface *source;
    const lod_bvh *level;
    double reach; /* The level's distance from the source, in model units. Nothing further is taken. */
} lod_projector;

/* The source's shading for the point at `position`, with its unit `normal`. *hint is a triangle of the source to start
 * from (0 will do), and receives the one found. */
lod_shading lod_project_shading(const lod_projector *p, vec position, vec normal, double footprint, uint32_t *hint);

#endif

/* Fits a simplified mesh to its source by least squares (after Hoppe et al. 1993). Quadrics place each vertex by
 * itself. This places them together, so that what is interpolated between them, which is what is seen, comes closest.
 */
#ifndef LOD_QEM_REFIT_H
#define LOD_QEM_REFIT_H

#include "mesh/border.h"

enum {
    LOD_HOLD_POSITION = 1,
    LOD_HOLD_ATTRIBUTES = 2
};

typedef struct lod_facet {
    float normal[3], area; /* Of unit length, and doubled. */
} lod_facet;

/* One for each triangle, in the pool; NULL without memory. */
lod_facet *lod_facets_create(lod_pool *pool, const lod_mesh *mesh);

typedef struct lod_refit_def {
    const lod_mesh *source;
    const lod_facet *facets; /* For each of its triangles. */
    const uint32_t *heirs;   /* For each of its vertices: the one of the simplified mesh that it became, or LOD_NONE. */
    const uint8_t *holds;    /* For each vertex of the simplified mesh. They apply to all at its position. Or NULL. */
    const lod_border *border; /* It stays as it is. Inside it, a height field's points only rise or fall. */
} lod_refit_def;

/* Changes positions, normals, colours and UVs. Vertices that share a position still do, and no triangle turns over. */
lod_status lod_refit(const lod_allocator *allocator, const lod_refit_def *def, lod_mesh *mesh);

#endif

/* Plane quadrics in each of the first few key poses (after DeCoro and Rusinkiewicz 2005). Under one binding a pose is
 * an affine map, so their mean is again a quadric of the position in the bind pose. A joint's edge loops are flat at
 * rest, but not there. Positions are in the unit sphere of lod_quadrics. */
#ifndef LOD_QEM_POSED_QUADRICS_H
#define LOD_QEM_POSED_QUADRICS_H

#include "qem/quadric.h"
#include "skin/key_poses.h"

typedef struct lod_posed_quadrics {
    const lod_key_poses *poses; /* NULL without a skin. */
    vec center;
    double inverse_radius;
    struct lod_posed_quadric *points;
    uint32_t *bindings; /* For each point. */
} lod_posed_quadrics;

/* Fills in the arrays, in the pool, with no planes yet. */
void lod_posed_quadrics_create(lod_pool *pool, const lod_mesh *mesh, lod_posed_quadrics *posed);

/* Adds a triangle's planes to its three points, with this weight in all. */
void lod_posed_quadrics_add(lod_posed_quadrics *posed, const uint32_t points[3], const vec corners[3], double weight);

void lod_posed_quadrics_scale(lod_posed_quadrics *posed, uint32_t point, double factor);
void lod_posed_quadrics_merge(lod_posed_quadrics *posed, uint32_t kept, uint32_t removed);

/* Adds to `total` the quadric of two points that have merged under this binding. */
void lod_posed_quadrics_pull_back(const lod_posed_quadrics *posed, const uint32_t points[2], uint32_t binding,
                                  quadric *total);

#endif

/* The open border of a model that keeps it, and what a triangle that touches it must be like.
 *
 * Holding the border's points still is not enough. Three of them along one side of a tile make a triangle that stands
 * on edge, a fin, and no simplifier sees harm in it, since it lies close to the surface. */
#ifndef LOD_MESH_BORDER_H
#define LOD_MESH_BORDER_H

#include "mesh/point_table.h"
#include "mesh/topology.h"

/* All zero for a model that keeps none. */
typedef struct lod_border {
    lod_point_table points;
    vec *planes;    /* For each slot of the table: the unit normal of the plane that the border bends in there, or 0. */
    uint32_t floor; /* No mesh with this border has fewer triangles. */
    vec up;         /* The axis over which the full mesh is a height field, or 0. */
} lod_border;

/* With the def's allocator and shared points. The mesh must stay in place. Destroy the border even if this fails. */
lod_status lod_border_create(const lod_model_def *def, const lod_mesh *mesh, uint32_t component_count,
                             lod_border *border);
void lod_border_destroy(const lod_allocator *allocator, lod_border *border);

static inline bool lod_border_has(const lod_border *border, const float position[3]) {
    return border->points.slots && *lod_point_slot(&border->points, position);
}

typedef struct lod_border_face {
    vec corners[3];
    vec facing;         /* The way that the full mesh faces about there; any length. */
    uint32_t on_border; /* Corners. */
} lod_border_face;

/* 0 for a valid triangle. For a fin, one without area or one turned over: how far it is from valid, as an area. */
double lod_border_defect(const lod_border *border, const lod_border_face *face);

#endif

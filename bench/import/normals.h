/* Normals for the vertices that a file gives none. */
#ifndef IMPORT_NORMALS_H
#define IMPORT_NORMALS_H

#include <lod/lod.h>

typedef struct normals_def {
    const uint32_t *points;    /* From lod_mesh_find_points. */
    const uint32_t *smoothing; /* Each triangle's smoothing group, where 0 is flat; or NULL. */
    bool faceted;              /* Crease it whatever its shape. */
} normals_def;

/* Gives a normal to each vertex whose normal is zero, weighted by area and the same on both sides of a seam. Edges are
 * hard between smoothing groups. Without those, a faceted or boxy mesh is creased at 40 degrees, and any other is
 * smooth all over. The mesh belongs to the default allocator, and may be left with equal vertices, so weld afterwards.
 */
lod_status mesh_fill_normals(lod_mesh *mesh, const normals_def *def);

#endif

/* Splits a mesh into patches that each face one way, by merging neighbours from the flattest on (after Garland,
 * Willmott and Heckbert 2001). Seen along its axis, no triangle of a patch is turned over. */
#ifndef LOD_UNWRAP_SEGMENTATION_H
#define LOD_UNWRAP_SEGMENTATION_H

#include "mesh/surface.h"

#define LOD_MAX_PATCH_TRIANGLES 4096u

typedef struct lod_patch {
    vec facing;     /* The sum of its triangles' normals, by area. */
    uint32_t count; /* Triangles. */
} lod_patch;

typedef struct lod_segmentation {
    lod_patch *patches; /* By its first triangle. Other triangles' counts are 0. */
    uint32_t *next;     /* For each triangle: the next of its patch, or LOD_NONE. */
} lod_segmentation;

/* It lives in the pool. A triangle that is less than `thinnest` high is a patch by itself. */
lod_status lod_segment(lod_pool *pool, const lod_surface *surface, double thinnest, lod_segmentation *made);

#endif

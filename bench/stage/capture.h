/* A geometry sink in plain memory, for getting at the very triangles that a draw list would put on the screen. */
#ifndef STAGE_CAPTURE_H
#define STAGE_CAPTURE_H

#include <lod/lod.h>

/* Start with all zeros. */
typedef struct capture {
    lod_geometry *geometries; /* By handle; a retired one is all zeros. */
    uint32_t count;
} capture;

lod_sink capture_sink(capture *c);

/* Keeps a copy under a handle of another sink's, in place of any that had it. */
lod_status capture_keep(capture *c, const lod_geometry *geometry, uint32_t handle);

/* Whether the list draws something, and all of it is there to be read. */
bool capture_holds(const capture *c, const lod_draw_list *list);

/* All that a list draws of one object, as a welded mesh in model space, morphed as the vertex shader would. Of a
 * cross-fade, it is the level that is coming in. */
lod_status capture_mesh(const capture *c, const lod_draw_list *list, uint32_t object, lod_mesh *mesh);

void capture_destroy(capture *c);

#endif

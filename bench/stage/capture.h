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

/* All that a list draws of one object, as a welded mesh in model space, morphed as the vertex shader would. Of a
 * cross-fade, it is the level that is coming in. */
lod_status capture_mesh(const capture *c, const lod_draw_list *list, uint32_t object, lod_mesh *mesh);

/* All its geometry must have been retired. */
void capture_destroy(capture *c);

#endif

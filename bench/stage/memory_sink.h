/* A geometry sink in plain memory, for getting at the very triangles that a draw list would put on the screen. */
#ifndef STAGE_MEMORY_SINK_H
#define STAGE_MEMORY_SINK_H

#include <lod/lod.h>

/* Start with all zeros. */
typedef struct memory_sink {
    lod_geometry *geometries; /* By handle; a retired one is all zeros. */
    uint32_t count;
} memory_sink;

lod_sink memory_sink_interface(memory_sink *c);

/* Keeps a copy under a handle of another sink's, in place of any that had it. */
lod_status memory_sink_keep(memory_sink *c, const lod_geometry *geometry, uint32_t handle);

/* Whether the list draws something, and all of it is there to be read. */
bool memory_sink_holds(const memory_sink *c, const lod_draw_list *list);

/* All that a list draws of one object, as a welded mesh in model space, morphed as the vertex shader would. Of a
 * cross-fade, it is the level that is coming in. */
lod_status memory_sink_mesh(const memory_sink *c, const lod_draw_list *list, uint32_t object, lod_mesh *mesh);

void memory_sink_destroy(memory_sink *c);

#endif

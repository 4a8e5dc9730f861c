/* A baked geometry's atlas on its way to the GPU. */
#ifndef STAGE_ATLAS_UPLOAD_H
#define STAGE_ATLAS_UPLOAD_H

#include "render/renderer.h"

#define ATLAS_FAULT "it added an atlas with an empty map, or for a material that is blended or out of bounds"

bool atlas_is_valid(const lod_atlas *atlas, const scene_materials *all);

/* With its texels, in one block for the caller to release; NULL without memory. A worker has no OpenGL. */
lod_atlas *atlas_copy(const lod_allocator *allocator, const lod_atlas *atlas);

/* For a geometry that is all in the buffers. */
bool atlas_upload(const lod_atlas *atlas, renderer *r, geometry_buffers *geometry, uint32_t handle, problem *p);

#endif

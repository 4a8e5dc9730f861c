/* The depth textures that the sun's cascades are drawn into. */
#ifndef RENDER_SHADOW_MAPS_H
#define RENDER_SHADOW_MAPS_H

#include "render/cascades.h"

typedef struct shadow_maps {
    uint32_t texture, framebuffers[CASCADES];
} shadow_maps;

/* Destroy them even if this fails. */
bool shadow_maps_create(uint32_t texels, shadow_maps *maps, problem *p);
void shadow_maps_destroy(shadow_maps *maps);

/* Draws go into this much of one map, which is cleared, until the next call or the end. */
void shadow_maps_begin(const shadow_maps *maps, uint32_t index, uint32_t texels);

/* Lets shaders read the maps. The caller binds its own framebuffer again. */
void shadow_maps_end(const shadow_maps *maps);

#endif

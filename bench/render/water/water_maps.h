/* The water's generated textures. Signed values are stored about 128. */
#ifndef RENDER_WATER_WATER_MAPS_H
#define RENDER_WATER_WATER_MAPS_H

#include "scene/layout.h"

/* In the order of their texture units. */
typedef enum water_map {
    WATER_MAP_WAVES, /* It tiles. Slopes along x and z, a pattern for foam, and broad patches. */
    WATER_MAP_SHORE, /* Over the rectangle. The direction to the shore, and its distance over WATER_SHORE_WAVES. */
    WATER_MAP_FLOW,  /* Over the rectangle. The current, over the fastest river's speed. */
    WATER_MAPS
} water_map;

#define WATER_SHORE_WAVES 3.0f /* How far ripples reach, in wave lengths. */

typedef struct water_maps {
    uint32_t textures[WATER_MAPS];
    float top_speed;    /* Of the fastest river. */
    float river_box[4]; /* The lowest x and z of any current, and the highest, as shares of the rectangle. */
} water_maps;

/* Destroy them even if this fails. */
bool water_maps_create(const water *w, const layout *objects, const lod_model *const *models, water_maps *maps,
                       problem *p);
void water_maps_destroy(water_maps *maps);

#endif

/* The current that a scene's rivers make. */
#ifndef RENDER_WATER_RIVER_FLOW_H
#define RENDER_WATER_RIVER_FLOW_H

#include "scene/parts/water.h"

#define RIVER_PLUME_WIDTHS 3.0f /* How far beyond its mouth a river can be felt, in its own widths. */

/* The velocity at a place, along x and z: full in midstream and 0 at the banks. Rivers that meet add up. */
void river_flow_at(const water *w, const float place[2], float velocity[2]);

#endif

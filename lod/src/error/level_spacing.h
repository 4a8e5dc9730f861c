/* How far apart a chain's levels lie. A closer level saves the same share of the triangles wherever it is, but its
 * memory goes with its size. So the steps are long at the fine end, and grow shorter from there. */
#ifndef LOD_ERROR_LEVEL_SPACING_H
#define LOD_ERROR_LEVEL_SPACING_H

#include "error/measure.h"

/* The triangles to try after a level that has this many. A `ratio` of 0 leaves the step to the rule above. */
double lod_next_level_size(double ratio, double triangles, uint32_t full_triangles);

/* Of measured levels from fine to coarse, the first being the full mesh, marks those to keep. A level goes if a coarser
 * one is as accurate, or within `least_growth` of it. With `earns`, it also goes if the triangles that it saves, over
 * the errors that it serves, are not worth its memory and its draws. */
void lod_choose_levels(const lod_measurement_set *set, double least_growth, bool earns, bool *kept);

#endif

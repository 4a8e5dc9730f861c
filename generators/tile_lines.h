/* The segments that a tile's meshes keep: its border, its share of the outlines, and its shore. */
#ifndef GENERATORS_TILE_LINES_H
#define GENERATORS_TILE_LINES_H

#include "tile.h"

/* Sets the tile's lattice and segments from its heights and rules. */
lod_status tile_find_lines(tile *t);

/* Two stretches, each named by its outline and by its first point there, counted from 0. */
typedef struct outline_crossing {
    uint32_t outlines[2], points[2];
} outline_crossing;

/* LOD_INVALID if two stretches cross. They may touch and overlap. */
lod_status outlines_check(const polyline *lines, uint32_t count, const lod_allocator *allocator,
                          outline_crossing *crossing);

#endif

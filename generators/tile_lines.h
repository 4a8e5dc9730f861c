/* The segments that a tile's meshes keep: its border, its share of the outlines, and its shore. */
#ifndef GENERATORS_TILE_LINES_H
#define GENERATORS_TILE_LINES_H

#include "tile.h"

/* Sets the tile's lattice and segments from its heights and rules. */
lod_status tile_find_lines(tile *t);

typedef struct outline_stretch {
    uint32_t outline; /* Counted from 0. */
    float from[2], to[2];
} outline_stretch;

/* LOD_INVALID if two stretches cross, and then those are given, the earlier first. They may touch and overlap. */
lod_status outlines_check(const polyline *lines, uint32_t count, const lod_allocator *allocator,
                          outline_stretch crossing[2]);

#endif

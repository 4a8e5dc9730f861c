/* Terrain that stands alone, with no neighbours. */
#ifndef GENERATORS_TERRAIN_H
#define GENERATORS_TERRAIN_H

#include "generators.h"
#include "tile.h"

extern const shape_kind shape_terrain;

/* A tile around the origin, in the relief's own coordinates, whose border refinement splits only as it needs to. */
tile_def tile_def_centered(const relief *r, const double size[2], const uint32_t cells[2]);

/* The tile of a shape of that kind. Destroy it even if this fails. */
lod_status terrain_shape_tile(const shape *s, uint32_t resolution, const lod_allocator *allocator, tile *t);

#endif

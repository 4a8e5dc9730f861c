/* A rectangle of terrain. Its full mesh is a regular grid of heights, and every coarser one is made by Delaunay
 * refinement against that grid. A tile never changes once made, so any number of threads may mesh it. */
#ifndef GENERATORS_TILE_H
#define GENERATORS_TILE_H

#include <lod/lod.h>

#include "relief.h"
#include "segments.h"

#define TILE_MIN_RESOLUTION 2u
#define TILE_MAX_RESOLUTION 4097u
#define TILE_MIN_ANGLE 20.0f
#define TILE_MAX_MIN_ANGLE 30 /* Beyond it, each new edge may be shorter than the one that caused it. */
#define TILE_MAX_ASPECT 16    /* Of a cell's sides. */

/* What refinement keeps, beside the tile's edge. */
typedef struct tile_rules {
    const polyline *outlines; /* In the relief's coordinates. Where two cross, the later one has a gap. */
    uint32_t outline_count;
    bool has_shore;
    float shore;     /* The height of a contour. */
    float min_angle; /* Degrees, seen from above; 0 leaves skinny triangles. */
} tile_rules;

/* Pairs are along x and z. Vertex i has the relief's height at origin + (first + i) * cell, so that tiles which share
 * an origin and a cell agree bit for bit where they meet. Only tile_create reads the relief and the outlines. */
typedef struct tile_def {
    const relief *relief;
    double origin[2], cell[2];
    int64_t first[2];
    uint32_t cells[2];
    float low[2], high[2]; /* Where the mesh has its first and last vertices. */
    bool keeps_border;     /* Every mesh has the grid's border vertices and no others there. */
    tile_rules rules;
} tile_def;

typedef struct tile {
    tile_def def;
    lod_allocator allocator;
    float *heights;     /* With one more on every side, for normals. */
    lattice_point step; /* A cell's size where it is triangulated. */
    segment_set lines;
    uint32_t least_triangles; /* With nothing but those lines. */
} tile;

/* LOD_INVALID for cells that are too many or too oblong. Destroy the tile even if this fails. */
lod_status tile_create(const tile_def *def, const lod_allocator *allocator, tile *t);
void tile_destroy(tile *t);

/* From -1 to one past the last vertex. */
static inline const float *tile_row(const tile *t, int32_t row) {
    return t->heights + (size_t)(row + 1) * (t->def.cells[0] + 3) + 1;
}

/* The grid's surface at a place counted in cells, with the relief's normal. */
lod_vertex tile_vertex(const tile *t, double column, double row);

static inline uint32_t tile_grid_triangles(const tile *t) {
    return 2 * t->def.cells[0] * t->def.cells[1];
}

lod_status tile_grid(const tile *t, const lod_allocator *allocator, lod_mesh *mesh);

/* The highest resolution is the grid, with that many vertices along x. The tile must outlive the model. */
lod_generator tile_generator(const tile *t);

#endif

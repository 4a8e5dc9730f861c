/* How a scene is divided into cells. With "streaming" they are an endless row along -z, of which few are in memory;
 * docs/streaming.md describes that. Any other scene is one cell, in memory from the start. */
#ifndef SCENE_PARTS_CELL_GRID_H
#define SCENE_PARTS_CELL_GRID_H

#include <float.h>
#include <math.h>

#include "io/json.h"

#define CELL_GRID_MAX_NEEDED 32u
#define CELL_GRID_MAX_LENGTH 1e6 /* Of a route, as for any other length. */

typedef struct cell_grid {
    float depth; /* Of a cell, whose middle is at z = -depth times its number. */
    float reach; /* How far the eye sees. */
    float memory_mb;
    bool permanent; /* Cell 0 is the only one. The world holds it, with all the copies, for every method. */
} cell_grid;

#define CELL_GRID_SINGLE ((cell_grid){INFINITY, FLT_MAX, INFINITY, true})

/* The cells from `first` up to, but without, `end`. */
typedef struct cell_span {
    int64_t first, end;
} cell_span;

static inline bool span_has(cell_span span, int64_t index) {
    return index >= span.first && index < span.end;
}

/* Reads a scene's "streaming", given its "area" along z. */
bool cell_grid_read(const reader *row, const reader *root, float depth, cell_grid *grid);

/* The cells within `reach` of an eye at this z. */
cell_span cell_grid_span(const cell_grid *grid, float z, float reach);

/* The most cells of a row that can be within reach at once. */
uint32_t cell_grid_most_needed(const cell_grid *grid);

#endif

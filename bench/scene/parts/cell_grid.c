#include "scene/parts/cell_grid.h"

#include <math.h>

#include "scene/parts/fields.h"

bool cell_grid_read(const reader *row, const reader *root, float depth, cell_grid *grid) {
    *grid = (cell_grid){.depth = depth};
    if (!reader_check_keys(row, KEYS("reach", "memory_mb"), NULL) ||
        !read_float(row, "reach", POSITIVE_LENGTH, &grid->reach) ||
        !read_float(row, "memory_mb", (range){0, 1e6, false}, &grid->memory_mb))
        return false;
    if (depth < 1)
        return READER_FAIL(root, "area", "a streaming scene's \"area\" must be at least 1 along z");
    return cell_grid_most_needed(grid) <= CELL_GRID_MAX_NEEDED ||
           READER_FAIL(row, "reach", "\"reach\" spans up to %u cells, and the limit is %u; make \"area\" deeper",
                       cell_grid_most_needed(grid), CELL_GRID_MAX_NEEDED);
}

cell_span cell_grid_span(const cell_grid *grid, float z, float reach) {
    return (cell_span){(int64_t)floor((-(double)z - reach) / grid->depth + 0.5),
                       (int64_t)floor((-(double)z + reach) / grid->depth + 0.5) + 1};
}

uint32_t cell_grid_most_needed(const cell_grid *grid) {
    return (uint32_t)(2.0 * grid->reach / grid->depth) + 2;
}

#include "tile.h"

#include "kinds.h"
#include "tile_lines.h"
#include "tile_refine.h"

static lod_status sample_heights(tile *t) {
    const tile_def *d = &t->def;
    float *height = t->heights =
        lod_allocate(&t->allocator, (size_t)(d->cells[0] + 3) * (d->cells[1] + 3), sizeof(float));
    if (!height)
        return LOD_NO_MEMORY;
    for (int64_t row = -1; row <= d->cells[1] + 1; row++)
        for (int64_t column = -1; column <= d->cells[0] + 1; column++)
            *height++ = (float)relief_height(d->relief, d->origin[0] + (double)(d->first[0] + column) * d->cell[0],
                                             d->origin[1] + (double)(d->first[1] + row) * d->cell[1]);
    return LOD_OK;
}

lod_status tile_create(const tile_def *def, const lod_allocator *allocator, tile *t) {
    *t = (tile){.def = *def, .allocator = allocator ? *allocator : (lod_allocator){0}};
    for (int axis = 0; axis < 2; axis++)
        if (def->cells[axis] < 1 || def->cells[axis] >= TILE_MAX_RESOLUTION || !(def->cell[axis] > 0) ||
            def->cell[axis] > TILE_MAX_ASPECT * def->cell[!axis] || !(def->low[axis] < def->high[axis]))
            return LOD_INVALID;
    if (sample_heights(t) != LOD_OK || tile_find_lines(t) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_mesh coarsest;
    lod_status status = tile_refine_to_count(t, 0, allocator, &coarsest);
    t->least_triangles = coarsest.index_count / 3;
    lod_mesh_destroy(allocator, &coarsest);
    return status;
}

void tile_destroy(tile *t) {
    lod_release(&t->allocator, t->heights);
    lod_release(&t->allocator, t->lines.at);
    *t = (tile){0};
}

lod_vertex tile_vertex(const tile *t, double column, double row) {
    assert(column >= 0 && column <= t->def.cells[0] && row >= 0 && row <= t->def.cells[1]);
    const tile_def *d = &t->def;
    int32_t i = (int32_t)column, j = (int32_t)row;
    double u = column - i, v = row - j, height = 0, slope[2] = {0};
    /* Each cell is cut along the diagonal from its first corner. */
    const double weights[3] = {1 - (u > v ? u : v), fabs(u - v), u > v ? v : u};
    const int32_t corners[3][2] = {{i, j}, {i + (u > v), j + (u <= v)}, {i + 1, j + 1}};
    for (int c = 0; c < 3; c++) {
        if (weights[c] == 0)
            continue;
        const float *at = tile_row(t, corners[c][1]) + corners[c][0];
        const ptrdiff_t stride = (ptrdiff_t)d->cells[0] + 3;
        height += weights[c] * at[0];
        slope[0] += weights[c] * ((double)at[1] - at[-1]) / (2 * d->cell[0]);
        slope[1] += weights[c] * ((double)at[stride] - at[-stride]) / (2 * d->cell[1]);
    }
    double x = column / d->cells[0], z = row / d->cells[1],
           up = 1 / sqrt(1 + slope[0] * slope[0] + slope[1] * slope[1]);
    return white_vertex((const float[]){(float)((1 - x) * d->low[0] + x * d->high[0]), (float)height,
                                        (float)((1 - z) * d->low[1] + z * d->high[1])},
                        (const float[]){(float)(-slope[0] * up), (float)up, (float)(-slope[1] * up)});
}

lod_status tile_grid(const tile *t, const lod_allocator *allocator, lod_mesh *mesh) {
    uint32_t columns = t->def.cells[0] + 1, rows = t->def.cells[1] + 1;
    if (lod_mesh_create(allocator, columns * rows, 6 * (columns - 1) * (rows - 1), mesh) != LOD_OK)
        return LOD_NO_MEMORY;
    uint32_t *next = mesh->indices;
    for (uint32_t row = 0, v = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++, v++) {
            mesh->vertices[v] = tile_vertex(t, column, row);
            if (row + 1 < rows && column + 1 < columns)
                next = put_triangle(put_triangle(next, v, v + columns + 1, v + 1), v, v + columns, v + columns + 1);
        }
    }
    return LOD_OK;
}

/* What is asked of refinement. As in a grid, it grows with the square of the resolution. */
static uint32_t count_triangles(const void *user, uint32_t resolution) {
    const tile *t = user;
    uint32_t full = tile_grid_triangles(t), least = t->least_triangles;
    if (resolution > t->def.cells[0] || least >= full)
        return full;
    double share = (double)(resolution - TILE_MIN_RESOLUTION) / (t->def.cells[0] + 1 - TILE_MIN_RESOLUTION);
    return least + (uint32_t)(share * share * (full - least));
}

static lod_status generate(const void *user, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh) {
    const tile *t = user;
    uint32_t wanted = count_triangles(t, resolution);
    if (wanted < tile_grid_triangles(t)) {
        lod_status status = tile_refine_to_count(t, wanted, allocator, mesh);
        if (status != LOD_OK || mesh->index_count / 3 <= tile_grid_triangles(t))
            return status;
        lod_mesh_destroy(allocator, mesh);
    }
    return tile_grid(t, allocator, mesh);
}

lod_generator tile_generator(const tile *t) {
    return (lod_generator){generate, count_triangles, t, TILE_MIN_RESOLUTION, t->def.cells[0] + 1};
}

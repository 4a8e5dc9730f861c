/* One tile of hills as a shape among the others, from -1 to 1 along x and z. Its roughness is its height. */
#include "terrain.h"

tile_def tile_def_centered(const relief *r, const double size[2], const uint32_t cells[2]) {
    tile_def def = {.relief = r, .rules.min_angle = TILE_MIN_ANGLE};
    for (int axis = 0; axis < 2; axis++) {
        def.origin[axis] = -size[axis] / 2;
        def.cell[axis] = size[axis] / cells[axis];
        def.cells[axis] = cells[axis];
        def.low[axis] = (float)(-size[axis] / 2);
        def.high[axis] = (float)(size[axis] / 2);
    }
    return def;
}

lod_status terrain_shape_tile(const shape *s, uint32_t resolution, const lod_allocator *allocator, tile *t) {
    relief r = {.height = s->roughness, .frequency = s->frequency, .octaves = s->octaves, .seed = s->seed};
    tile_def def = tile_def_centered(&r, (const double[]){2, 2}, (const uint32_t[]){resolution - 1, resolution - 1});
    return tile_create(&def, allocator, t);
}

static uint64_t count_triangles(const shape *s, uint32_t n) {
    (void)s;
    return n > TILE_MAX_RESOLUTION ? UINT64_MAX : 2 * (uint64_t)(n - 1) * (n - 1);
}

static lod_status build(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    tile t;
    lod_status status = terrain_shape_tile(s, n, allocator, &t);
    if (status == LOD_OK)
        status = tile_grid(&t, allocator, mesh);
    tile_destroy(&t);
    return status;
}

/* The hills are there already. */
static lod_status roughen(const shape *s, const lod_allocator *allocator, lod_mesh *mesh) {
    (void)s, (void)allocator, (void)mesh;
    return LOD_OK;
}

const shape_kind shape_terrain = {.name = "terrain",
                                  .help = "hills from noise or a height map: a grid, or refined to a height error",
                                  .min_resolution = TILE_MIN_RESOLUTION,
                                  .count_triangles = count_triangles,
                                  .build = build,
                                  .roughen = roughen,
                                  .roughness = 0.1f,
                                  .octaves = RELIEF_OCTAVES};

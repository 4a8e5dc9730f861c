#include "world/ground_tiles.h"

#include <math.h>

/* Where a tile begins. Rounded so that a float holds its distance to the next exactly: then a border vertex plus its
 * tile's position is the same number from both sides, however far out. */
static float corner_of(const ground *g, int axis, int64_t index) {
    double side = (double)g->size[axis] / g->tiles[axis], grain = ldexp(1, ilogb(side) - 20);
    return (float)(round(((double)index * side - g->size[axis] / 2.0) / grain) * grain);
}

lod_status ground_tile_create(const ground *g, uint32_t seed, const int32_t at[2], const lod_allocator *allocator,
                              ground_tile *t) {
    relief heights = ground_relief(g, seed);
    tile_def def = {.relief = &heights, .keeps_border = true, .rules = g->rules};
    t->object = (lod_object){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (int axis = 0; axis < 2; axis++) {
        float corner = t->object.transform[axis ? 2 : 0][3] = corner_of(g, axis, at[axis]);
        def.high[axis] = corner_of(g, axis, (int64_t)at[axis] + 1) - corner;
        def.origin[axis] = -g->size[axis] / 2.0;
        def.cell[axis] = ground_cell(g, axis);
        def.cells[axis] = g->resolution - 1;
        def.first[axis] = (int64_t)at[axis] * def.cells[axis];
    }
    return tile_create(&def, allocator, &t->tile);
}

lod_status ground_tile_model(const ground_tile *t, uint32_t material, lod_model **model, lod_error *error) {
    lod_generator generator = tile_generator(&t->tile);
    lod_model_def def = lod_model_def_default();
    def.generator = &generator;
    def.material = material;
    lod_material land = lod_material_default();
    land.no_bake = true; /* Its shader colours each pixel by height and slope. */
    def.materials = &land;
    def.material_count = 1;
    def.allocator = t->tile.allocator;
    def.one_sided = def.keeps_border = true;
    return lod_model_create(&def, model, error);
}

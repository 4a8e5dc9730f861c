#include "import/core/raw_material.h"

#include <math.h>
#include <string.h>

map_slot raw_image_slot(uint32_t image) {
    return image < MAP_SLOTS   ? (map_slot)image
           : image == RAW_MASK ? MAP_BASE_COLOR
           : image == RAW_BUMP ? MAP_NORMAL
                               : MAP_METALLIC_ROUGHNESS;
}

raw_material raw_material_plain(void) {
    raw_material plain = {.color = {1, 1, 1, 1}, .look = material_matte()};
    for (size_t i = 0; i < RAW_IMAGES; i++)
        plain.images[i] = ASSET_NONE;
    return plain;
}

float roughness_from_shininess(double exponent) {
    return (float)pow(2 / (fmax(exponent, 0) + 2), 0.25);
}

static double determinant(const uv_source *source) {
    return source->transform[0][0] * source->transform[1][1] - source->transform[0][1] * source->transform[1][0];
}

/* Leaves the map with what must follow the source's transform to give its own. */
static void divide(asset_map *map, const uv_source *source) {
    const double(*by)[3] = source->transform;
    for (int i = 0; i < 2; i++) {
        float *row = map->transform[i];
        double x = (row[0] * by[1][1] - row[1] * by[1][0]) / determinant(source);
        double y = (row[1] * by[0][0] - row[0] * by[0][1]) / determinant(source);
        memcpy(row, (const float[]){(float)x, (float)y, (float)(row[2] - x * by[0][2] - y * by[1][2])},
               sizeof(float[3]));
    }
}

bool raw_material_choose_uvs(raw_material *material, uv_source sources[2]) {
    const uv_source plain = {ASSET_NONE, {{1, 0, 0}, {0, 1, 0}}};
    bool used[MAP_SLOTS] = {false}, fits = true;
    for (uint32_t image = 0; image < RAW_IMAGES; image++)
        used[raw_image_slot(image)] |= material->images[image] != ASSET_NONE;
    sources[0] = sources[1] = plain;
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++) {
        asset_map *map = &material->look.maps[slot];
        if (!used[slot])
            continue;
        uint32_t own = sources[0].set != ASSET_NONE && sources[0].set != map->uv_set;
        if (sources[own].set == ASSET_NONE) {
            for (int i = 0; i < 6; i++)
                sources[own].transform[i / 3][i % 3] = map->transform[i / 3][i % 3];
            if (!isnormal(determinant(&sources[own])))
                sources[own] = plain;
            sources[own].set = map->uv_set;
        }
        fits = fits && sources[own].set == map->uv_set;
        map->uv_set = sources[own].set == map->uv_set ? own : 0;
        divide(map, &sources[map->uv_set]);
    }
    sources[0].set = sources[0].set == ASSET_NONE ? 0 : sources[0].set;
    return fits;
}

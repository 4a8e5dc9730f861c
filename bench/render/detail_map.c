#include "render/detail_map.h"

#include <math.h>
#include <stdlib.h>

#include <stb_perlin.h>

enum {
    SIDE = 256,
    OCTAVES = 5,
    LARGEST_BUMPS = 4 /* Along a side. */
};

static float height_at(int x, int y) {
    float height = 0;
    for (int octave = 0, period = LARGEST_BUMPS; octave < OCTAVES; octave++, period *= 2) {
        float scale = (float)period / SIDE;
        height += stb_perlin_noise3_seed((float)x * scale, (float)y * scale, 0.5f, period, period, 0, octave) / scale;
    }
    return height;
}

static uint8_t slope_byte(float slope) {
    return (uint8_t)lroundf(fminf(fmaxf(128 + 30 * slope, 0), 255));
}

asset_texture detail_map_create(void) {
    asset_texture map = {malloc((size_t)4 * SIDE * SIDE), SIDE, SIDE};
    for (int i = 0; map.texels && i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        uint8_t *texel = &map.texels[(size_t)4 * (size_t)i];
        float here = height_at(x, y);
        texel[0] = slope_byte(here - height_at(x + 1, y));
        texel[1] = slope_byte(here - height_at(x, y + 1));
        texel[2] = texel[3] = 255;
    }
    return map;
}

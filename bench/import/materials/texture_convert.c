#include "import/materials/texture_convert.h"

#include <stdlib.h>
#include <string.h>

#include "base/srgb.h"

#define DIELECTRIC 0.04f /* The share of light that a non-metal mirrors, head on. */
#define BUMP_HEIGHT 0.01 /* Of white over black, as a share of the image's side. */

enum {
    GREY_SPREAD = 8 /* Of 255: lossy formats tint a grey image by less. */
};

static const uint8_t white[4] = {255, 255, 255, 255};

static size_t area_of(const asset_texture *t) {
    return (size_t)t->width * t->height;
}

/* As large as the larger of two. */
static bool create_for(const asset_texture *a, const asset_texture *b, asset_texture *out) {
    *out = area_of(a) >= area_of(b) ? *a : *b;
    out->texels = calloc(area_of(out) + 1, 4);
    return out->texels != NULL;
}

/* The texel of `from` that lies where a texel of `grid` does. */
static const uint8_t *texel_at(const asset_texture *from, const asset_texture *grid, size_t at) {
    if (!from->texels)
        return white;
    size_t x = at % grid->width * from->width / grid->width, y = at / grid->width * from->height / grid->height;
    return from->texels + 4 * (y * from->width + x);
}

bool texture_with_mask(const asset_texture *color, const asset_texture *mask, asset_texture *out) {
    size_t channel = 1; /* Green stands for brightness. */
    for (size_t at = 0; channel == 1 && at < area_of(mask); at++)
        channel = mask->texels[4 * at + 3] < 255 ? 3 : 1;
    if (!create_for(color, mask, out))
        return false;
    for (size_t at = 0; at < area_of(out); at++) {
        memcpy(&out->texels[4 * at], texel_at(color, out, at), 4);
        if (mask->texels)
            out->texels[4 * at + 3] = texel_at(mask, out, at)[channel];
    }
    return true;
}

bool texture_pack(const asset_texture *roughness, const asset_texture *metallic, asset_texture *out) {
    if (!create_for(roughness, metallic, out))
        return false;
    for (size_t at = 0; at < area_of(out); at++)
        memcpy(&out->texels[4 * at],
               (const uint8_t[]){255, texel_at(roughness, out, at)[1], texel_at(metallic, out, at)[2], 255}, 4);
    return true;
}

static double height_at(const asset_texture *t, size_t x, size_t y) {
    return t->texels[4 * (y % t->height * t->width + x % t->width) + 1] * BUMP_HEIGHT / 255;
}

bool texture_from_bump(const asset_texture *bump, asset_texture *out) {
    if (!create_for(bump, bump, out))
        return false;
    size_t tinted = 0, width = bump->width, height = bump->height;
    for (const uint8_t *texel = bump->texels; texel < bump->texels + 4 * area_of(bump); texel += 4)
        tinted += abs(texel[2] - texel[0]) > GREY_SPREAD;
    memcpy(out->texels, bump->texels, 4 * area_of(bump));
    for (size_t at = 0; 2 * tinted < area_of(bump) && at < area_of(bump); at++) {
        size_t x = at % width + width, y = at / width + height;
        const double n[3] = {(height_at(bump, x - 1, y) - height_at(bump, x + 1, y)) * (double)width / 2,
                             (height_at(bump, x, y + 1) - height_at(bump, x, y - 1)) * (double)height / 2, 1};
        for (size_t i = 0; i < 3; i++)
            out->texels[4 * at + i] = unorm8((float)(0.5 + 0.5 * n[i] / sqrt(n[0] * n[0] + n[1] * n[1] + 1)));
    }
    return true;
}

static float brightness(const float color[3]) {
    return 0.2126f * color[0] + 0.7152f * color[1] + 0.0722f * color[2];
}

/* With base colour c and metallic m, the diffuse light is c (1 - m) (1 - DIELECTRIC), and the specular is
 * DIELECTRIC (1 - m) + c m. Taking out c leaves a quadratic in m. */
metallic_surface surface_from_specular(const specular_surface *from) {
    float left = 1 - fmaxf(from->specular[0], fmaxf(from->specular[1], from->specular[2]));
    float diffuse = brightness(from->diffuse) * left / (1 - DIELECTRIC), specular = brightness(from->specular);
    float b = diffuse + specular - 2 * DIELECTRIC;
    float root =
        specular <= DIELECTRIC ? 0 : (sqrtf(b * b + 4 * DIELECTRIC * (specular - DIELECTRIC)) - b) / (2 * DIELECTRIC);
    metallic_surface to = {.metallic = fminf(fmaxf(root, 0), 1), .roughness = 1 - from->glossiness};
    for (int i = 0; i < 3; i++) /* The sum of the two equations, which stays well defined at both ends. */
        to.base_color[i] =
            from->diffuse[i] * left / (1 - DIELECTRIC) + fmaxf(from->specular[i] - DIELECTRIC * (1 - to.metallic), 0);
    return to;
}

bool texture_from_specular(const asset_texture *diffuse, const asset_texture *specular_glossiness,
                           const specular_surface *factors, map_slot slot, asset_texture *out) {
    if (!create_for(diffuse, specular_glossiness, out))
        return false;
    const srgb_table srgb = srgb_tabulate();
    for (size_t at = 0; at < area_of(out); at++) {
        const uint8_t *color = texel_at(diffuse, out, at), *gloss = texel_at(specular_glossiness, out, at);
        specular_surface from = {.glossiness = factors->glossiness * (float)gloss[3] / 255};
        for (int i = 0; i < 3; i++) {
            from.diffuse[i] = factors->diffuse[i] * srgb.linear[color[i]];
            from.specular[i] = factors->specular[i] * srgb.linear[gloss[i]];
        }
        metallic_surface to = surface_from_specular(&from);
        uint8_t texel[4] = {255, unorm8(to.roughness), unorm8(to.metallic), color[3]};
        for (int i = 0; slot == MAP_BASE_COLOR && i < 3; i++)
            texel[i] = unorm8(srgb_from_linear(to.base_color[i]));
        memcpy(&out->texels[4 * at], texel, 4);
    }
    return true;
}

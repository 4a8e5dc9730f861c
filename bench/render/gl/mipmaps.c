#include "render/gl/mipmaps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glad/gl.h>

#include "base/srgb.h"

enum {
    LEAST_SIDE = 8,
    ENOUGH_SAMPLES = 1 << 16 /* To know a coverage to a few tenths of a percent. */
};

uint32_t mipmaps_count(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    while ((width | height) >> count >= LEAST_SIDE)
        count++;
    return count;
}

static size_t area_of(const asset_texture *t) {
    return (size_t)t->width * t->height;
}

/* The texel of the next level that one falls in. */
static size_t parent_of(const asset_texture *level, uint32_t x, uint32_t y) {
    return (size_t)((uint64_t)y * level[1].height / level->height) * level[1].width +
           (uint64_t)x * level[1].width / level->width;
}

/* Each texel's weight is the mean of those that it was made from. */
static bool halve(asset_texture *level, const float *weights, float *next_weights, bool plain_alpha, bool srgb) {
    const srgb_table table = srgb_tabulate();
    float(*sums)[6] = calloc(area_of(level + 1), sizeof *sums); /* Four channels, their weight and their number. */
    for (uint32_t y = 0; sums && y < level->height; y++) {
        for (uint32_t x = 0; x < level->width; x++) {
            size_t at = (size_t)y * level->width + x;
            float *sum = sums[parent_of(level, x, y)];
            for (size_t i = 0; i < 4; i++)
                sum[i] += weights[at] * (srgb && i < 3 ? table.linear[level->texels[4 * at + i]]
                                                       : (float)level->texels[4 * at + i] / 255);
            sum[4] += weights[at];
            sum[5]++;
        }
    }
    for (size_t at = 0; sums && at < area_of(level + 1); at++) {
        next_weights[at] = sums[at][4] / sums[at][5];
        for (size_t i = 0; i < 4; i++) {
            float mean = i == 3 && plain_alpha ? next_weights[at] / 255 : sums[at][i] / fmaxf(sums[at][4], 1e-20f);
            level[1].texels[4 * at + i] = unorm8(srgb && i < 3 ? srgb_from_linear(mean) : mean);
        }
    }
    free(sums);
    return sums != NULL;
}

static void fill_gaps(asset_texture *level, const float *weights, size_t channels) {
    for (uint32_t y = 0; y < level->height; y++)
        for (uint32_t x = 0; x < level->width; x++)
            if (weights[(size_t)y * level->width + x] == 0)
                memcpy(&level->texels[4 * ((size_t)y * level->width + x)], &level[1].texels[4 * parent_of(level, x, y)],
                       channels);
}

bool mipmaps_create(const asset_texture *texture, const asset_texture *mask, bool srgb, uint32_t count, mipmaps *m) {
    *m = (mipmaps){.srgb = srgb};
    float *weights[MIPMAPS_MOST] = {0};
    bool ok = true;
    uint32_t made = 0; /* Down to one texel, so that every gap has something around it. */
    for (; ok && (texture->width | texture->height) >> made; made++) {
        asset_texture *level = &m->levels[made];
        level->width = texture->width >> made ? texture->width >> made : 1;
        level->height = texture->height >> made ? texture->height >> made : 1;
        level->texels = calloc(area_of(level), 4);
        weights[made] = calloc(area_of(level), sizeof(float));
        ok = level->texels && weights[made] &&
             (made == 0 || halve(level - 1, weights[made - 1], weights[made], texture == mask, srgb));
        if (ok && made == 0)
            memcpy(level->texels, texture->texels, 4 * area_of(level));
        for (size_t at = 0; ok && made == 0 && at < area_of(level); at++)
            weights[0][at] = mask->texels[4 * at + 3];
    }
    for (uint32_t i = made; i-- > 0;) {
        if (ok && i + 1 < made)
            fill_gaps(&m->levels[i], weights[i], texture == mask ? 3 : 4);
        free(weights[i]);
    }
    m->count = count < made ? count : made;
    return ok;
}

void mipmaps_destroy(mipmaps *m) {
    for (uint32_t i = 0; i < MIPMAPS_MOST; i++)
        free(m->levels[i].texels);
    *m = (mipmaps){0};
}

static float scaled_alpha(const asset_texture *t, int64_t x, int64_t y, float scale) {
    x = x < 0 ? 0 : x < t->width ? x : t->width - 1;
    y = y < 0 ? 0 : y < t->height ? y : t->height - 1;
    float alpha = (float)t->texels[4 * (y * t->width + x) + 3] * scale + 0.5f;
    return alpha < 255 ? (float)(int)alpha : 255;
}

/* Samples step through the R2 sequence, which no pattern in a texture lines up with. */
static double scaled_coverage(const asset_texture *t, float cutoff, float scale) {
    uint32_t covered = 0, count = area_of(t) < ENOUGH_SAMPLES / 64 ? 64 * (uint32_t)area_of(t) : ENOUGH_SAMPLES;
    for (uint32_t i = 0; i < count; i++) {
        double x = (i * 0xc13fa9a9u) / 0x1p32 * t->width + 0.5, y = (i * 0x91e10da5u) / 0x1p32 * t->height + 0.5;
        int64_t right = (int64_t)x, low = (int64_t)y;
        double u = x - (double)right, v = y - (double)low;
        double top = scaled_alpha(t, right - 1, low - 1, scale) * (1 - u) + scaled_alpha(t, right, low - 1, scale) * u;
        double bottom = scaled_alpha(t, right - 1, low, scale) * (1 - u) + scaled_alpha(t, right, low, scale) * u;
        covered += top * (1 - v) + bottom * v >= 255.0 * cutoff;
    }
    return (double)covered / count;
}

double texture_coverage(const asset_texture *texture, float cutoff) {
    return scaled_coverage(texture, cutoff, 1);
}

void texture_set_coverage(asset_texture *texture, float cutoff, double coverage) {
    float scale = 1, best = 1, step = 16;
    double least = INFINITY;
    for (int tries = 0; tries < 12 && least > 0.002 * coverage; tries++) {
        double excess = scaled_coverage(texture, cutoff, scale) - coverage;
        best = fabs(excess) < least ? scale : best;
        least = fmin(least, fabs(excess));
        step = sqrtf(step);
        scale = excess > 0 ? scale / step : scale * step;
    }
    for (uint32_t y = 0; y < texture->height; y++)
        for (uint32_t x = 0; x < texture->width; x++)
            texture->texels[4 * ((size_t)y * texture->width + x) + 3] = (uint8_t)scaled_alpha(texture, x, y, best);
}

uint32_t mipmaps_upload(const mipmaps *m, int64_t *bytes) {
    GLuint name;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, (GLsizei)m->count, m->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)m->levels->width,
                       (GLsizei)m->levels->height);
    for (const asset_texture *level = m->levels; level < m->levels + m->count; level++) {
        glTextureSubImage2D(name, (GLint)(level - m->levels), 0, 0, (GLsizei)level->width, (GLsizei)level->height,
                            GL_RGBA, GL_UNSIGNED_BYTE, level->texels);
        *bytes += 4 * (int64_t)area_of(level);
    }
    return name;
}

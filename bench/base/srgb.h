/* The sRGB transfer function, for values from 0 to 1. */
#ifndef BASE_SRGB_H
#define BASE_SRGB_H

#include <math.h>
#include <stdint.h>

static inline float srgb_to_linear(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline float srgb_from_linear(float value) {
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* A share of 255. What is not a number gives 0. */
static inline uint8_t unorm8(float value) {
    return value >= 1 ? 255 : value > 0 ? (uint8_t)lroundf(255 * value) : 0;
}

/* For decoding many texels. */
typedef struct srgb_table {
    float linear[256];
} srgb_table;

static inline srgb_table srgb_tabulate(void) {
    srgb_table table;
    for (int i = 0; i < 256; i++)
        table.linear[i] = srgb_to_linear((float)i / 255);
    return table;
}

#endif

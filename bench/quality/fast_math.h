/* Powers without calls or branches, so that loops over them vectorise. Good to about one part in a million. */
#ifndef QUALITY_FAST_MATH_H
#define QUALITY_FAST_MATH_H

#include <stdint.h>

typedef union float_bits {
    float value;
    int32_t bits;
} float_bits;

static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

/* For x above 0. The mantissa is brought to within a factor of root 2 of 1, where the series for atanh is short. */
static inline float fast_log2(float x) {
    int32_t bits = ((float_bits){.value = x}).bits, exponent = ((bits + 0x004afb0d) >> 23) - 127;
    float mantissa = ((float_bits){.bits = bits - exponent * (1 << 23)}).value;
    float t = (mantissa - 1) / (mantissa + 1), t2 = t * t;
    return (float)exponent + 2.88539008f * t * (1 + t2 * (1 / 3.0f + t2 * (1 / 5.0f + t2 / 7)));
}

/* For x from -126 to 127. */
static inline float fast_exp2(float x) {
    int32_t biased = (int32_t)(x + 127.5f);
    float t = (x - (float)(biased - 127)) * 0.693147181f;
    float series =
        1 + t * (1 + t * (1 / 2.0f + t * (1 / 6.0f + t * (1 / 24.0f + t * (1 / 120.0f + t * (1 / 720.0f))))));
    return series * ((float_bits){.bits = biased << 23}).value;
}

/* For x from 0 to 1e30, and y from 0 to 1. A power of 0 is exactly 0. */
static inline float fast_pow(float x, float y) {
    float power = fast_exp2(y * fast_log2(float_max(x, 1e-30f)));
    return x > 0 ? power : 0;
}

#endif

/* A 64-bit hash for telling content apart, and the seeded random numbers built on it. Neither is cryptographic. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* SplitMix64's finaliser (Steele, Lea and Flood 2014). */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    uint64_t x = (hash ^ word) + 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* The bytes must hold no padding. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    hash = hash_word(hash, size);
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < 8 ? size - at : 8);
        hash = hash_word(hash, word);
    }
    return hash;
}

static inline short_text hash_text(uint64_t hash) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hash);
    return digits;
}

/* From -1 up to 1. */
static inline float random_signed(uint64_t *state) {
    *state = hash_word(*state, 0);
    return (float)(*state >> 40) / (1 << 23) - 1;
}

#endif

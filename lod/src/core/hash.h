/* Hashes for open-addressing tables. Every bit is mixed, so a table may use the low ones. */
#ifndef LOD_CORE_HASH_H
#define LOD_CORE_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t lod_hash_word(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* Positions that compare equal have equal hashes: -0 counts as 0. */
static inline uint64_t lod_hash_position(const float position[3]) {
    uint32_t bits[3];
    memcpy(bits, (const float[]){position[0] + 0.0f, position[1] + 0.0f, position[2] + 0.0f}, sizeof bits);
    return lod_hash_word(lod_hash_word(lod_hash_word(0, bits[0]), bits[1]), bits[2]);
}

/* The least power of two that leaves a table of `count` keys at most half full. */
static inline size_t lod_hash_table_size(size_t count) {
    size_t size = 2;
    while (size < 2 * count)
        size *= 2;
    return size;
}

#endif

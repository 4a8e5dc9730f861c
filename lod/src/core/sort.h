/* A stable radix sort, whose time is linear and whose result is the same on every platform. */
#ifndef LOD_CORE_SORT_H
#define LOD_CORE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct lod_keyed {
    uint64_t key;
    uint32_t values[2];
} lod_keyed;

/* Sorts by rising key, with `spare` as long as `items`. Returns the one of the two that then holds them. */
lod_keyed *lod_sort(lod_keyed *items, lod_keyed *spare, size_t count);

/* Floats that are not negative are in the order of their bits. */
static inline uint32_t lod_float_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif

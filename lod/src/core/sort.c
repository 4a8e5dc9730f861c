#include "core/sort.h"

#include <assert.h>

lod_keyed *lod_sort(lod_keyed *items, lod_keyed *spare, size_t count) {
    assert(!count || items + count <= spare || spare + count <= items);
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= items[i].key ^ items[0].key;
    for (int shift = 0; shift < 64 && varying >> shift; shift += 8) {
        while (!(varying >> shift & 1))
            shift++;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(items[i].key >> shift & 0xff) + 1]++;
        for (int digit = 0; digit < 255; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[items[i].key >> shift & 0xff]++] = items[i];
        lod_keyed *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

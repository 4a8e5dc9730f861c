/* Disjoint sets of small numbers. A set is named by its lowest member. */
#ifndef LOD_GROUPS_H
#define LOD_GROUPS_H

#include <stdint.h>

static inline uint32_t lod_group_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/* Joins the sets of each triangle's three corners, and leaves every member pointing at its set's name. */
static inline void lod_group_by_triangles(uint32_t *parents, uint32_t count, const uint32_t *indices,
                                          uint32_t index_count) {
    for (uint32_t i = 0; i < index_count; i++) {
        uint32_t a = lod_group_of(parents, indices[i]), b = lod_group_of(parents, indices[i - i % 3]);
        parents[a > b ? a : b] = a > b ? b : a;
    }
    for (uint32_t member = 0; member < count; member++)
        parents[member] = parents[parents[member]];
}

#endif

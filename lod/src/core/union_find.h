/* Union-find with path halving. Start with parents[i] = i. The root of a set is its lowest member. */
#ifndef LOD_CORE_UNION_FIND_H
#define LOD_CORE_UNION_FIND_H

#include <stdint.h>

static inline uint32_t lod_union_find_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void lod_union_find_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = lod_union_find_root(parents, a);
    b = lod_union_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Joins the sets of each triangle's three corners, and leaves each of the `count` members pointing at its root. */
static inline void lod_union_find_join_triangles(uint32_t *parents, uint32_t count, const uint32_t *indices,
                                                 uint32_t index_count) {
    for (uint32_t i = 0; i < index_count; i++)
        lod_union_find_join(parents, indices[i], indices[i - i % 3]);
    for (uint32_t member = 0; member < count; member++)
        parents[member] = parents[parents[member]];
}

#endif

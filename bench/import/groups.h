/* Disjoint sets. Each member starts as its own parent, and a set's root is its lowest member. */
#ifndef IMPORT_GROUPS_H
#define IMPORT_GROUPS_H

#include <stdint.h>

static inline uint32_t group_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void group_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = group_root(parents, a);
    b = group_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif

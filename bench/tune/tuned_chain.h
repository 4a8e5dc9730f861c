/* One chain of the file that is being tuned: its model's, or that of one mesh of its level. */
#ifndef TUNE_TUNED_CHAIN_H
#define TUNE_TUNED_CHAIN_H

#include "tune/engines.h"
#include "tune/mesh_groups.h"

typedef struct tuned_chain {
    level_label name;
    const mesh_group **groups; /* For each of the found chain's members. */
    found_chain found;
    bool in_own_space; /* Its lengths are its mesh's, and not the world's. */
    /* Of the levels that are written. They start as all those that were found, and the check of the file settles them.
     */
    uint32_t levels[CHAIN_MAX_LEVELS]; /* Among the found chain's. */
    chain_switches switches;
    double triangles[CHAIN_MAX_LEVELS];
    group_size size;
} tuned_chain;

/* In the world, for a node of this scale. */
static inline chain_switches tuned_chain_switches(const tuned_chain *c, double scale) {
    chain_switches s = c->switches;
    for (uint32_t i = 0; c->in_own_space && scale > 0 && i < s.count; i++) {
        s.errors[i] *= scale;
        s.distances[i] *= scale;
    }
    return s;
}

#endif

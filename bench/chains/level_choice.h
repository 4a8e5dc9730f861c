/* Which of the levels that a simplifier offers are worth shipping. */
#ifndef CHAINS_LEVEL_CHOICE_H
#define CHAINS_LEVEL_CHOICE_H

#include "chains/tradeoff.h"

#define CHAIN_MAX_LEVELS 8u /* In a Unity LOD Group, and in an Unreal mesh. */
#define MAX_OFFERED_LEVELS 128u

typedef struct offered_level {
    double triangles;
    double error; /* In radii. */
} offered_level;

/* The first that is offered is the full mesh, and errors rise from there. Gives the places of those that earn their
 * memory, starting with 0, and returns how many they are. */
uint32_t levels_choose(const viewing *v, const offered_level *offered, uint32_t count,
                       uint32_t chosen[CHAIN_MAX_LEVELS]);

#endif

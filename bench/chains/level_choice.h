/* Which of the levels that a simplifier offers are worth shipping, and where each takes over: the choice with the
 * fewest triangles over a field of copies, for a given FLIP. */
#ifndef CHAINS_LEVEL_CHOICE_H
#define CHAINS_LEVEL_CHOICE_H

#include "chains/tradeoff.h"

#define CHAIN_MAX_LEVELS 8u /* In a Unity LOD Group, and in an Unreal mesh. */
#define MAX_OFFERED_LEVELS 64u

typedef struct chosen_levels {
    uint32_t count;
    uint32_t levels[CHAIN_MAX_LEVELS]; /* Among those offered. The first is 0. */
    double errors[CHAIN_MAX_LEVELS];   /* That make them take over there, in radii. They rise. */
    tradeoff_point point;
} chosen_levels;

/* The first that is offered is the full mesh, and the triangles fall from there. No level is given less than the error
 * that it comes with. `asked` has the FLIP allowed, and triangles against which the price of memory is set. */
bool levels_choose(tradeoff_reference *reference, judged_chain offered, tradeoff_point asked, chosen_levels *chosen,
                   problem *p);

#endif

#ifndef RUN_MEASURE_TURN_ORDER_H
#define RUN_MEASURE_TURN_ORDER_H

#include <stdint.h>

/* Which of `count` methods goes at `place` in a round. The rounds are the rows of a Williams design (1949): over 2 *
 * count of them, each method has each place, and follows each other method, equally often. */
static inline uint32_t turn_order(uint32_t count, uint64_t round, uint32_t place) {
    if (round / count % 2 && count % 2)
        place = count - 1 - place;
    uint32_t first_row = place % 2 ? (place + 1) / 2 : count - place / 2;
    return (uint32_t)((first_row + round) % count);
}

#endif

/* Times one method's turn. Nothing here allocates or reads back. */
#ifndef RUN_MEASURE_TIMING_H
#define RUN_MEASURE_TIMING_H

#include "stage/stage.h"

/* Frames that a method draws before the next one's turn. */
uint32_t timing_turn_frames(uint32_t in_flight);

/* Spins for `percent` of the frame's time, and adds that to it. */
void timing_apply_handicap(sample *frame, double percent);

typedef struct turn {
    stage *stage;
    uint32_t in_flight;
    uint32_t first_frame, frame_count;
    sample *samples;                /* Receives frame_count of them. */
    uint64_t *hash;                 /* Each frame is added to it. */
    bool follows_own, precedes_own; /* No other method comes between, so frames stay in flight across the turns. */
} turn;

/* Between methods the GPU is idle. The stage must have selected the frame before the first, or been rewound. */
bool timing_take_turn(const turn *t, problem *p);

#endif

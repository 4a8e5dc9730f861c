/* Turns a frame's choices into instanced draws, for every method alike and without allocating. A slot is one thing that
 * can be drawn; the draws come out in the order of their slots. */
#ifndef LOD_BATCH_H
#define LOD_BATCH_H

#include "host.h"

typedef struct lod_choice {
    uint32_t slot;
    lod_instance instance;
} lod_choice;

typedef struct lod_batch {
    lod_draw *slots; /* The method sets everything in them but the instances. */
    uint32_t slot_count;
    lod_choice *choices;
    uint32_t choice_count;
    lod_draw *draws;
    lod_instance *instances;
} lod_batch;

/* Sizes the batch by the report's max_instances, and sets its max_draws. The batch lives in the pool. */
lod_status lod_batch_create(lod_pool *pool, uint32_t slot_count, lod_report *report, lod_batch *batch);

static inline void lod_batch_add(lod_batch *batch, uint32_t slot, lod_instance instance) {
    batch->choices[batch->choice_count++] = (lod_choice){slot, instance};
    batch->slots[slot].instance_count++;
}

/* Makes the list, and leaves the batch empty for the next frame. */
lod_draw_list lod_batch_finish(lod_batch *batch);

#endif

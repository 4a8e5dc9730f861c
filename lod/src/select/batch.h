/* Turns a frame's choices into instanced draws, for every method alike and without allocating. A slot is one mesh that
 * can be drawn, and has a range for each of its materials. The draws come out in the order of the ranges. */
#ifndef LOD_SELECT_BATCH_H
#define LOD_SELECT_BATCH_H

#include "core/memory.h"

typedef struct lod_choice {
    uint32_t slot;
    lod_instance instance;
} lod_choice;

typedef struct lod_slot {
    uint32_t first_instance, instance_count;
} lod_slot;

typedef struct lod_range {
    lod_draw draw; /* Without its instances. One with no indices is left out. */
    uint32_t slot;
} lod_range;

typedef struct lod_batch {
    lod_slot *slots;
    lod_range *ranges; /* The method fills them in. */
    uint32_t slot_count, range_count, choice_count, max_choices;
    lod_choice *choices;
    lod_draw *draws;
    lod_instance *instances;
} lod_batch;

/* Writes a range for each material of a mesh that is sorted by material, adding to the first index and material of
 * `common`. Returns their number, and with NULL does no more. */
uint32_t lod_ranges_of(const lod_mesh *mesh, lod_range common, lod_range *ranges);

/* By geometry and material, so that the state changes once for each. */
void lod_ranges_sort(lod_range *ranges, uint32_t count);

/* Sizes the batch by the report's max_instances, and sets its max_draws. The batch lives in the pool. */
lod_status lod_batch_create(lod_pool *pool, uint32_t slot_count, uint64_t range_count, lod_report *report,
                            lod_batch *batch);

static inline void lod_batch_add(lod_batch *batch, uint32_t slot, lod_instance instance) {
    assert(slot < batch->slot_count && batch->choice_count < batch->max_choices);
    batch->choices[batch->choice_count++] = (lod_choice){slot, instance};
    batch->slots[slot].instance_count++;
}

/* Makes the list, and leaves the batch empty for the next frame. */
lod_draw_list lod_batch_finish(lod_batch *batch);

#endif

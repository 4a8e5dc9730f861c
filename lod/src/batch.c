#include "batch.h"

lod_status lod_batch_create(lod_pool *pool, uint32_t slot_count, lod_report *report, lod_batch *batch) {
    report->max_draws = slot_count < report->max_instances ? slot_count : report->max_instances;
    *batch = (lod_batch){.slot_count = slot_count};
    batch->slots = lod_pool_take(pool, slot_count, sizeof *batch->slots);
    batch->choices = lod_pool_take(pool, report->max_instances, sizeof *batch->choices);
    batch->draws = lod_pool_take(pool, report->max_draws, sizeof *batch->draws);
    batch->instances = lod_pool_take(pool, report->max_instances, sizeof *batch->instances);
    return pool->failed ? LOD_NO_MEMORY : LOD_OK;
}

lod_draw_list lod_batch_finish(lod_batch *batch) {
    lod_draw_list list = {.draws = batch->draws, .instances = batch->instances};
    for (lod_draw *slot = batch->slots; slot < batch->slots + batch->slot_count; slot++) {
        if (!slot->instance_count)
            continue;
        slot->first_instance = list.instance_count;
        batch->draws[list.draw_count++] = *slot;
        list.instance_count += slot->instance_count;
        slot->instance_count = 0;
    }
    for (const lod_choice *choice = batch->choices; choice < batch->choices + batch->choice_count; choice++)
        batch->instances[batch->slots[choice->slot].first_instance++] = choice->instance;
    batch->choice_count = 0;
    return list;
}

#include "select/batch.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/mesh.h"

uint32_t lod_ranges_of(const lod_mesh *mesh, lod_range common, lod_range *ranges) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < mesh->index_count; count++) {
        lod_range range = common;
        range.draw.first_index += first;
        range.draw.index_count = lod_mesh_material_run(mesh, first);
        range.draw.material += mesh->vertices[mesh->indices[first]].material;
        first += range.draw.index_count;
        if (ranges)
            ranges[count] = range;
    }
    return count;
}

static int compare_ranges(const void *a, const void *b) {
    const lod_range *x = a, *y = b;
    const uint32_t keys[4][2] = {{x->draw.geometry, y->draw.geometry},
                                 {x->draw.material, y->draw.material},
                                 {x->slot, y->slot},
                                 {x->draw.first_index, y->draw.first_index}};
    for (int i = 0; i < 4; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

void lod_ranges_sort(lod_range *ranges, uint32_t count) {
    qsort(ranges, count, sizeof *ranges, compare_ranges);
}

lod_status lod_batch_create(lod_pool *pool, uint32_t slot_count, uint64_t range_count, lod_report *report,
                            lod_batch *batch) {
    *batch = (lod_batch){0};
    if (range_count > UINT32_MAX)
        return LOD_NO_MEMORY;
    *batch = (lod_batch){
        .slot_count = slot_count, .range_count = (uint32_t)range_count, .max_choices = report->max_instances};
    report->max_draws = batch->range_count;
    batch->slots = lod_pool_take(pool, slot_count, sizeof *batch->slots);
    batch->ranges = lod_pool_take(pool, batch->range_count, sizeof *batch->ranges);
    batch->choices = lod_pool_take(pool, report->max_instances, sizeof *batch->choices);
    batch->draws = lod_pool_take(pool, report->max_draws, sizeof *batch->draws);
    batch->instances = lod_pool_take(pool, report->max_instances, sizeof *batch->instances);
    return pool->failed ? LOD_NO_MEMORY : LOD_OK;
}

lod_draw_list lod_batch_finish(lod_batch *batch) {
    lod_draw_list list = {.draws = batch->draws, .instances = batch->instances};
    for (lod_slot *slot = batch->slots; slot < batch->slots + batch->slot_count; slot++) {
        slot->first_instance = list.instance_count;
        list.instance_count += slot->instance_count;
    }
    for (const lod_range *range = batch->ranges; range < batch->ranges + batch->range_count; range++) {
        const lod_slot *slot = &batch->slots[range->slot];
        if (!slot->instance_count || !range->draw.index_count)
            continue;
        lod_draw *draw = &batch->draws[list.draw_count++];
        *draw = range->draw;
        draw->first_instance = slot->first_instance;
        draw->instance_count = slot->instance_count;
    }
    for (const lod_choice *choice = batch->choices; choice < batch->choices + batch->choice_count; choice++)
        batch->instances[batch->slots[choice->slot].first_instance++] = choice->instance;
    batch->choice_count = 0;
    memset(batch->slots, 0, batch->slot_count * sizeof *batch->slots);
    return list;
}

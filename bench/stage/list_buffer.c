#include "stage/list_buffer.h"

#include <string.h>

void list_buffer_clear(list_buffer *b) {
    b->list = (lod_draw_list){.draws = b->draws, .instances = b->instances};
}

/* A larger copy of an array that holds `used` items, with room for at least `needed`; or NULL. */
static void *enlarge(meter *m, void *items, size_t size, uint32_t used, uint64_t needed, uint32_t *room) {
    lod_allocator allocator = meter_allocator(m);
    void *larger = needed < UINT32_MAX / 2 ? lod_allocate(&allocator, needed + needed / 2, size) : NULL;
    if (!larger)
        return NULL;
    if (used)
        memcpy(larger, items, used * size);
    lod_release(&allocator, items);
    *room = (uint32_t)(needed + needed / 2);
    return larger;
}

static bool make_room(list_buffer *b, uint64_t draws, uint64_t instances, meter *m) {
    if (draws > b->max_draws) {
        lod_draw *larger = enlarge(m, b->draws, sizeof *larger, b->list.draw_count, draws, &b->max_draws);
        if (!larger)
            return false;
        b->list.draws = b->draws = larger;
    }
    if (instances > b->max_instances) {
        lod_instance *larger =
            enlarge(m, b->instances, sizeof *larger, b->list.instance_count, instances, &b->max_instances);
        if (!larger)
            return false;
        b->list.instances = b->instances = larger;
    }
    return true;
}

lod_status list_buffer_append(list_buffer *b, const lod_draw_list *list, uint32_t first_object, meter *m) {
    lod_draw_list *own = &b->list;
    if (!make_room(b, (uint64_t)own->draw_count + list->draw_count,
                   (uint64_t)own->instance_count + list->instance_count, m))
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < list->draw_count; i++) {
        b->draws[own->draw_count] = list->draws[i];
        b->draws[own->draw_count++].first_instance += own->instance_count;
    }
    for (uint32_t i = 0; i < list->instance_count; i++) {
        b->instances[own->instance_count] = list->instances[i];
        b->instances[own->instance_count++].object += first_object;
    }
    own->late_count += list->late_count;
    return LOD_OK;
}

void list_buffer_destroy(list_buffer *b, meter *m) {
    lod_allocator allocator = meter_allocator(m);
    lod_release(&allocator, b->draws);
    lod_release(&allocator, b->instances);
    *b = (list_buffer){0};
}

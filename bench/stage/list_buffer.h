/* A draw list that outlives the selector's next call, or that joins several selectors' lists. */
#ifndef STAGE_LIST_BUFFER_H
#define STAGE_LIST_BUFFER_H

#include "base/memory_meter.h"

/* Start with all zeros. */
typedef struct list_buffer {
    lod_draw_list list;
    lod_draw *draws;
    lod_instance *instances;
    uint32_t max_draws, max_instances;
} list_buffer;

void list_buffer_clear(list_buffer *b);

/* Adds `first_object` to the objects' numbers. It allocates only when the list is its longest yet. */
lod_status list_buffer_append(list_buffer *b, const lod_draw_list *list, uint32_t first_object, meter *m);

void list_buffer_destroy(list_buffer *b, meter *m);

#endif

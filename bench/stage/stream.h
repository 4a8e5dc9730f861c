/* The areas that one method holds of a streaming scene: built ahead of the camera and freed behind it. */
#ifndef STAGE_STREAM_H
#define STAGE_STREAM_H

#include "platform/worker.h"
#include "stage/lot.h"

#define STREAM_MAX_LOTS 64u

/* When areas are built. */
typedef enum stream_pace {
    STREAM_ON_DEMAND, /* At once, and only those that are needed: for pictures. */
    STREAM_AT_ONCE,   /* At once, and as far ahead as the memory allows. */
    STREAM_APART      /* As far ahead, but on the worker, and uploaded within the budget. */
} stream_pace;

/* It must stay in place. */
typedef struct stream {
    lot_def def;
    const streaming *row;
    worker worker;
    lot *lots[STREAM_MAX_LOTS]; /* In no order, and with gaps. */
    uint32_t capacity;          /* The lots that the memory holds, with the one being built. */
    lot *building;              /* The worker's. */
    uint64_t ticket;
    /* The objects of the areas that are drawn, in a ring with a slot to spare: one that leaves and one that enters in
     * the same frame never share numbers. */
    layout layout;
    uint32_t slot_count, slot_objects;
    lot *drawn[STREAMING_MAX_NEEDED + 1]; /* By slot. */
    area_span span;                       /* The areas that should be. */
    lod_report report;                    /* Of area 0. */
} stream;

/* Builds area 0, to learn how many the memory holds. Destroy the stream even if this fails. */
bool stream_create(const lot_def *def, stream *s, problem *p);

/* It may be all zeros. */
void stream_destroy(stream *s);

/* Frees and builds areas for an eye at this z. The budget is in bytes, and only STREAM_APART takes from it. */
bool stream_load(stream *s, float z, stream_pace pace, uint64_t *budget, problem *p);

/* Chooses the areas to draw. One that is left out forgets its earlier frames. */
void stream_show(stream *s, area_span span);

/* Appends their selections. Each that is not there yet counts as late. */
bool stream_select(stream *s, const lod_view *view, list_buffer *into, problem *p);

/* The lot that an object of the layout is from, or NULL; and the object's number there. */
const lot *stream_find(const stream *s, uint32_t object, uint32_t *own_number);

#endif

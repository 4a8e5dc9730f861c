/* One area under one method, from its building to its place on the GPU. A worker has no OpenGL, so what its selector
 * adds is packed into parcels, which the drawing thread delivers later. */
#ifndef STAGE_LOT_H
#define STAGE_LOT_H

#include "render/renderer.h"
#include "stage/area.h"
#include "stage/list_buffer.h"

/* What all the lots of a stage share. */
typedef struct lot_def {
    const world *world;
    renderer *renderer;
    store *store;
    lod_selector_def selector; /* But for its models, objects, sink, baker and threads. */
} lot_def;

typedef struct lot {
    const lot_def *def;
    int64_t index; /* Of the area. */
    area area;
    lod_selector *selector; /* NULL until it is built, and if that failed. */
    problem failure;        /* Its status is 0 until then. */
    const char *fault;      /* As in a store. */
    struct parcel *parcels; /* By the handles that the selector knows. */
    uint32_t parcel_count, capacity, first_free;
    uint32_t delivered; /* Parcels. */
    bool live;          /* Geometry goes straight to the store. */
} lot;

/* Not built yet; NULL without memory. The def must outlive it. */
lot *lot_create(const lot_def *def, int64_t index);

/* On the drawing thread, and not while it is being built. It may be NULL. */
void lot_destroy(lot *l);

/* A lod_task for any thread. */
void lot_build_apart(void *unbuilt, uint32_t unused);

/* Builds it on the drawing thread, straight into the store. */
bool lot_build_now(lot *l, lod_parallel threads, problem *p);

/* After lot_build_apart: sends parcels while the budget's bytes last, and after the last one it is live. An impostor is
 * baked whole, and then takes its bytes from the budget. */
bool lot_deliver(lot *l, uint64_t *budget, problem *p);

/* Appends a live lot's selection, with the store's handles, and with its objects numbered from `first_object`. */
bool lot_select(lot *l, const lod_view *view, uint32_t first_object, list_buffer *into, problem *p);

#endif

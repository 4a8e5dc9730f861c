/* One cell under one method, from its building to its place on the GPU. A worker has no OpenGL, so the geometry that
 * its selector adds is packed, and the drawing thread uploads it later. */
#ifndef STAGE_RESIDENT_CELL_H
#define STAGE_RESIDENT_CELL_H

#include "render/renderer.h"
#include "stage/memory_sink.h"
#include "world/cell.h"

/* What all the cells of a stage share. */
typedef struct cell_source {
    const world *world;
    renderer *renderer;
    geometry_buffers *geometry;
    lod_selector_def selector; /* But for its models, objects, sink, baker and threads. */
    memory_sink *copies;       /* If not NULL, it gets the permanent cell's geometry too, by the buffers' handles. */
} cell_source;

typedef struct resident_cell {
    const cell_source *def;
    int64_t index;
    cell own; /* All zeros for the permanent cell, whose contents are the world's. */
    lod_model *const *models;
    const layout *layout;
    lod_selector *selector; /* NULL until it is built, and if that failed. */
    problem failure;        /* Its status is 0 until then. */
    const char *fault;      /* How the method misused its sink; or NULL. */
    /* By the handles that the selector knows. The permanent cell has none: it knows the buffers' own. */
    LIST(struct geometry_entry) entries;
    uint32_t first_free, uploaded;
    bool live; /* Geometry goes straight to the GPU. */
} resident_cell;

/* Not built yet; NULL without memory. The def must outlive it. */
resident_cell *resident_cell_create(const cell_source *def, int64_t index);

/* On the drawing thread, and not while it is being built. It may be NULL. */
void resident_cell_destroy(resident_cell *c);

/* A lod_task for any thread. */
void resident_cell_build_on_worker(void *unbuilt, uint32_t unused);

/* Builds it on the drawing thread, straight onto the GPU. The permanent cell gets no objects: those change from run to
 * run, and are the caller's to set. */
bool resident_cell_build_now(resident_cell *c, lod_parallel threads, problem *p);

/* After a worker has built it: uploads while the budget's bytes last, and after the last geometry it is live. An
 * impostor or an atlas goes whole, and then takes its bytes from the budget. */
bool resident_cell_upload(resident_cell *c, uint64_t *budget, problem *p);

/* A live cell's selection, until its next. */
bool resident_cell_select(resident_cell *c, const lod_view *view, lod_draw_list *list, problem *p);

/* The buffers' handle for one in such a list. */
uint32_t resident_cell_handle(const resident_cell *c, uint32_t geometry);

#endif

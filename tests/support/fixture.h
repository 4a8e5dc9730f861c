/* One model under one method, with what it draws kept in plain memory. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "generators.h"
#include "stage/memory_sink.h"
#include "stage/method_spec.h"

enum {
    FIXTURE_MAX_OBJECTS = 8,
    FIXTURE_MAX_TASKS = 64
};

/* It must stay in place. */
typedef struct fixture {
    shape shape;
    lod_model *model;
    lod_object objects[FIXTURE_MAX_OBJECTS]; /* All at the origin, until a test moves them. */
    lod_selector_def def;
    lod_selector *selector;
    memory_sink memory_sink;
    struct {
        lod_task *run;
        void *context;
    } tasks[FIXTURE_MAX_TASKS];
    uint64_t queued, done;
} fixture;

/* Counts what an allocator does, on one thread. */
typedef struct ledger {
    size_t calls, live, fail_at; /* Call number fail_at, counted from 1, is refused. */
} ledger;

lod_allocator ledger_allocator(ledger *l);

shape test_shape(const char *kind, float roughness, uint32_t seed);

/* A square of n x n vertices over x and z from -1 to 1, facing up, with hills of this height. */
lod_mesh make_sheet(uint32_t n, float height, uint32_t seed);

/* These make the model. As a `loaded` mesh, a shape loses its generator. */
void fixture_from_shape(fixture *r, shape s, uint32_t resolution, bool loaded);
void fixture_from_mesh(fixture *r, const lod_mesh *mesh);

/* Fills in the def, for one object. A test may change it before fixture_start. */
void fixture_define(fixture *r, const char *spec_text);
void fixture_start(fixture *r);
void fixture_stop(fixture *r);
void fixture_destroy(fixture *r);

/* A view, with no culling, in which the object at the origin may have this error in model units. */
lod_view fixture_view(const fixture *r, double max_error);

/* The same from this far away. */
lod_view view_from(float distance);

/* Its worker runs only when it is waited for, or for one task here. False if it has none. */
bool fixture_work(fixture *r);

lod_draw_list fixture_select(fixture *r, lod_view view);

/* The triangles of the list's first draw. */
uint32_t first_triangles(lod_draw_list list);

/* All that the list draws of its first object, for the caller to destroy. */
lod_mesh fixture_mesh(const fixture *r, lod_draw_list list);

lod_extraction fixture_extract(const fixture *r, uint32_t max_triangles);

/* Geometries that have been added and not retired. */
uint32_t fixture_live_geometries(const fixture *r);

#endif

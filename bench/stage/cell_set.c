#include "stage/cell_set.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "platform/machine.h"

/* Builds cell 0 as the worker would, so that the peak is the worker's, and is the same on every machine. */
static bool size_for_row(cell_set *s, problem *p) {
    const scene *source = s->def.world->scene;
    const meter *m = s->def.geometry->meter;
    uint32_t needed = cell_grid_most_needed(s->grid);
    s->slot_count = needed + 1;
    s->slot_objects = source->contents.objects + ground_tile_count(&source->ground);
    s->objects = &s->ring;
    if (!layout_reserve((size_t)s->slot_count * s->slot_objects, &s->ring, p))
        return false;
    s->ring.count = s->slot_count * s->slot_objects;
    resident_cell_build_on_worker(s->cells[0], 0);
    double start_ms = lod_cpu_ms();
    if (!resident_cell_upload(s->cells[0], &(uint64_t){UINT64_MAX}, p))
        return false;
    s->report = lod_selector_report(s->cells[0]->selector);
    s->report.build_ms += lod_cpu_ms() - start_ms; /* Uploading and baking, as in any other scene. */
    double room = 1 + floor((s->grid->memory_mb * 1e6 - (double)m->peak) / (double)m->bytes);
    s->capacity = (uint32_t)fmin(fmax(room, needed), CELL_SET_MAX_CELLS);
    return true;
}

bool cell_set_create(const cell_source *def, cell_set *s, problem *p) {
    *s = (cell_set){.def = *def,
                    .grid = &def->world->scene->cells,
                    .capacity = 1,
                    .objects = &def->world->layout,
                    .slot_count = 1,
                    .slot_objects = UINT32_MAX};
    worker_create(def->geometry->meter, &s->worker);
    s->cells[0] = resident_cell_create(&s->def, 0);
    if (!s->cells[0])
        return FAIL_MEMORY(p);
    return s->grid->permanent ? resident_cell_build_now(s->cells[0], machine_parallel(), p) : size_for_row(s, p);
}

bool cell_set_attach(cell_set *s, problem *p) {
    if (s->objects == &s->ring) /* Those cells made their own. */
        return true;
    const world *w = s->def.world;
    motion_destroy(&s->motion);
    s->objects = w->layout.moving.count ? &s->motion.now : &w->layout;
    if (w->layout.moving.count && !motion_create(w->scene->level.content->animations, &w->layout, &s->motion, p))
        return false;
    lod_error error;
    lod_status status = lod_selector_set_objects(s->cells[0]->selector, s->objects->objects, s->objects->count, &error);
    s->report = lod_selector_report(s->cells[0]->selector);
    return check_lod(status, &error, p);
}

bool cell_set_move(cell_set *s, double seconds, problem *p) {
    motion *m = &s->motion;
    if (!m->moved)
        return true;
    motion_advance(m, seconds);
    lod_error error;
    return check_lod(lod_selector_move_objects(s->cells[0]->selector, m->now.objects, m->moved,
                                               (uint32_t)m->now.moving.count, &error),
                     &error, p);
}

void cell_set_reset(cell_set *s) {
    memset(s->drawn, 0, sizeof s->drawn);
    for (uint32_t i = 0; i < s->capacity; i++)
        if (s->cells[i] && s->cells[i]->live)
            lod_selector_reset(s->cells[i]->selector);
}

void cell_set_destroy(cell_set *s) {
    worker_destroy(&s->worker);
    resident_cell_destroy(s->building);
    for (uint32_t i = 0; i < CELL_SET_MAX_CELLS; i++)
        resident_cell_destroy(s->cells[i]);
    layout_destroy(&s->ring);
    motion_destroy(&s->motion);
    memset(s, 0, sizeof *s);
}

static uint32_t slot_of(const cell_set *s, int64_t index) {
    return (uint32_t)((index % s->slot_count + s->slot_count) % s->slot_count);
}

static resident_cell *find(const cell_set *s, int64_t index) {
    for (uint32_t i = 0; i < s->capacity; i++)
        if (s->cells[i] && s->cells[i]->index == index)
            return s->cells[i];
    return NULL;
}

/* There is a gap for any cell of the window that is not held. */
static void keep(cell_set *s, resident_cell *c) {
    resident_cell **gap = s->cells;
    while (*gap)
        gap++;
    assert(gap < s->cells + s->capacity);
    *gap = c;
}

static void free_outside(cell_set *s, cell_span window, bool wait) {
    for (uint32_t i = 0; i < s->capacity; i++) {
        resident_cell *c = s->cells[i];
        if (!c || span_has(window, c->index))
            continue;
        if (s->drawn[slot_of(s, c->index)] == c)
            s->drawn[slot_of(s, c->index)] = NULL;
        resident_cell_destroy(c);
        s->cells[i] = NULL;
    }
    if (!s->building || !worker_is_done(&s->worker, s->ticket, wait))
        return;
    if (span_has(window, s->building->index))
        keep(s, s->building);
    else
        resident_cell_destroy(s->building);
    s->building = NULL;
}

static bool load_on_worker(cell_set *s, int64_t index, uint64_t *budget, problem *p) {
    resident_cell *c = find(s, index);
    if (c || s->building)
        return !c || resident_cell_upload(c, budget, p);
    c = resident_cell_create(&s->def, index);
    s->ticket = c ? worker_start(&s->worker, resident_cell_build_on_worker, c) : 0;
    if (s->ticket) {
        s->building = c;
        return true;
    }
    resident_cell_destroy(c);
    return FAIL(p, STATUS_MACHINE, "cannot start a worker: out of memory or threads");
}

static bool load_now(cell_set *s, int64_t index, problem *p) {
    resident_cell *c = find(s, index);
    if (c)
        return resident_cell_upload(c, &(uint64_t){UINT64_MAX}, p);
    c = resident_cell_create(&s->def, index);
    if (!c)
        return FAIL_MEMORY(p);
    keep(s, c);
    return resident_cell_build_now(c, machine_parallel(), p);
}

bool cell_set_load(cell_set *s, float z, load_mode mode, uint64_t *budget, problem *p) {
    cell_span needed = cell_grid_span(s->grid, z, s->grid->reach), window = {needed.first, needed.first + s->capacity};
    free_outside(s, window, mode != LOAD_ON_WORKER);
    if (mode == LOAD_ON_DEMAND && needed.end < window.end)
        window.end = needed.end;
    /* The camera's own cell comes first, then the others by their distance, with those ahead before those behind. */
    int64_t own = cell_grid_span(s->grid, z, 0).first;
    bool ok = true;
    for (int64_t step = 0; ok && step < 2 * (int64_t)s->capacity; step++) {
        int64_t index = step % 2 ? own + (step + 1) / 2 : own - step / 2;
        if (span_has(window, index))
            ok = mode == LOAD_ON_WORKER ? load_on_worker(s, index, budget, p) : load_now(s, index, p);
    }
    return ok;
}

void cell_set_show(cell_set *s, cell_span span) {
    s->span = span;
    for (size_t slot = 0; slot < COUNT_OF(s->drawn); slot++) {
        if (!s->drawn[slot] || span_has(span, s->drawn[slot]->index))
            continue;
        lod_selector_reset(s->drawn[slot]->selector);
        s->drawn[slot] = NULL;
    }
    for (uint32_t i = 0; i < s->capacity; i++) {
        resident_cell *c = s->cells[i];
        if (!c || !c->live || !span_has(span, c->index) || s->drawn[slot_of(s, c->index)])
            continue;
        uint32_t slot = slot_of(s, c->index);
        s->drawn[slot] = c;
        if (s->objects != &s->ring)
            continue;
        assert(c->layout->count <= s->slot_objects);
        memcpy(s->ring.objects + (size_t)slot * s->slot_objects, c->layout->objects,
               c->layout->count * sizeof(lod_object));
        memcpy(s->ring.tints + (size_t)slot * s->slot_objects, c->layout->tints, c->layout->count * sizeof(tint));
        memcpy(s->ring.phases + (size_t)slot * s->slot_objects, c->layout->phases, c->layout->count);
    }
}

bool cell_set_select(cell_set *s, const lod_view *view, list_buffer *buffer, lod_draw_list *list, problem *p) {
    lod_view own = *view;
    uint64_t uploaded = s->def.geometry->uploaded_bytes;
    list_buffer_clear(buffer);
    for (int64_t index = s->span.first; index < s->span.end; index++) {
        uint32_t slot = slot_of(s, index), first_draw = buffer->list.draw_count;
        resident_cell *c = s->drawn[slot];
        own.upload_budget = geometry_buffers_budget_left(s->def.geometry, view->upload_budget, uploaded);
        buffer->list.late_count += !c;
        if (!c)
            continue;
        if (!resident_cell_select(c, &own, list, p))
            return false;
        if (s->slot_count == 1 && !view->pass)
            return true;
        if (!check_lod(list_buffer_append(buffer, list, slot * s->slot_objects, s->def.geometry->meter), NULL, p))
            return false;
        for (uint32_t i = first_draw; i < buffer->list.draw_count; i++)
            buffer->draws[i].geometry = resident_cell_handle(c, buffer->draws[i].geometry);
    }
    *list = buffer->list;
    return true;
}

const resident_cell *cell_set_find(const cell_set *s, uint32_t object, uint32_t *own_number) {
    *own_number = object % s->slot_objects;
    return s->drawn[object / s->slot_objects];
}

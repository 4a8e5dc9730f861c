#include "stage/stream.h"

#include <math.h>
#include <string.h>

#include "platform/machine.h"

bool stream_create(const lot_def *def, stream *s, problem *p) {
    const scene *source = def->world->scene;
    uint32_t needed = streaming_most_needed(&source->streaming);
    *s = (stream){.def = *def,
                  .row = &source->streaming,
                  .slot_count = needed + 1,
                  .slot_objects = source->contents.objects + ground_tile_count(&source->ground)};
    meter *m = def->store->meter;
    worker_create(m, &s->worker);
    if (!layout_reserve((size_t)s->slot_count * s->slot_objects, &s->layout, p))
        return false;
    s->layout.count = s->slot_count * s->slot_objects;
    s->lots[0] = lot_create(&s->def, 0);
    if (!s->lots[0])
        return FAIL_MEMORY(p);
    /* As the worker would, so that the peak is the worker's, and is the same on every machine. */
    lot_build_apart(s->lots[0], 0);
    double start_ms = lod_cpu_ms();
    if (!lot_deliver(s->lots[0], &(uint64_t){UINT64_MAX}, p))
        return false;
    s->report = lod_selector_report(s->lots[0]->selector);
    s->report.build_ms += lod_cpu_ms() - start_ms; /* Uploading and baking, as in any other scene. */
    double room = 1 + floor((s->row->memory_mb * 1e6 - (double)m->peak) / (double)m->bytes);
    s->capacity = (uint32_t)fmin(fmax(room, needed), STREAM_MAX_LOTS);
    return true;
}

void stream_destroy(stream *s) {
    worker_destroy(&s->worker);
    lot_destroy(s->building);
    for (uint32_t i = 0; i < STREAM_MAX_LOTS; i++)
        lot_destroy(s->lots[i]);
    layout_destroy(&s->layout);
    memset(s, 0, sizeof *s);
}

static uint32_t slot_of(const stream *s, int64_t index) {
    return (uint32_t)((index % s->slot_count + s->slot_count) % s->slot_count);
}

static lot *find(const stream *s, int64_t index) {
    for (uint32_t i = 0; i < s->capacity; i++)
        if (s->lots[i] && s->lots[i]->index == index)
            return s->lots[i];
    return NULL;
}

/* There is a gap for any area of the window that is not held. */
static void keep(stream *s, lot *l) {
    lot **gap = s->lots;
    while (*gap)
        gap++;
    *gap = l;
}

static void free_outside(stream *s, area_span window, bool wait) {
    for (uint32_t i = 0; i < s->capacity; i++) {
        lot *l = s->lots[i];
        if (!l || span_has(window, l->index))
            continue;
        if (s->drawn[slot_of(s, l->index)] == l)
            s->drawn[slot_of(s, l->index)] = NULL;
        lot_destroy(l);
        s->lots[i] = NULL;
    }
    if (!s->building || !worker_is_done(&s->worker, s->ticket, wait))
        return;
    if (span_has(window, s->building->index))
        keep(s, s->building);
    else
        lot_destroy(s->building);
    s->building = NULL;
}

static bool load_apart(stream *s, int64_t index, uint64_t *budget, problem *p) {
    lot *l = find(s, index);
    if (l || s->building)
        return !l || lot_deliver(l, budget, p);
    l = lot_create(&s->def, index);
    s->ticket = l ? worker_start(&s->worker, lot_build_apart, l) : 0;
    if (s->ticket) {
        s->building = l;
        return true;
    }
    lot_destroy(l);
    return FAIL(p, STATUS_MACHINE, "cannot start a worker: out of memory or threads");
}

static bool load_now(stream *s, int64_t index, problem *p) {
    lot *l = find(s, index);
    if (l)
        return lot_deliver(l, &(uint64_t){UINT64_MAX}, p);
    l = lot_create(&s->def, index);
    if (!l)
        return FAIL_MEMORY(p);
    keep(s, l);
    return lot_build_now(l, machine_parallel(), p);
}

bool stream_load(stream *s, float z, stream_pace pace, uint64_t *budget, problem *p) {
    area_span needed = streaming_span(s->row, z, s->row->reach), window = {needed.first, needed.first + s->capacity};
    free_outside(s, window, pace != STREAM_APART);
    if (pace == STREAM_ON_DEMAND && needed.end < window.end)
        window.end = needed.end;
    /* The camera's own area comes first, then the others by their distance, with those ahead before those behind. */
    int64_t own = streaming_span(s->row, z, 0).first;
    bool ok = true;
    for (int64_t step = 0; ok && step < 2 * (int64_t)s->capacity; step++) {
        int64_t index = step % 2 ? own + (step + 1) / 2 : own - step / 2;
        if (span_has(window, index))
            ok = pace == STREAM_APART ? load_apart(s, index, budget, p) : load_now(s, index, p);
    }
    return ok;
}

void stream_show(stream *s, area_span span) {
    s->span = span;
    for (size_t slot = 0; slot < COUNT_OF(s->drawn); slot++) {
        if (!s->drawn[slot] || span_has(span, s->drawn[slot]->index))
            continue;
        lod_selector_reset(s->drawn[slot]->selector);
        s->drawn[slot] = NULL;
    }
    for (uint32_t i = 0; i < s->capacity; i++) {
        lot *l = s->lots[i];
        if (!l || !l->live || !span_has(span, l->index) || s->drawn[slot_of(s, l->index)])
            continue;
        uint32_t slot = slot_of(s, l->index);
        const layout *own = &l->area.layout;
        memcpy(s->layout.objects + (size_t)slot * s->slot_objects, own->objects, own->count * sizeof *own->objects);
        memcpy(s->layout.tints + (size_t)slot * s->slot_objects, own->tints, own->count * sizeof *own->tints);
        s->drawn[slot] = l;
    }
}

bool stream_select(stream *s, const lod_view *view, list_buffer *into, problem *p) {
    lod_view own = *view;
    uint64_t uploaded = s->def.store->uploaded_bytes;
    for (int64_t index = s->span.first; index < s->span.end; index++) {
        uint32_t slot = slot_of(s, index);
        own.upload_budget = store_budget_left(s->def.store, view->upload_budget, uploaded);
        if (!s->drawn[slot])
            into->list.late_count++;
        else if (!lot_select(s->drawn[slot], &own, slot * s->slot_objects, into, p))
            return false;
    }
    return true;
}

const lot *stream_find(const stream *s, uint32_t object, uint32_t *own_number) {
    *own_number = object % s->slot_objects;
    return s->drawn[object / s->slot_objects];
}

#include "stage/lot.h"

#include <stdlib.h>

#include "render/baker.h"
#include "stage/vet.h"

#define NONE UINT32_MAX

typedef struct parcel {
    packed bytes;        /* Until they are delivered. */
    lod_impostor wanted; /* All zeros for a mesh. */
    uint32_t handle;     /* In the store, or NONE. */
    uint32_t next_free;
    bool used;
} parcel;

static parcel *take_parcel(lot *l, uint32_t *number) {
    if (l->first_free == NONE && l->parcel_count == l->capacity) {
        uint32_t capacity = l->capacity ? 2 * l->capacity : 64;
        parcel *parcels = realloc(l->parcels, capacity * sizeof *parcels);
        if (!parcels)
            return NULL;
        l->parcels = parcels;
        l->capacity = capacity;
    }
    *number = l->first_free == NONE ? l->parcel_count++ : l->first_free;
    if (l->first_free != NONE)
        l->first_free = l->parcels[*number].next_free;
    l->parcels[*number] = (parcel){.handle = NONE, .used = true};
    return &l->parcels[*number];
}

static void retire(void *user, uint32_t number) {
    lot *l = user;
    if (number >= l->parcel_count || !l->parcels[number].used) {
        l->fault = STORE_UNKNOWN_GEOMETRY;
        return;
    }
    parcel *gone = &l->parcels[number];
    if (gone->handle != NONE)
        store_retire(l->def->store, gone->handle);
    packed_destroy(&l->def->selector.setup.allocator, &gone->bytes);
    *gone = (parcel){.handle = NONE, .next_free = l->first_free};
    l->first_free = number;
}

static lod_status add(void *user, const lod_geometry *geometry, uint32_t *number) {
    lot *l = user;
    parcel *added = take_parcel(l, number);
    if (!added)
        return LOD_NO_MEMORY;
    lod_status status = l->live ? store_add(l->def->store, geometry, &added->handle)
                                : packed_create(&l->def->selector.setup.allocator, geometry, true, &added->bytes);
    if (status == LOD_INVALID)
        l->fault = STORE_BROKEN_GEOMETRY;
    if (status != LOD_OK) {
        added->handle = NONE;
        retire(l, *number);
    }
    return status;
}

static bool bake_parcel(lot *l, parcel *order, problem *p) {
    uint32_t handle;
    bool ok =
        baker_bake(l->def->renderer, l->area.models[order->wanted.model], &order->wanted, l->def->store, &handle, p);
    order->handle = ok ? handle : NONE;
    return ok;
}

static lod_status bake(void *user, const lod_impostor *wanted, uint32_t *number) {
    lot *l = user;
    if (!baker_accepts(wanted, l->def->world->scene->mesh_count)) {
        l->fault = BAKER_BROKEN_ORDER;
        return LOD_INVALID;
    }
    parcel *order = take_parcel(l, number);
    if (!order)
        return LOD_NO_MEMORY;
    order->wanted = *wanted;
    return !l->live || bake_parcel(l, order, &l->failure) ? LOD_OK : LOD_NO_MEMORY;
}

/* Keeps the first problem, which says the most. */
static bool note(lot *l, lod_status status, const lod_error *error) {
    return !l->failure.status &&
           (l->fault ? FAIL(&l->failure, STATUS_BAD_INPUT, "%s", l->fault) : check_lod(status, error, &l->failure));
}

static bool pass_on(const lot *l, problem *p) {
    if (l->failure.status)
        *p = l->failure;
    return !l->failure.status;
}

static void build(lot *l, lod_parallel threads) {
    lod_selector_def def = l->def->selector;
    if (!area_create(l->def->world, l->index, &def.setup.allocator, &l->area, &l->failure))
        return;
    def.setup.models = (const lod_model *const *)l->area.models;
    def.setup.objects = l->area.layout.objects;
    def.setup.object_count = l->area.layout.count;
    def.setup.sink = (lod_sink){add, retire, l};
    def.setup.baker = (lod_baker){bake, l};
    def.setup.parallel = threads;
    lod_error error;
    note(l, lod_selector_create(&def, &l->selector, &error), &error);
}

lot *lot_create(const lot_def *def, int64_t index) {
    lot *l = malloc(sizeof *l);
    if (l)
        *l = (lot){.def = def, .index = index, .first_free = NONE};
    return l;
}

void lot_destroy(lot *l) {
    if (!l)
        return;
    lod_selector_destroy(l->selector);
    for (uint32_t number = 0; number < l->parcel_count; number++)
        if (l->parcels[number].used)
            retire(l, number);
    area_destroy(&l->area);
    free(l->parcels);
    free(l);
}

void lot_build_apart(void *unbuilt, uint32_t unused) {
    (void)unused;
    build(unbuilt, (lod_parallel){0});
}

bool lot_build_now(lot *l, lod_parallel threads, problem *p) {
    l->live = true;
    build(l, threads);
    return pass_on(l, p);
}

static bool deliver_parcel(lot *l, parcel *next, uint64_t *budget, problem *p) {
    store *s = l->def->store;
    if (next->wanted.views) {
        uint64_t before = s->uploaded_bytes;
        if (!bake_parcel(l, next, p))
            return false;
        *budget -= s->uploaded_bytes - before < *budget ? s->uploaded_bytes - before : *budget;
    } else if (next->used) {
        uint32_t handle = next->handle;
        if (handle == NONE && !check_lod(store_open(s, &next->bytes, &handle), NULL, p))
            return false;
        next->handle = handle;
        if (!store_send(s, handle, &next->bytes, budget))
            return true;
        packed_destroy(&l->def->selector.setup.allocator, &next->bytes);
    }
    l->delivered++;
    return true;
}

bool lot_deliver(lot *l, uint64_t *budget, problem *p) {
    bool ok = pass_on(l, p);
    while (ok && !l->live && *budget && l->delivered < l->parcel_count)
        ok = deliver_parcel(l, &l->parcels[l->delivered], budget, p);
    l->live |= ok && l->delivered == l->parcel_count;
    return ok;
}

bool lot_select(lot *l, const lod_view *view, uint32_t first_object, list_buffer *into, problem *p) {
    lod_draw_list list;
    uint32_t first_draw = into->list.draw_count;
    if (!note(l, lod_selector_select(l->selector, view, &list), NULL))
        return pass_on(l, p);
    if (!vet_instances(&list, l->area.layout.count, p) ||
        !check_lod(list_buffer_append(into, &list, first_object, l->def->store->meter), NULL, p))
        return false;
    for (uint32_t i = first_draw; i < into->list.draw_count; i++) {
        uint32_t *geometry = &into->draws[i].geometry;
        *geometry = *geometry < l->parcel_count ? l->parcels[*geometry].handle : NONE;
    }
    return true;
}

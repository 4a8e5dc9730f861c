#include "stage/resident_cell.h"

#include <assert.h>
#include <stdlib.h>

#include "render/impostor_baker.h"
#include "stage/atlas_upload.h"
#include "stage/validate_draws.h"

#define NONE UINT32_MAX

typedef struct geometry_entry {
    packed_geometry bytes; /* Until they are uploaded. */
    lod_atlas *atlas;      /* The same; or NULL. */
    lod_impostor wanted;   /* All zeros for a mesh. */
    uint32_t handle;       /* In the geometry buffers, or NONE. */
    uint32_t next_free;
    bool used;
} geometry_entry;

static geometry_entry *add_entry(resident_cell *c, uint32_t *number) {
    *number = c->first_free == NONE ? (uint32_t)c->entries.count : c->first_free;
    if (c->first_free != NONE)
        c->first_free = c->entries.items[*number].next_free;
    else if (!LIST_ADD(c->entries, (geometry_entry){0}))
        return NULL;
    c->entries.items[*number] = (geometry_entry){.handle = NONE, .used = true};
    return &c->entries.items[*number];
}

static bool is_permanent(const resident_cell *c) {
    return c->def->world->scene->cells.permanent;
}

static void retire_directly(void *user, uint32_t handle) {
    resident_cell *c = user;
    geometry_buffers_retire(c->def->geometry, handle);
    c->fault = c->def->geometry->fault;
}

static bool refuses_atlas(resident_cell *c, const lod_geometry *geometry) {
    const bool refuses = geometry->atlas && !atlas_is_valid(geometry->atlas, &c->def->world->scene_materials);
    c->fault = refuses ? ATLAS_FAULT : c->fault;
    return refuses;
}

static lod_status upload_now(resident_cell *c, const lod_geometry *geometry, uint32_t *handle) {
    lod_status status = geometry_buffers_add(c->def->geometry, geometry, handle);
    c->fault = c->def->geometry->fault;
    if (status != LOD_OK || !geometry->atlas ||
        atlas_upload(geometry->atlas, c->def->renderer, c->def->geometry, *handle, &c->failure))
        return status;
    retire_directly(c, *handle);
    return LOD_NO_MEMORY;
}

static lod_status add_directly(void *user, const lod_geometry *geometry, uint32_t *handle) {
    resident_cell *c = user;
    lod_status status = refuses_atlas(c, geometry) ? LOD_INVALID : upload_now(c, geometry, handle);
    if (status != LOD_OK || !c->def->copies || memory_sink_keep(c->def->copies, geometry, *handle) == LOD_OK)
        return status;
    retire_directly(c, *handle);
    return LOD_NO_MEMORY;
}

static void retire(void *user, uint32_t number) {
    resident_cell *c = user;
    if (number >= c->entries.count || !c->entries.items[number].used) {
        c->fault = GEOMETRY_FAULT_UNKNOWN;
        return;
    }
    geometry_entry *gone = &c->entries.items[number];
    if (gone->handle != NONE)
        geometry_buffers_retire(c->def->geometry, gone->handle);
    packed_destroy(&c->def->selector.setup.allocator, &gone->bytes);
    lod_release(&c->def->selector.setup.allocator, gone->atlas);
    *gone = (geometry_entry){.handle = NONE, .next_free = c->first_free};
    c->first_free = number;
}

static lod_status add(void *user, const lod_geometry *geometry, uint32_t *number) {
    resident_cell *c = user;
    if (refuses_atlas(c, geometry))
        return LOD_INVALID;
    const lod_allocator *allocator = &c->def->selector.setup.allocator;
    geometry_entry *added = add_entry(c, number);
    if (!added)
        return LOD_NO_MEMORY;
    lod_status status =
        c->live ? upload_now(c, geometry, &added->handle) : packed_create(allocator, geometry, true, &added->bytes);
    if (status == LOD_OK && !c->live && geometry->atlas) {
        added->atlas = atlas_copy(allocator, geometry->atlas);
        status = added->atlas ? LOD_OK : LOD_NO_MEMORY;
    }
    if (status == LOD_INVALID)
        c->fault = GEOMETRY_FAULT_BROKEN;
    if (status != LOD_OK) {
        added->handle = NONE;
        retire(c, *number);
    }
    return status;
}

static bool bake_entry(resident_cell *c, geometry_entry *entry, problem *p) {
    uint32_t handle;
    bool ok =
        impostor_bake(c->def->renderer, c->models[entry->wanted.model], &entry->wanted, c->def->geometry, &handle, p);
    entry->handle = ok ? handle : NONE;
    return ok;
}

static lod_status bake(void *user, const lod_impostor *wanted, uint32_t *number) {
    resident_cell *c = user;
    if (!impostor_is_valid(wanted, c->def->world->scene->mesh_count)) {
        c->fault = IMPOSTOR_FAULT;
        return LOD_INVALID;
    }
    if (is_permanent(c))
        return impostor_bake(c->def->renderer, c->models[wanted->model], wanted, c->def->geometry, number, &c->failure)
                   ? LOD_OK
                   : LOD_NO_MEMORY;
    geometry_entry *entry = add_entry(c, number);
    if (!entry)
        return LOD_NO_MEMORY;
    entry->wanted = *wanted;
    return !c->live || bake_entry(c, entry, &c->failure) ? LOD_OK : LOD_NO_MEMORY;
}

/* Keeps the first problem, which says the most. */
static bool note(resident_cell *c, lod_status status, const lod_error *error) {
    return !c->failure.status &&
           (c->fault ? FAIL(&c->failure, STATUS_BAD_INPUT, "%s", c->fault) : check_lod(status, error, &c->failure));
}

static bool pass_on(const resident_cell *c, problem *p) {
    if (c->failure.status)
        *p = c->failure;
    return !c->failure.status;
}

static void build(resident_cell *c, lod_parallel threads) {
    lod_selector_def def = c->def->selector;
    const world *w = c->def->world;
    if (is_permanent(c)) {
        assert(c->index == 0 && c->live);
        c->models = w->models;
        c->layout = &w->layout;
        def.setup.sink = (lod_sink){add_directly, retire_directly, c};
    } else if (cell_create(w, c->index, &def.setup.allocator, &c->own, &c->failure)) {
        c->models = c->own.models;
        c->layout = &c->own.layout;
        def.setup.objects = c->layout->objects;
        def.setup.object_count = c->layout->count;
        def.setup.sink = (lod_sink){add, retire, c};
    } else {
        return;
    }
    def.setup.models = (const lod_model *const *)c->models;
    def.setup.baker = (lod_baker){bake, c};
    def.setup.parallel = threads;
    lod_error error;
    note(c, lod_selector_create(&def, &c->selector, &error), &error);
}

resident_cell *resident_cell_create(const cell_source *def, int64_t index) {
    resident_cell *c = malloc(sizeof *c);
    if (c)
        *c = (resident_cell){.def = def, .index = index, .first_free = NONE};
    return c;
}

void resident_cell_destroy(resident_cell *c) {
    if (!c)
        return;
    lod_selector_destroy(c->selector);
    for (uint32_t number = 0; number < c->entries.count; number++)
        if (c->entries.items[number].used)
            retire(c, number);
    cell_destroy(&c->own);
    free(c->entries.items);
    free(c);
}

void resident_cell_build_on_worker(void *unbuilt, uint32_t unused) {
    (void)unused;
    build(unbuilt, (lod_parallel){0});
}

bool resident_cell_build_now(resident_cell *c, lod_parallel threads, problem *p) {
    c->live = true;
    build(c, threads);
    return pass_on(c, p);
}

static bool upload_staged(resident_cell *c, geometry_entry *next, uint64_t *budget, problem *p) {
    geometry_buffers *s = c->def->geometry;
    if (next->used && !next->wanted.views) {
        uint32_t handle = next->handle;
        if (handle == NONE && !check_lod(geometry_buffers_open(s, &next->bytes, &handle), NULL, p))
            return false;
        next->handle = handle;
        if (!geometry_buffers_send(s, handle, &next->bytes, budget))
            return true;
        packed_destroy(&c->def->selector.setup.allocator, &next->bytes);
    }
    const uint64_t before = s->uploaded_bytes;
    const bool ok = next->wanted.views
                        ? bake_entry(c, next, p)
                        : !next->atlas || atlas_upload(next->atlas, c->def->renderer, s, next->handle, p);
    lod_release(&c->def->selector.setup.allocator, next->atlas);
    next->atlas = NULL;
    *budget -= s->uploaded_bytes - before < *budget ? s->uploaded_bytes - before : *budget;
    c->uploaded += ok;
    return ok;
}

bool resident_cell_upload(resident_cell *c, uint64_t *budget, problem *p) {
    bool ok = pass_on(c, p);
    while (ok && !c->live && *budget && c->uploaded < c->entries.count)
        ok = upload_staged(c, &c->entries.items[c->uploaded], budget, p);
    c->live |= ok && c->uploaded == c->entries.count;
    return ok;
}

bool resident_cell_select(resident_cell *c, const lod_view *view, lod_draw_list *list, problem *p) {
    assert(c->live);
    return note(c, lod_selector_select(c->selector, view, list), NULL) ? validate_instances(list, c->layout->count, p)
                                                                       : pass_on(c, p);
}

uint32_t resident_cell_handle(const resident_cell *c, uint32_t geometry) {
    return is_permanent(c) ? geometry : geometry < c->entries.count ? c->entries.items[geometry].handle : NONE;
}

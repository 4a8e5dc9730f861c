#include "stage/memory_sink.h"

#include <stdlib.h>
#include <string.h>

static void *duplicate(const void *items, size_t bytes) {
    void *copy = items ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, items, bytes) : NULL;
}

static void retire(void *user, uint32_t handle) {
    if (handle >= ((memory_sink *)user)->count)
        return;
    lod_geometry *g = &((memory_sink *)user)->geometries[handle];
    free((void *)g->morph_targets);
    lod_mesh_destroy(NULL, &g->mesh);
    g->morph_targets = NULL;
}

lod_status memory_sink_keep(memory_sink *c, const lod_geometry *geometry, uint32_t handle) {
    if (handle >= c->count) {
        lod_geometry *geometries = realloc(c->geometries, ((size_t)handle + 1) * sizeof *geometries);
        if (!geometries)
            return LOD_NO_MEMORY;
        c->geometries = geometries;
        while (c->count <= handle)
            geometries[c->count++] = (lod_geometry){0};
    }
    retire(c, handle);
    lod_geometry *g = &c->geometries[handle];
    *g = *geometry;
    g->atlas = NULL;
    g->mesh.vertices = duplicate(g->mesh.vertices, g->mesh.vertex_count * sizeof(lod_vertex));
    g->mesh.indices = duplicate(g->mesh.indices, g->mesh.index_count * sizeof(uint32_t));
    g->morph_targets = duplicate(g->morph_targets, g->mesh.vertex_count * sizeof(lod_vertex));
    if (g->mesh.vertices && g->mesh.indices && (g->morph_targets || !geometry->morph_targets))
        return LOD_OK;
    retire(c, handle);
    return LOD_NO_MEMORY;
}

static lod_status add(void *user, const lod_geometry *geometry, uint32_t *handle) {
    *handle = ((memory_sink *)user)->count;
    return memory_sink_keep(user, geometry, *handle);
}

lod_sink memory_sink_interface(memory_sink *c) {
    return (lod_sink){add, retire, c};
}

bool memory_sink_holds(const memory_sink *c, const lod_draw_list *list) {
    bool holds = list->draw_count && list->draws && list->instances;
    for (uint32_t i = 0; holds && i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        const lod_geometry *g = draw->geometry < c->count ? &c->geometries[draw->geometry] : NULL;
        holds = g && (uint64_t)draw->first_index + draw->index_count <= g->mesh.index_count &&
                draw->index_count % 3 == 0 &&
                (uint64_t)draw->first_instance + draw->instance_count <= list->instance_count &&
                (g->morph_targets || !(draw->flags & LOD_DRAW_MORPH));
        for (uint32_t at = 0; holds && at < draw->index_count; at++)
            holds = g->mesh.indices[draw->first_index + at] < g->mesh.vertex_count;
    }
    return holds;
}

static void add_corners(const lod_geometry *g, const lod_draw *draw, float morph, lod_mesh *corners) {
    for (uint32_t i = 0; corners->vertices && i < draw->index_count; i++) {
        uint32_t v = g->mesh.indices[draw->first_index + i], corner = corners->index_count + i;
        corners->indices[corner] = corner;
        corners->vertices[corner] = draw->flags & LOD_DRAW_MORPH
                                        ? lod_vertex_morph(&g->mesh.vertices[v], &g->morph_targets[v], morph)
                                        : g->mesh.vertices[v];
    }
    corners->index_count += draw->index_count;
}

/* With no vertices, it only counts. */
static void gather(const memory_sink *c, const lod_draw_list *list, uint32_t object, lod_mesh *corners) {
    corners->index_count = 0;
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = 0; i < draw->instance_count; i++) {
            const lod_instance *instance = &list->instances[draw->first_instance + i];
            if (instance->object == object && instance->fade >= 0)
                add_corners(&c->geometries[draw->geometry], draw, instance->morph, corners);
        }
    }
}

lod_status memory_sink_mesh(const memory_sink *c, const lod_draw_list *list, uint32_t object, lod_mesh *mesh) {
    lod_mesh corners = {0};
    gather(c, list, object, &corners);
    lod_status status = lod_mesh_create(NULL, corners.index_count, corners.index_count, &corners);
    if (status != LOD_OK)
        return status;
    gather(c, list, object, &corners);
    status = lod_mesh_weld(NULL, &corners, mesh);
    lod_mesh_destroy(NULL, &corners);
    return status;
}

void memory_sink_destroy(memory_sink *c) {
    for (uint32_t handle = 0; handle < c->count; handle++)
        retire(c, handle);
    free(c->geometries);
    *c = (memory_sink){0};
}

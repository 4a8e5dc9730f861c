#include "stage/capture.h"

#include <stdlib.h>
#include <string.h>

static void *duplicate(const void *items, size_t bytes) {
    void *copy = items ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, items, bytes) : NULL;
}

static void retire(void *user, uint32_t handle) {
    lod_geometry *g = &((capture *)user)->geometries[handle];
    free((void *)g->morph_targets);
    lod_mesh_destroy(NULL, &g->mesh);
    g->morph_targets = NULL;
}

static lod_status add(void *user, const lod_geometry *geometry, uint32_t *handle) {
    capture *c = user;
    lod_geometry *geometries = realloc(c->geometries, (c->count + 1) * sizeof *geometries);
    if (!geometries)
        return LOD_NO_MEMORY;
    c->geometries = geometries;
    *handle = c->count++;
    lod_geometry *g = &geometries[*handle];
    *g = *geometry;
    g->mesh.vertices = duplicate(g->mesh.vertices, g->mesh.vertex_count * sizeof(lod_vertex));
    g->mesh.indices = duplicate(g->mesh.indices, g->mesh.index_count * sizeof(uint32_t));
    g->morph_targets = duplicate(g->morph_targets, g->mesh.vertex_count * sizeof(lod_vertex));
    if (g->mesh.vertices && g->mesh.indices && (g->morph_targets || !geometry->morph_targets))
        return LOD_OK;
    retire(c, *handle);
    return LOD_NO_MEMORY;
}

lod_sink capture_sink(capture *c) {
    return (lod_sink){add, retire, c};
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
static void gather(const capture *c, const lod_draw_list *list, uint32_t object, lod_mesh *corners) {
    corners->index_count = 0;
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = 0; i < draw->instance_count; i++) {
            const lod_instance *instance = &list->instances[draw->first_instance + i];
            if (instance->object == object && instance->fade >= 0)
                add_corners(&c->geometries[draw->geometry], draw, instance->morph, corners);
        }
    }
}

lod_status capture_mesh(const capture *c, const lod_draw_list *list, uint32_t object, lod_mesh *mesh) {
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

void capture_destroy(capture *c) {
    free(c->geometries);
    *c = (capture){0};
}

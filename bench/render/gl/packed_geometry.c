#include "render/gl/packed_geometry.h"

#include <string.h>

const attribute vertex_attributes[VERTEX_ATTRIBUTES] = {{3, true, offsetof(lod_vertex, position)},
                                                        {3, true, offsetof(lod_vertex, normal)},
                                                        {4, false, offsetof(lod_vertex, color)},
                                                        {2, true, offsetof(lod_vertex, uv)}};

static bool is_whole(const lod_mesh *mesh) {
    uint32_t highest = 0;
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++)
        highest = mesh->indices[i] > highest ? mesh->indices[i] : highest;
    return mesh->vertices && mesh->indices && mesh->index_count && highest < mesh->vertex_count;
}

static void find_changes(const lod_geometry *geometry, packed_geometry *out) {
    const char *vertices = (const char *)geometry->mesh.vertices, *targets = (const char *)geometry->morph_targets;
    for (size_t i = 0; i < VERTEX_ATTRIBUTES; out->target_stride += out->target_sizes[i++]) {
        attribute a = vertex_attributes[i];
        uint32_t size = a.size * (a.floats ? (uint32_t)sizeof(float) : 1);
        for (size_t at = a.offset; !out->target_sizes[i] && at < out->sizes[PACKED_VERTICES]; at += sizeof(lod_vertex))
            out->target_sizes[i] = memcmp(vertices + at, targets + at, size) != 0 ? size : 0;
    }
}

lod_status packed_create(const lod_allocator *allocator, const lod_geometry *geometry, bool copy,
                         packed_geometry *out) {
    const lod_mesh *mesh = &geometry->mesh;
    *out = (packed_geometry){.parts = {mesh->vertices, mesh->indices},
                             .sizes = {mesh->vertex_count * sizeof(lod_vertex), mesh->index_count * sizeof(uint32_t)},
                             .morphs = geometry->morph_targets != NULL};
    if (!is_whole(mesh))
        return LOD_INVALID;
    if (geometry->morph_targets)
        find_changes(geometry, out);
    out->sizes[PACKED_TARGETS] = (size_t)mesh->vertex_count * out->target_stride;
    size_t bytes = out->sizes[PACKED_TARGETS] + (copy ? out->sizes[PACKED_VERTICES] + out->sizes[PACKED_INDICES] : 0);
    char *at = out->own = bytes ? lod_allocate(allocator, bytes, 1) : NULL;
    if (!at)
        return bytes ? LOD_NO_MEMORY : LOD_OK;
    for (size_t part = 0; copy && part < PACKED_TARGETS; at += out->sizes[part++])
        out->parts[part] = memcpy(at, out->parts[part], out->sizes[part]);
    out->parts[PACKED_TARGETS] = at;
    for (size_t v = 0; geometry->morph_targets && v < mesh->vertex_count; v++)
        for (size_t i = 0; i < VERTEX_ATTRIBUTES; at += out->target_sizes[i++])
            memcpy(at, (const char *)&geometry->morph_targets[v] + vertex_attributes[i].offset, out->target_sizes[i]);
    return LOD_OK;
}

void packed_destroy(const lod_allocator *allocator, packed_geometry *g) {
    lod_release(allocator, g->own);
    *g = (packed_geometry){0};
}

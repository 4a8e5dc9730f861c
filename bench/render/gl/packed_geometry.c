#include "render/gl/packed_geometry.h"

#include <string.h>

enum {
    FIRST_OPTIONAL = 3 /* Among the attributes. */
};

const attribute vertex_attributes[VERTEX_ATTRIBUTES] = {
    {3, ATTRIBUTE_FLOAT, offsetof(lod_vertex, position)}, {3, ATTRIBUTE_FLOAT, offsetof(lod_vertex, normal)},
    {4, ATTRIBUTE_UNORM8, offsetof(lod_vertex, color)},   {2, ATTRIBUTE_FLOAT, offsetof(lod_vertex, uv)},
    {2, ATTRIBUTE_FLOAT, offsetof(lod_vertex, uv1)},      {4, ATTRIBUTE_SNORM8, offsetof(lod_vertex, tangent)},
    {1, ATTRIBUTE_UINT, offsetof(lod_vertex, binding)}};

static bool is_whole(const lod_mesh *mesh) {
    uint32_t highest = 0;
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++)
        highest = mesh->indices[i] > highest ? mesh->indices[i] : highest;
    return mesh->vertices && mesh->indices && mesh->index_count && highest < mesh->vertex_count;
}

/* Holds the attributes before `first`, and those in which some vertex differs from its other. With no `others`, those
 * are all zeros. */
static packed_layout choose_layout(const lod_vertex *vertices, const lod_vertex *others, uint32_t count, size_t first) {
    static const lod_vertex zeros;
    packed_layout layout = {0};
    for (size_t i = VERTEX_ATTRIBUTES; i-- > 0; layout.stride += layout.sizes[i]) {
        attribute a = vertex_attributes[i];
        uint32_t size = a.count * (a.type == ATTRIBUTE_FLOAT || a.type == ATTRIBUTE_UINT ? 4 : 1);
        bool held = i < first || (i == UV_ATTRIBUTE && layout.sizes[i + 1]);
        for (uint32_t v = 0; !held && v < count; v++)
            held = memcmp((const char *)&vertices[v] + a.offset,
                          (const char *)(others ? &others[v] : &zeros) + a.offset, size) != 0;
        layout.sizes[i] = held ? size : 0;
    }
    return layout;
}

/* Returns the end of what it wrote. */
static char *pack(const lod_vertex *vertices, uint32_t count, const packed_layout *layout, char *start) {
    for (size_t i = 0, offset = 0; i < VERTEX_ATTRIBUTES; offset += layout->sizes[i++])
        for (size_t word = 0; word < layout->sizes[i]; word += 4)
            for (size_t v = 0; v < count; v++)
                memcpy(start + v * layout->stride + offset + word,
                       (const char *)&vertices[v] + vertex_attributes[i].offset + word, 4);
    return start + (size_t)count * layout->stride;
}

lod_status packed_create(const lod_allocator *allocator, const lod_geometry *geometry, bool copy,
                         packed_geometry *out) {
    const lod_mesh *mesh = &geometry->mesh;
    *out = (packed_geometry){.morphs = geometry->morph_targets != NULL};
    if (!is_whole(mesh))
        return LOD_INVALID;
    out->vertex = choose_layout(mesh->vertices, NULL, mesh->vertex_count, FIRST_OPTIONAL);
    if (out->morphs)
        out->target = choose_layout(geometry->morph_targets, mesh->vertices, mesh->vertex_count, 0);
    if (out->target.sizes[UV_ATTRIBUTE] && !out->target.sizes[UV_ATTRIBUTE + 1])
        out->target.stride += out->target.sizes[UV_ATTRIBUTE + 1] = out->vertex.sizes[UV_ATTRIBUTE + 1];
    size_t *sizes = out->sizes;
    sizes[PACKED_VERTICES] = (size_t)mesh->vertex_count * out->vertex.stride;
    sizes[PACKED_INDICES] = mesh->index_count * sizeof(uint32_t);
    sizes[PACKED_TARGETS] = (size_t)mesh->vertex_count * out->target.stride;
    out->own =
        lod_allocate(allocator, sizes[PACKED_VERTICES] + sizes[PACKED_TARGETS] + (copy ? sizes[PACKED_INDICES] : 0), 1);
    if (!out->own)
        return LOD_NO_MEMORY;
    char *targets = pack(mesh->vertices, mesh->vertex_count, &out->vertex, out->own);
    char *indices = out->morphs ? pack(geometry->morph_targets, mesh->vertex_count, &out->target, targets) : targets;
    out->parts[PACKED_VERTICES] = out->own;
    out->parts[PACKED_TARGETS] = targets;
    out->parts[PACKED_INDICES] = copy ? memcpy(indices, mesh->indices, sizes[PACKED_INDICES]) : mesh->indices;
    return LOD_OK;
}

void packed_destroy(const lod_allocator *allocator, packed_geometry *g) {
    lod_release(allocator, g->own);
    *g = (packed_geometry){0};
}

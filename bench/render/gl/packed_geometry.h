/* A geometry as the bytes of its three GPU buffers. Making one needs no OpenGL, so a worker can. */
#ifndef RENDER_GL_PACKED_GEOMETRY_H
#define RENDER_GL_PACKED_GEOMETRY_H

#include <lod/lod.h>

enum {
    PACKED_VERTICES,
    PACKED_INDICES,
    PACKED_TARGETS,
    PACKED_PARTS
};
enum {
    VERTEX_ATTRIBUTES = 7,
    /* OpenGL promises only 16 locations, so the second set of UVs shares the first's. */
    UV_ATTRIBUTE = 3,
    VERTEX_LOCATIONS = 6,
    BINDING_LOCATION = 5
};

typedef enum attribute_type {
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_UNORM8,
    ATTRIBUTE_SNORM8,
    ATTRIBUTE_UINT
} attribute_type;

typedef struct attribute {
    uint32_t count;
    attribute_type type;
    uint32_t offset;
} attribute;

/* In the order of object.vert.glsl. */
extern const attribute vertex_attributes[VERTEX_ATTRIBUTES];

/* The attributes that a buffer holds, one after the other. */
typedef struct packed_layout {
    uint32_t sizes[VERTEX_ATTRIBUTES]; /* Bytes; 0 for one that is left out. */
    uint32_t stride;
} packed_layout;

typedef struct packed_geometry {
    const void *parts[PACKED_PARTS];
    size_t sizes[PACKED_PARTS];
    bool morphs;
    packed_layout vertex; /* Without UVs, tangents and bindings that are all 0. */
    packed_layout target; /* Only what some morph changes. For the rest, the shader reads the vertex's twice. */
    void *own;
} packed_geometry;

/* Without `copy` its indices are the geometry's. LOD_INVALID for one that is empty or has an index out of bounds. */
lod_status packed_create(const lod_allocator *allocator, const lod_geometry *geometry, bool copy, packed_geometry *out);
void packed_destroy(const lod_allocator *allocator, packed_geometry *g);

#endif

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
    VERTEX_ATTRIBUTES = 4
};

typedef struct attribute {
    uint32_t size; /* In floats, or else in bytes that are shares of 255. */
    bool floats;
    uint32_t offset;
} attribute;

/* In the order of object.vert.glsl. */
extern const attribute vertex_attributes[VERTEX_ATTRIBUTES];

typedef struct packed_geometry {
    const void *parts[PACKED_PARTS];
    size_t sizes[PACKED_PARTS];
    bool morphs;
    /* Targets hold only the attributes that some morph changes. For the rest, the shader reads the vertex's twice. */
    uint32_t target_sizes[VERTEX_ATTRIBUTES], target_stride;
    void *own;
} packed_geometry;

/* Without `copy` it points into the geometry. LOD_INVALID for one that is empty or has an index out of bounds. */
lod_status packed_create(const lod_allocator *allocator, const lod_geometry *geometry, bool copy, packed_geometry *out);
void packed_destroy(const lod_allocator *allocator, packed_geometry *g);

#endif

#include "render/store.h"

#include <stdlib.h>
#include <string.h>

#include <glad/gl.h>

#include "base/problem.h"

enum {
    VERTEX_BINDING,
    TARGET_BINDING,
    INSTANCE_BINDING
};

enum {
    FIRST_TARGET_LOCATION = 4,
    FIRST_INSTANCE_LOCATION = 8
};

typedef struct stored_geometry {
    GLuint vertex_array;
    GLuint buffers[3]; /* Vertices, indices and morph targets. */
    int64_t bytes;
    uint32_t index_count;
    bool morphs;
    uint32_t next_free;
    bool held; /* Retired while the store was holding. */
} stored_geometry;

typedef struct attribute {
    GLint size;
    GLenum type;
    GLuint offset;
} attribute;

/* Locations count up through these, as in object.vert.glsl: the vertex, its target, and then the instance. */
static const attribute vertex_attributes[4] = {{3, GL_FLOAT, offsetof(lod_vertex, position)},
                                               {3, GL_FLOAT, offsetof(lod_vertex, normal)},
                                               {4, GL_UNSIGNED_BYTE, offsetof(lod_vertex, color)},
                                               {2, GL_FLOAT, offsetof(lod_vertex, uv)}};
static const attribute instance_attributes[5] = {{4, GL_FLOAT, offsetof(gpu_instance, transform[0])},
                                                 {4, GL_FLOAT, offsetof(gpu_instance, transform[1])},
                                                 {4, GL_FLOAT, offsetof(gpu_instance, transform[2])},
                                                 {4, GL_UNSIGNED_BYTE, offsetof(gpu_instance, tint)},
                                                 {2, GL_FLOAT, offsetof(gpu_instance, morph)}};

static void describe(GLuint vertex_array, GLuint location, GLuint binding, attribute a) {
    glEnableVertexArrayAttrib(vertex_array, location);
    glVertexArrayAttribFormat(vertex_array, location, a.size, a.type, a.type != GL_FLOAT, a.offset);
    glVertexArrayAttribBinding(vertex_array, location, binding);
}

static GLuint upload(stored_geometry *g, const void *data, size_t bytes) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)bytes, data, 0);
    g->bytes += (int64_t)bytes;
    return buffer;
}

/* Only the attributes that some morph changes are kept. For the rest, the shader reads the vertex's own twice. */
static bool upload_targets(stored_geometry *g, const lod_geometry *geometry) {
    const char *vertices = (const char *)geometry->mesh.vertices, *targets = (const char *)geometry->morph_targets;
    size_t count = geometry->mesh.vertex_count, sizes[COUNT_OF(vertex_attributes)] = {0};
    GLuint stride = 0;
    for (GLuint i = 0; i < COUNT_OF(vertex_attributes); i++) {
        attribute a = vertex_attributes[i];
        size_t size = (size_t)a.size * (a.type == GL_FLOAT ? sizeof(float) : 1);
        for (size_t at = a.offset; !sizes[i] && at < count * sizeof(lod_vertex); at += sizeof(lod_vertex))
            sizes[i] = memcmp(vertices + at, targets + at, size) != 0 ? size : 0;
        describe(g->vertex_array, FIRST_TARGET_LOCATION + i, sizes[i] ? TARGET_BINDING : VERTEX_BINDING,
                 (attribute){a.size, a.type, sizes[i] ? stride : a.offset});
        stride += (GLuint)sizes[i];
    }
    char *packed = stride ? malloc(count * stride) : NULL, *out = packed;
    if (!packed)
        return stride == 0;
    for (size_t v = 0; v < count; v++)
        for (size_t i = 0; i < COUNT_OF(vertex_attributes); out += sizes[i++])
            memcpy(out, targets + v * sizeof(lod_vertex) + vertex_attributes[i].offset, sizes[i]);
    g->buffers[2] = upload(g, packed, count * stride);
    glVertexArrayVertexBuffer(g->vertex_array, TARGET_BINDING, g->buffers[2], 0, (GLsizei)stride);
    free(packed);
    return true;
}

static bool grow(store *s) {
    uint32_t capacity = s->capacity ? 2 * s->capacity : 64;
    stored_geometry *geometries = realloc(s->geometries, capacity * sizeof *geometries);
    if (!geometries)
        return false;
    for (uint32_t i = s->capacity; i < capacity; i++)
        geometries[i] = (stored_geometry){.next_free = i + 1};
    s->geometries = geometries;
    s->capacity = capacity;
    return true;
}

static bool has(const store *s, uint32_t handle) {
    return handle < s->capacity && s->geometries[handle].vertex_array;
}

void store_retire(store *s, uint32_t handle) {
    if (!has(s, handle)) {
        s->fault = "it retired a geometry that it does not have";
        return;
    }
    stored_geometry *g = &s->geometries[handle];
    g->held = s->holding;
    if (g->held)
        return;
    glDeleteVertexArrays(1, &g->vertex_array);
    glDeleteBuffers(3, g->buffers);
    meter_add(s->meter, -g->bytes);
    *g = (stored_geometry){.next_free = s->first_free};
    s->first_free = handle;
}

static bool is_whole(const lod_mesh *mesh) {
    uint32_t highest = 0;
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++)
        highest = mesh->indices[i] > highest ? mesh->indices[i] : highest;
    return mesh->vertices && mesh->indices && mesh->index_count && highest < mesh->vertex_count;
}

lod_status store_add(store *s, const lod_geometry *geometry, uint32_t *handle) {
    if (!is_whole(&geometry->mesh)) {
        s->fault = "it added a geometry that is empty, or has an index past its last vertex";
        return LOD_INVALID;
    }
    if (s->first_free == s->capacity && !grow(s))
        return LOD_NO_MEMORY;
    *handle = s->first_free;
    stored_geometry *g = &s->geometries[*handle];
    s->first_free = g->next_free;
    const lod_mesh *mesh = &geometry->mesh;
    g->index_count = mesh->index_count;
    g->morphs = geometry->morph_targets != NULL;
    glCreateVertexArrays(1, &g->vertex_array);
    g->buffers[0] = upload(g, mesh->vertices, mesh->vertex_count * sizeof(lod_vertex));
    g->buffers[1] = upload(g, mesh->indices, mesh->index_count * sizeof(uint32_t));
    glVertexArrayVertexBuffer(g->vertex_array, VERTEX_BINDING, g->buffers[0], 0, sizeof(lod_vertex));
    glVertexArrayElementBuffer(g->vertex_array, g->buffers[1]);
    for (GLuint i = 0; i < COUNT_OF(vertex_attributes); i++)
        describe(g->vertex_array, i, VERTEX_BINDING, vertex_attributes[i]);
    for (GLuint i = 0; i < COUNT_OF(instance_attributes); i++)
        describe(g->vertex_array, FIRST_INSTANCE_LOCATION + i, INSTANCE_BINDING, instance_attributes[i]);
    glVertexArrayBindingDivisor(g->vertex_array, INSTANCE_BINDING, 1);
    bool ok = !geometry->morph_targets || upload_targets(g, geometry);
    meter_add(s->meter, g->bytes);
    s->uploaded_bytes += (uint64_t)g->bytes;
    /* Asking stalls a threaded driver, so once frames have begun, errors wait for the check at the end of the lap. */
    if (ok && (s->instance_buffer || glGetError() == GL_NO_ERROR))
        return LOD_OK;
    store_retire(s, *handle);
    return LOD_NO_MEMORY;
}

const char *store_judge(const store *s, const lod_draw *draw) {
    if (!has(s, draw->geometry))
        return "there is no such geometry";
    const stored_geometry *g = &s->geometries[draw->geometry];
    if ((uint64_t)draw->first_index + draw->index_count > g->index_count || draw->index_count % 3)
        return "its range is out of bounds, or is not of whole triangles";
    if (draw->flags > (LOD_DRAW_MORPH | LOD_DRAW_FADE) || (draw->flags & LOD_DRAW_MORPH && !g->morphs))
        return "it has an unknown flag, or morphs a geometry that has no targets";
    return NULL;
}

static void *create_stream(store *s, GLuint *buffer, size_t part_bytes) {
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLsizeiptr bytes = (GLsizeiptr)(MAX_IN_FLIGHT * part_bytes);
    glCreateBuffers(1, buffer);
    glNamedBufferStorage(*buffer, bytes, NULL, flags);
    meter_add(s->meter, bytes);
    return glMapNamedBufferRange(*buffer, 0, bytes, flags);
}

static void delete_streams(store *s) {
    if (!s->instance_buffer)
        return;
    glDeleteBuffers(1, &s->instance_buffer);
    glDeleteBuffers(1, &s->command_buffer);
    meter_add(s->meter, -(int64_t)(MAX_IN_FLIGHT *
                                   (s->max_instances * sizeof(gpu_instance) + s->max_draws * sizeof(gpu_command))));
}

void store_hold(store *s, bool hold) {
    s->holding = hold;
    for (uint32_t handle = 0; !hold && handle < s->capacity; handle++)
        if (s->geometries[handle].held)
            store_retire(s, handle);
}

lod_status store_reserve(store *s, uint32_t max_draws, uint32_t max_instances) {
    delete_streams(s);
    s->max_instances = max_instances ? max_instances : 1; /* OpenGL has no empty buffers. */
    s->max_draws = max_draws ? max_draws : 1;
    s->instances = create_stream(s, &s->instance_buffer, s->max_instances * sizeof(gpu_instance));
    s->commands = create_stream(s, &s->command_buffer, s->max_draws * sizeof(gpu_command));
    return s->instances && s->commands ? LOD_OK : LOD_NO_MEMORY;
}

lod_status store_fit(store *s, const lod_draw_list *list) {
    if (list->draw_count <= s->max_draws && list->instance_count <= s->max_instances)
        return LOD_OK;
    if (list->instance_count > INT32_MAX / 3)
        return LOD_NO_MEMORY;
    return store_reserve(s, list->draw_count > s->max_draws ? list->draw_count + list->draw_count / 2 : s->max_draws,
                         list->instance_count > s->max_instances ? list->instance_count + list->instance_count / 2
                                                                 : s->max_instances);
}

void store_bind(const store *s, uint32_t handle) {
    glBindVertexArray(s->geometries[handle].vertex_array);
    glBindVertexBuffer(INSTANCE_BINDING, s->instance_buffer, 0, sizeof(gpu_instance));
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, s->command_buffer);
}

void store_destroy(store *s) {
    s->holding = false;
    for (uint32_t handle = 0; handle < s->capacity; handle++)
        if (has(s, handle))
            store_retire(s, handle);
    delete_streams(s);
    free(s->geometries);
    *s = (store){0};
}

#include "render/gl/geometry_buffers.h"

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
    FIRST_TARGET_LOCATION = VERTEX_LOCATIONS,
    FIRST_INSTANCE_LOCATION = 2 * VERTEX_LOCATIONS,
    INSTANCE_ROWS = 3
};

typedef struct stored_geometry {
    GLuint vertex_array;
    GLuint buffers[PACKED_PARTS];
    int64_t bytes;
    size_t sent; /* Of its parts, end to end. */
    uint32_t index_count;
    bool morphs;
    impostor impostor;        /* All zeros for a mesh. */
    baked_material *material; /* Or NULL. */
    packed_geometry copy;     /* For counting work, which is no part of a method, so the meter leaves it out. */
    uint32_t next_free;
    bool held; /* Retired while the geometry buffers was holding. */
} stored_geometry;

static void describe(GLuint vertex_array, GLuint location, GLuint binding, attribute a) {
    static const GLenum types[] = {
        [ATTRIBUTE_FLOAT] = GL_FLOAT, [ATTRIBUTE_UNORM8] = GL_UNSIGNED_BYTE, [ATTRIBUTE_SNORM8] = GL_BYTE};
    glEnableVertexArrayAttrib(vertex_array, location);
    if (a.type == ATTRIBUTE_UINT)
        glVertexArrayAttribIFormat(vertex_array, location, (GLint)a.count, GL_UNSIGNED_INT, a.offset);
    else
        glVertexArrayAttribFormat(vertex_array, location, (GLint)a.count, types[a.type], a.type != ATTRIBUTE_FLOAT,
                                  a.offset);
    glVertexArrayAttribBinding(vertex_array, location, binding);
}

/* OpenGL promises only 16 attributes, so all that follows the transform goes in one, as bits. */
static void describe_instance(GLuint vertex_array) {
    for (GLuint row = 0; row < INSTANCE_ROWS; row++)
        describe(vertex_array, FIRST_INSTANCE_LOCATION + row, INSTANCE_BINDING,
                 (attribute){4, ATTRIBUTE_FLOAT, row * (uint32_t)sizeof(float[4])});
    describe(vertex_array, FIRST_INSTANCE_LOCATION + INSTANCE_ROWS, INSTANCE_BINDING,
             (attribute){4, ATTRIBUTE_UINT, offsetof(gpu_instance, tint)});
    glVertexArrayBindingDivisor(vertex_array, INSTANCE_BINDING, 1);
}

/* Leaves out the attributes that the layout lacks. */
static void describe_layout(GLuint vertex_array, GLuint first_location, GLuint binding, const packed_layout *layout) {
    for (GLuint i = 0, offset = 0; i < VERTEX_ATTRIBUTES; offset += layout->sizes[i++]) {
        const attribute a = vertex_attributes[i];
        const uint32_t count = i == UV_ATTRIBUTE && layout->sizes[i + 1] ? 2 * a.count : a.count;
        if (layout->sizes[i] && i != UV_ATTRIBUTE + 1)
            describe(vertex_array, first_location + i - (i > UV_ATTRIBUTE), binding,
                     (attribute){count, a.type, offset});
    }
}

/* Locations count up as in object.vert.glsl: the vertex, its target, and then the instance. */
static void describe_all(const stored_geometry *g, const packed_geometry *source) {
    const packed_layout *own = &source->vertex, *target = &source->target;
    glVertexArrayVertexBuffer(g->vertex_array, VERTEX_BINDING, g->buffers[PACKED_VERTICES], 0, (GLsizei)own->stride);
    glVertexArrayElementBuffer(g->vertex_array, g->buffers[PACKED_INDICES]);
    if (target->stride)
        glVertexArrayVertexBuffer(g->vertex_array, TARGET_BINDING, g->buffers[PACKED_TARGETS], 0,
                                  (GLsizei)target->stride);
    describe_layout(g->vertex_array, 0, VERTEX_BINDING, own);
    if (source->morphs) /* Where the targets lack an attribute, they read the vertex's own. */
        describe_layout(g->vertex_array, FIRST_TARGET_LOCATION, VERTEX_BINDING, own);
    describe_layout(g->vertex_array, FIRST_TARGET_LOCATION, TARGET_BINDING, target);
    describe_instance(g->vertex_array);
}

static bool grow(geometry_buffers *s) {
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

static bool has(const geometry_buffers *s, uint32_t handle) {
    return handle < s->capacity && s->geometries[handle].vertex_array;
}

void baked_material_destroy(const baked_material *material) {
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        if (material_has(&material->base, slot))
            glDeleteTextures(1, &material->base.maps[slot].texture);
}

void geometry_buffers_retire(geometry_buffers *s, uint32_t handle) {
    if (!has(s, handle)) {
        s->fault = GEOMETRY_FAULT_UNKNOWN;
        return;
    }
    stored_geometry *g = &s->geometries[handle];
    g->held = s->holding;
    if (g->held)
        return;
    glDeleteVertexArrays(1, &g->vertex_array);
    glDeleteBuffers(PACKED_PARTS, g->buffers);
    if (g->impostor.views)
        glDeleteTextures(IMPOSTOR_TEXTURES, g->impostor.textures);
    if (g->material)
        baked_material_destroy(g->material);
    free(g->material);
    packed_destroy(NULL, &g->copy);
    meter_add(s->meter, -g->bytes);
    *g = (stored_geometry){.next_free = s->first_free};
    s->first_free = handle;
}

static lod_status open_geometry(geometry_buffers *s, const packed_geometry *source, bool filled, uint32_t *handle) {
    if (s->first_free == s->capacity && !grow(s))
        return LOD_NO_MEMORY;
    *handle = s->first_free;
    stored_geometry *g = &s->geometries[*handle];
    s->first_free = g->next_free;
    g->index_count = (uint32_t)(source->sizes[PACKED_INDICES] / sizeof(uint32_t));
    g->morphs = source->morphs;
    g->copy = *source;
    g->copy.own = NULL;
    glCreateVertexArrays(1, &g->vertex_array);
    for (size_t i = 0; i < PACKED_PARTS && source->sizes[i]; i++) {
        glCreateBuffers(1, &g->buffers[i]);
        glNamedBufferStorage(g->buffers[i], (GLsizeiptr)source->sizes[i], filled ? source->parts[i] : NULL,
                             filled ? 0 : GL_DYNAMIC_STORAGE_BIT);
        g->bytes += (int64_t)source->sizes[i];
    }
    describe_all(g, source);
    meter_add(s->meter, g->bytes);
    s->uploaded_bytes += filled ? (uint64_t)g->bytes : 0;
    /* Asking stalls a threaded driver, so once frames have begun, errors wait for the check at the end of the lap. */
    if (s->instance_buffer || glGetError() == GL_NO_ERROR)
        return LOD_OK;
    geometry_buffers_retire(s, *handle);
    return LOD_NO_MEMORY;
}

lod_status geometry_buffers_add(geometry_buffers *s, const lod_geometry *geometry, uint32_t *handle) {
    packed_geometry source;
    lod_status status = packed_create(NULL, geometry, !s->timed, &source);
    if (status == LOD_INVALID)
        s->fault = GEOMETRY_FAULT_BROKEN;
    if (status == LOD_OK)
        status = open_geometry(s, &source, true, handle);
    if (status == LOD_OK && !s->timed)
        s->geometries[*handle].copy = source;
    else
        packed_destroy(NULL, &source);
    return status;
}

lod_status geometry_buffers_open(geometry_buffers *s, const packed_geometry *source, uint32_t *handle) {
    return open_geometry(s, source, false, handle);
}

bool geometry_buffers_send(geometry_buffers *s, uint32_t handle, const packed_geometry *source, uint64_t *budget) {
    stored_geometry *g = &s->geometries[handle];
    for (size_t i = 0, start = 0; i < PACKED_PARTS; start += source->sizes[i++]) {
        if (!*budget || g->sent >= start + source->sizes[i])
            continue;
        size_t offset = g->sent - start,
               size = source->sizes[i] - offset < *budget ? source->sizes[i] - offset : *budget;
        glNamedBufferSubData(g->buffers[i], (GLintptr)offset, (GLsizeiptr)size,
                             (const char *)source->parts[i] + offset);
        g->sent += size;
        s->uploaded_bytes += size;
        *budget -= size;
    }
    return (int64_t)g->sent == g->bytes;
}

/* What came in a timed frame, or in pieces, is read back, since making a copy would have been timed. */
const packed_geometry *geometry_buffers_contents(geometry_buffers *s, uint32_t handle) {
    stored_geometry *g = &s->geometries[handle];
    packed_geometry *copy = &g->copy;
    if (copy->own)
        return copy;
    char *at = copy->own = lod_allocate(NULL, copy->sizes[0] + copy->sizes[1] + copy->sizes[2], 1);
    for (size_t i = 0; at && i < PACKED_PARTS && copy->sizes[i]; at += copy->sizes[i++]) {
        glGetNamedBufferSubData(g->buffers[i], 0, (GLsizeiptr)copy->sizes[i], at);
        copy->parts[i] = at;
    }
    return at ? copy : NULL;
}

lod_status geometry_buffers_add_impostor(geometry_buffers *s, const impostor *pictures, uint32_t *handle) {
    lod_vertex corners[4] = {
        {.position = {-1, -1}}, {.position = {1, -1}}, {.position = {1, 1}}, {.position = {-1, 1}}};
    uint32_t indices[LOD_IMPOSTOR_INDICES] = {0, 1, 2, 0, 2, 3};
    lod_status status =
        geometry_buffers_add(s, &(lod_geometry){.mesh = {corners, indices, 4, LOD_IMPOSTOR_INDICES}}, handle);
    if (status != LOD_OK) {
        glDeleteTextures(IMPOSTOR_TEXTURES, pictures->textures);
        return status;
    }
    s->geometries[*handle].impostor = *pictures;
    s->had_impostors = true;
    s->geometries[*handle].bytes += pictures->bytes;
    s->uploaded_bytes += (uint64_t)pictures->bytes;
    meter_add(s->meter, pictures->bytes);
    return LOD_OK;
}

const impostor *geometry_buffers_impostor(const geometry_buffers *s, uint32_t handle) {
    return &s->geometries[handle].impostor;
}

lod_status geometry_buffers_set_material(geometry_buffers *s, uint32_t handle, const baked_material *material) {
    stored_geometry *g = &s->geometries[handle];
    g->material = malloc(sizeof *material);
    if (!g->material) {
        baked_material_destroy(material);
        return LOD_NO_MEMORY;
    }
    *g->material = *material;
    g->bytes += material->bytes;
    s->uploaded_bytes += (uint64_t)material->bytes;
    meter_add(s->meter, material->bytes);
    return LOD_OK;
}

const baked_material *geometry_buffers_material(const geometry_buffers *s, uint32_t handle) {
    return s->geometries[handle].material;
}

const char *geometry_buffers_find_fault(const geometry_buffers *s, const lod_draw *draw) {
    if (!has(s, draw->geometry))
        return "there is no such geometry";
    const stored_geometry *g = &s->geometries[draw->geometry];
    if ((uint64_t)draw->first_index + draw->index_count > g->index_count || draw->index_count % 3)
        return "its range is out of bounds, or is not of whole triangles";
    if (!(draw->flags & LOD_DRAW_IMPOSTOR) != !g->impostor.views)
        return "it draws a mesh as an impostor, or an impostor as a mesh";
    if (g->material && g->material->draw_material != draw->material)
        return "its material is not the one that its atlas names";
    if (draw->flags > (LOD_DRAW_MORPH | LOD_DRAW_FADE | LOD_DRAW_IMPOSTOR) ||
        (draw->flags & LOD_DRAW_MORPH && !g->morphs))
        return "it has an unknown flag, or morphs a geometry that has no targets";
    return NULL;
}

static void *create_stream(geometry_buffers *s, GLuint *buffer, size_t part_bytes) {
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLsizeiptr bytes = (GLsizeiptr)(MAX_IN_FLIGHT * part_bytes);
    glCreateBuffers(1, buffer);
    glNamedBufferStorage(*buffer, bytes, NULL, flags);
    meter_add(s->meter, bytes);
    return glMapNamedBufferRange(*buffer, 0, bytes, flags);
}

static void delete_streams(geometry_buffers *s) {
    if (!s->instance_buffer)
        return;
    glDeleteBuffers(1, &s->instance_buffer);
    glDeleteBuffers(1, &s->command_buffer);
    meter_add(s->meter, -(int64_t)(MAX_IN_FLIGHT *
                                   (s->max_instances * sizeof(gpu_instance) + s->max_draws * sizeof(gpu_command))));
}

void geometry_buffers_hold(geometry_buffers *s, bool hold) {
    bool lets_go = s->holding && !hold;
    s->holding = hold;
    for (uint32_t handle = 0; lets_go && handle < s->capacity; handle++)
        if (s->geometries[handle].held)
            geometry_buffers_retire(s, handle);
}

lod_status geometry_buffers_reserve(geometry_buffers *s, uint32_t max_draws, uint32_t max_instances) {
    delete_streams(s);
    s->max_instances = max_instances ? max_instances : 1; /* OpenGL has no empty buffers. */
    s->max_draws = max_draws ? max_draws : 1;
    s->instances = create_stream(s, &s->instance_buffer, s->max_instances * sizeof(gpu_instance));
    s->commands = create_stream(s, &s->command_buffer, s->max_draws * sizeof(gpu_command));
    return s->instances && s->commands ? LOD_OK : LOD_NO_MEMORY;
}

lod_status geometry_buffers_fit(geometry_buffers *s, uint64_t draws, uint64_t instances) {
    if (draws <= s->max_draws && instances <= s->max_instances)
        return LOD_OK;
    if (draws > INT32_MAX / 3 || instances > INT32_MAX / 3)
        return LOD_NO_MEMORY;
    return geometry_buffers_reserve(s, draws > s->max_draws ? (uint32_t)(draws + draws / 2) : s->max_draws,
                                    instances > s->max_instances ? (uint32_t)(instances + instances / 2)
                                                                 : s->max_instances);
}

void geometry_buffers_bind(const geometry_buffers *s, uint32_t handle) {
    glBindVertexArray(s->geometries[handle].vertex_array);
    glBindVertexBuffer(INSTANCE_BINDING, s->instance_buffer, 0, sizeof(gpu_instance));
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, s->command_buffer);
}

void geometry_buffers_destroy(geometry_buffers *s) {
    s->holding = false;
    for (uint32_t handle = 0; handle < s->capacity; handle++)
        if (has(s, handle))
            geometry_buffers_retire(s, handle);
    delete_streams(s);
    free(s->geometries);
    *s = (geometry_buffers){0};
}

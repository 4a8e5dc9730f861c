#include "export/glb/glb.h"

#include <math.h>
#include <string.h>

#include "core/vec.h"
#include "import/core/bytes.h"

#define MAX_BYTES 4e9 /* Its lengths have 32 bits. */
enum {
    GL_BYTE = 5120,
    GL_SHORT = 5122,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

void glb_destroy(glb *file) {
    for (size_t i = 0; i < file->views.count; i++)
        free(file->views.items[i].bytes);
    free(file->views.items);
    json_decref(file->root);
    *file = (glb){0};
}

void glb_set(glb *file, json_t *object, const char *key, json_t *value) {
    file->lacks_memory |= json_object_set_new(object, key, value) != 0;
}

uint32_t glb_append(glb *file, json_t *object, const char *key, json_t *value) {
    if (!json_is_array(json_object_get(object, key)))
        glb_set(file, object, key, json_array());
    json_t *array = json_object_get(object, key);
    const uint32_t place = (uint32_t)json_array_size(array);
    file->lacks_memory |= json_array_append_new(array, value) != 0;
    return place;
}

uint32_t glb_add(glb *file, const char *kind, json_t *value) {
    return glb_append(file, file->root, kind, value);
}

json_t *glb_item(const glb *file, const char *kind, uint32_t index) {
    return json_array_get(json_object_get(file->root, kind), index);
}

json_t *glb_child(glb *file, json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        glb_set(file, object, key, json_object());
    return json_object_get(object, key);
}

void glb_remove_extension(json_t *object, const char *name) {
    json_object_del(json_object_get(object, "extensions"), name);
    if (!json_object_size(json_object_get(object, "extensions")))
        json_object_del(object, "extensions");
}

static void drop_name(json_t *root, const char *key, const char *name) {
    json_t *list = json_object_get(root, key);
    for (size_t i = json_array_size(list); i-- > 0;)
        if (json_is_string(json_array_get(list, i)) && strcmp(json_string_value(json_array_get(list, i)), name) == 0)
            json_array_remove(list, i);
    if (!json_array_size(list))
        json_object_del(root, key);
}

void glb_use_extension(glb *file, const char *name) {
    drop_name(file->root, "extensionsUsed", name);
    glb_add(file, "extensionsUsed", json_string(name));
}

void glb_drop_extension(glb *file, const char *name) {
    drop_name(file->root, "extensionsUsed", name);
    drop_name(file->root, "extensionsRequired", name);
}

uint32_t glb_add_view(glb *file, file_data bytes, json_t *view) {
    if (!bytes.bytes || !LIST_ADD(file->views, bytes)) {
        free(bytes.bytes);
        file->lacks_memory = true;
    }
    return glb_add(file, "bufferViews", view);
}

glb_array glb_array_create(uint32_t count, uint32_t width, glb_role role) {
    return (glb_array){calloc((size_t)count * width + 1, sizeof(double)), count, width, GLB_FLOAT, false, role};
}

static size_t component_size(uint32_t type) {
    return type <= GLB_UNSIGNED_BYTE ? 1 : type <= GLB_UNSIGNED_SHORT ? 2 : 4;
}

static size_t aligned(size_t size) {
    return (size + 3) / 4 * 4;
}

static char *put_bits(char *at, uint64_t bits, size_t size) {
    for (size_t i = 0; i < size; i++)
        *at++ = (char)(bits >> 8 * i & 0xff);
    return at;
}

/* Returns the number as it was stored. */
static double put_number(char *at, const glb_array *array, double value) {
    const size_t size = component_size(array->component_type);
    if (array->component_type == GLB_FLOAT) {
        const float real = isfinite(value) ? (float)clamp(value, -3e38, 3e38) : 0;
        uint32_t bits;
        memcpy(&bits, &real, sizeof bits);
        put_bits(at, bits, size);
        return real;
    }
    const bool is_signed = array->component_type == GL_BYTE || array->component_type == GL_SHORT;
    const long long whole = llround(array->normalized ? value * (ldexp(1, 8 * (int)size - is_signed) - 1) : value);
    put_bits(at, (uint64_t)whole, size);
    return (double)whole;
}

json_t *glb_make_accessor(glb *file, glb_array array) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    assert(array.count > 0 && array.width >= 1 && array.width <= 4);
    const size_t size = component_size(array.component_type),
                 stride = array.role == GLB_INDICES ? size : aligned(size * array.width);
    const file_data data = {array.values ? calloc(array.count, stride) : NULL, array.count * stride};
    double low[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, high[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; data.bytes && i < array.count; i++) {
        for (size_t k = 0; k < array.width; k++) {
            const double stored =
                put_number(data.bytes + i * stride + k * size, &array, array.values[i * array.width + k]);
            low[k] = lesser(low[k], stored);
            high[k] = greater(high[k], stored);
        }
    }
    free(array.values);
    json_t *view = json_pack("{si}", "target", array.role == GLB_INDICES ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    if (stride != size * array.width)
        glb_set(file, view, "byteStride", json_integer((json_int_t)stride));
    json_t *accessor =
        json_pack("{sI sI sI ss}", "bufferView", (json_int_t)glb_add_view(file, data, view), "componentType",
                  (json_int_t)array.component_type, "count", (json_int_t)array.count, "type", types[array.width - 1]);
    if (array.normalized)
        glb_set(file, accessor, "normalized", json_true());
    for (uint32_t k = 0; array.role == GLB_POSITIONS && k < array.width; k++) {
        glb_append(file, accessor, "min", json_real(low[k]));
        glb_append(file, accessor, "max", json_real(high[k]));
    }
    return accessor;
}

void glb_set_accessor(glb *file, json_t *object, const char *key, glb_array array) {
    glb_set(file, object, key, json_integer(glb_add(file, "accessors", glb_make_accessor(file, array))));
}

void glb_set_indices(glb *file, json_t *primitive, const uint32_t *indices, uint32_t count, uint32_t vertex_count) {
    glb_array array = glb_array_create(count, 1, GLB_INDICES);
    array.component_type = vertex_count <= UINT16_MAX ? GLB_UNSIGNED_SHORT : GLB_UNSIGNED_INT;
    for (uint32_t i = 0; array.values && i < count; i++)
        array.values[i] = indices[i];
    glb_set_accessor(file, primitive, "indices", array);
}

/* Returns the buffer's length. */
static size_t lay_out_views(glb *file) {
    size_t offset = 0;
    for (uint32_t i = 0; i < file->views.count; i++) {
        json_t *view = glb_item(file, "bufferViews", i);
        glb_set(file, view, "buffer", json_integer(0));
        glb_set(file, view, "byteOffset", json_integer((json_int_t)offset));
        glb_set(file, view, "byteLength", json_integer((json_int_t)file->views.items[i].size));
        offset += aligned(file->views.items[i].size);
    }
    glb_set(file, file->root, "buffers", json_pack("[{sI}]", "byteLength", (json_int_t)offset));
    return offset;
}

bool glb_pack(glb *file, file_data *packed, problem *p) {
    enum {
        HEADERS_BYTES = 28
    };
    *packed = (file_data){0};
    const size_t binary = lay_out_views(file), text = json_dumpb(file->root, NULL, 0, JSON_COMPACT),
                 size = HEADERS_BYTES + aligned(text) + binary;
    if ((double)size > MAX_BYTES)
        return FAIL(p, STATUS_BAD_INPUT, "it would come to more than the %s that a GLB file holds",
                    text_bytes(MAX_BYTES).text);
    char *at = file->lacks_memory || !text ? NULL : calloc(size + 1, 1);
    if (!at)
        return FAIL_MEMORY(p);
    *packed = (file_data){at, size};
    at = put_bits(put_bits(put_bits(at, bytes_u32("glTF"), 4), 2, 4), size, 4);
    at = put_bits(put_bits(at, aligned(text), 4), bytes_u32("JSON"), 4);
    json_dumpb(file->root, memset(at, ' ', aligned(text)), text, JSON_COMPACT);
    at = put_bits(put_bits(at + aligned(text), binary, 4), bytes_u32("BIN"), 4);
    for (const file_data *view = file->views.items; view < file->views.items + file->views.count; view++)
        at = (char *)memcpy(at, view->bytes, view->size) + aligned(view->size);
    return true;
}

/* glTF's typed arrays. Opening one checks every bound, so that reading it cannot fail. */
#include "import/gltf/gltf.h"
#include "io/json.h"

static bool read_type(gltf *g, const json_t *json, number_type *type) {
    enum {
        GL_BYTE = 5120
    };
    static const number_type types[] = {{1, true, false}, {1, false, false}, {2, true, false}, {2, false, false},
                                        {4, true, false}, {4, false, false}, {4, true, true}};
    uint32_t code = 0;
    if (!gltf_whole(g, json, "componentType", &code))
        return false;
    if (code < GL_BYTE || code >= GL_BYTE + COUNT_OF(types))
        return RAW_FAIL(g->raw, "unknown componentType %u", code);
    *type = types[code - GL_BYTE];
    return true;
}

/* 0 for the types that nothing here may have. */
static uint32_t find_width(const char *type) {
    static const char *const names[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(type, names[i]) == 0)
            return i + 1;
    return strcmp(type, "MAT4") == 0 ? 16 : 0;
}

/* `json` names the view. The accessor's count, width and type are set, and this sets its bytes and stride. */
static bool locate(gltf *g, const gltf_item *item, const json_t *json, gltf_accessor *a) {
    gltf_item *view;
    uint32_t offset = 0, stride = 0, size = a->width * a->type.size;
    if (!gltf_require(g, json, "bufferView", GLTF_VIEWS, &view) || !gltf_whole(g, json, "byteOffset", &offset) ||
        (json == item->json && !gltf_whole(g, view->json, "byteStride", &stride)) || !gltf_load_view(g, view))
        return false;
    a->stride = stride ? stride : size;
    if (a->stride < size)
        return RAW_FAIL(g->raw, "accessors[%u] has elements larger than its view's stride", item->index);
    if (offset + (a->count ? (a->count - 1.0) * (double)a->stride + size : 0) > (double)view->data.size)
        return RAW_FAIL(g->raw, "accessors[%u] runs past the end of its view", item->index);
    a->bytes = view->data.bytes + offset;
    return true;
}

static bool open_sparse(gltf *g, gltf_item *item, const json_t *sparse, gltf_accessor *a) {
    gltf_accessor indices = {.width = 1}, values = *a;
    if (!gltf_whole(g, sparse, "count", &indices.count) || !read_type(g, json_at(sparse, "indices"), &indices.type))
        return false;
    values.count = indices.count;
    if (!locate(g, item, json_at(sparse, "indices"), &indices) || !locate(g, item, json_at(sparse, "values"), &values))
        return false;
    if (!item->ready) {
        if (!gltf_hold(g, 4.0 * indices.count))
            return false;
        uint32_t *sorted = item->owned = calloc(indices.count + (size_t)1, sizeof *sorted);
        if (!sorted)
            return FAIL_MEMORY(g->raw->problem);
        for (uint32_t i = 0; i < indices.count; i++) {
            sorted[i] = (uint32_t)bytes_unsigned(indices.bytes + i * indices.stride, indices.type.size, false);
            if (sorted[i] >= a->count || (i && sorted[i] <= sorted[i - 1]))
                return RAW_FAIL(g->raw, "accessors[%u] has a sparse index out of range or order", item->index);
        }
        item->ready = true;
    }
    a->sparse_count = indices.count;
    a->sparse_indices = item->owned;
    a->sparse_values = values.bytes;
    return true;
}

bool gltf_open_accessor(gltf *g, gltf_item *item, uint32_t min_width, uint32_t max_width, gltf_accessor *a) {
    enum {
        MAX_ZEROS = 65536,
        ZEROS_PER_VALUE = 100
    };
    *a = (gltf_accessor){.width = find_width(json_text_at(item->json, "type")),
                         .normalized = json_is_true(json_object_get(item->json, "normalized"))};
    if (a->width < min_width || a->width > max_width)
        return RAW_FAIL(g->raw, "accessors[%u] has the wrong type for its use", item->index);
    const json_t *sparse = json_object_get(item->json, "sparse");
    if (!read_type(g, item->json, &a->type) || !gltf_whole(g, item->json, "count", &a->count) ||
        (json_object_get(item->json, "bufferView") && !locate(g, item, item->json, a)) ||
        (sparse && !open_sparse(g, item, sparse, a)))
        return false;
    return a->bytes || a->count <= MAX_ZEROS + ZEROS_PER_VALUE * (uint64_t)a->sparse_count ||
           RAW_FAIL(g->raw, "accessors[%u] declares %u elements, and has no data for them", item->index, a->count);
}

bool gltf_open_attribute(gltf *g, const json_t *object, const char *key, const uint32_t widths[2], uint32_t min_count,
                         gltf_accessor *a) {
    *a = (gltf_accessor){0};
    gltf_item *item;
    if (!gltf_follow(g, object, key, GLTF_ACCESSORS, &item) ||
        (item && !gltf_open_accessor(g, item, widths[0], widths[1], a)))
        return false;
    return !item || a->count >= min_count ||
           RAW_FAIL(g->raw, "accessors[%u] has %u elements for %s, and needs %u", item->index, a->count, key,
                    min_count);
}

static const char *find_element(const gltf_accessor *a, uint32_t index) {
    for (uint32_t low = 0, high = a->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (a->sparse_indices[middle] == index)
            return a->sparse_values + (size_t)middle * a->width * a->type.size;
        if (a->sparse_indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return a->bytes ? a->bytes + index * a->stride : NULL;
}

void gltf_read_element(const gltf_accessor *a, uint32_t index, double *values) {
    const char *bytes = find_element(a, index);
    for (uint32_t i = 0; i < a->width; i++) {
        values[i] = bytes ? bytes_number(bytes + (size_t)i * a->type.size, a->type, false) : 0;
        if (a->normalized && !a->type.is_real) {
            values[i] /= number_type_span(a->type) / (a->type.is_signed ? 2 : 1) - 1;
            values[i] = values[i] < -1 ? -1 : values[i];
        }
    }
}

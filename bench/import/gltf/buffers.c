/* glTF's bytes: URIs, buffers, and views of them, which meshoptimizer's codecs may have packed. */
#include <math.h>

#include <meshoptimizer.h>

#include "import/core/references.h"
#include "import/gltf/gltf.h"
#include "io/json.h"

#define MAX_HELD_BYTES 8e9
#define MAX_PACKING 1100.0 /* The vertex codec spends at least two bits on 256 bytes. */

bool gltf_hold(gltf *g, double bytes) {
    g->held_bytes += bytes;
    return g->held_bytes <= MAX_HELD_BYTES ||
           RAW_FAIL(g->raw, "its buffers and images come to more than %s", text_bytes(MAX_HELD_BYTES).text);
}

/* -1 for what is not a digit. */
static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

static int hex_digit(char c) {
    return c >= '0' && c <= '9' ? c - '0' : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static bool decode_base64(gltf *g, const char *text, file_data *data) {
    char *bytes = malloc(strlen(text) / 4 * 3 + 4);
    if (!bytes)
        return FAIL_MEMORY(g->raw->problem);
    size_t size = 0;
    for (uint32_t bits = 0, count = 0; *text && *text != '='; text++) {
        int digit = base64_digit(*text);
        if (digit < 0) {
            free(bytes);
            return RAW_FAIL(g->raw, "a data: URI is not valid base64");
        }
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            bytes[size++] = (char)(bits >> count & 0xff);
        }
    }
    *data = (file_data){bytes, size};
    return true;
}

bool gltf_decode_uri(gltf *g, const char *uri, file_data *data, char name[PATH_SIZE]) {
    *data = (file_data){0};
    name[0] = '\0';
    if (SDL_strncasecmp(uri, "data:", 5) == 0) {
        const char *marker = strstr(uri, ";base64,");
        return marker ? decode_base64(g, marker + 8, data) : RAW_FAIL(g->raw, "a data: URI is not in base64");
    }
    size_t length = 0;
    while (*uri && length + 1 < PATH_SIZE) {
        bool escaped = uri[0] == '%' && hex_digit(uri[1]) >= 0 && hex_digit(uri[2]) >= 0;
        name[length++] = (char)(escaped ? hex_digit(uri[1]) * 16 + hex_digit(uri[2]) : uri[0]);
        uri += escaped ? 3 : 1;
    }
    name[length] = '\0';
    return true;
}

static bool load_buffer(gltf *g, gltf_item *buffer) {
    raw_mesh *d = g->raw;
    const char *uri = json_string_value(json_object_get(buffer->json, "uri"));
    char name[PATH_SIZE], path[PATH_SIZE];
    uint32_t length = 0;
    if (buffer->ready)
        return true;
    if (!gltf_whole(g, buffer->json, "byteLength", &length) || (uri && !gltf_decode_uri(g, uri, &buffer->data, name)))
        return false;
    if (!uri) {
        if (buffer->index != 0 || !g->chunk.bytes)
            return RAW_FAIL(d, "buffers[%u] has no data", buffer->index);
        buffer->data = g->chunk;
    } else if (!buffer->data.bytes) {
        if (!reference_find(d, d->path, name, path) && !reference_find(d, d->path, uri, path))
            return RAW_FAIL(d, "cannot find its buffer %.200s as a regular file", name);
        if (!reference_read(d->context, path, RAW_MAX_FILE_BYTES, &buffer->data, d->problem))
            return false;
    }
    buffer->owned = uri ? buffer->data.bytes : NULL;
    buffer->ready = true;
    if (buffer->data.size < length)
        return RAW_FAIL(d, "buffers[%u] is cut short: it has %zu of %u bytes", buffer->index, buffer->data.size,
                        length);
    return gltf_hold(g, (double)buffer->data.size);
}

/* `json` is a view, or its extension. */
static bool find_range(gltf *g, const gltf_item *view, const json_t *json, file_data *range_found) {
    gltf_item *buffer;
    uint32_t offset = 0, length = 0;
    if (!gltf_require(g, json, "buffer", GLTF_BUFFERS, &buffer) || !gltf_whole(g, json, "byteOffset", &offset) ||
        !gltf_whole(g, json, "byteLength", &length) || !load_buffer(g, buffer))
        return false;
    if ((uint64_t)offset + length > buffer->data.size)
        return RAW_FAIL(g->raw, "bufferViews[%u] runs past the end of its buffer", view->index);
    *range_found = (file_data){buffer->data.bytes + offset, length};
    return true;
}

/* YCoCg, with the precision marked by alpha's top bit. Only meshoptimizer's newer versions have this filter. */
static void decode_colors(char *bytes, size_t count, size_t stride) {
    number_type plain = {.size = (uint8_t)(stride / 4)}, with_sign = {.size = plain.size, .is_signed = true};
    double top = number_type_span(plain) - 1;
    for (char *at = bytes; at < bytes + count * stride; at += stride) {
        double y = bytes_number(at, plain, false), co = bytes_number(at + plain.size, with_sign, false),
               cg = bytes_number(at + 2 * plain.size, with_sign, false);
        uint32_t alpha = (uint32_t)bytes_number(at + 3 * plain.size, plain, false), full = 1;
        while (full < alpha)
            full = 2 * full + 1;
        const double rgba[4] = {y + co - cg, y + cg, y - co - cg, (alpha << 1 & full) | (alpha & 1)};
        for (size_t i = 0; i < stride; i++) {
            size_t channel = i / plain.size;
            uint32_t value = (uint32_t)lround(fmin(fmax(rgba[channel] / full, 0), 1) * top);
            at[i] = (char)(value >> 8 * (i % plain.size) & 0xff);
        }
    }
}

static bool apply_filter(const char *filter, char *bytes, size_t count, size_t stride) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else if (strcmp(filter, "COLOR") == 0 && (stride == 4 || stride == 8))
        decode_colors(bytes, count, stride);
    else
        return !filter[0] || strcmp(filter, "NONE") == 0;
    return true;
}

/* The decoders check the packed bytes, but only assert their other arguments. */
static bool decode(const char *mode, const file_data *packed, char *bytes, size_t count, size_t stride) {
    const unsigned char *from = (const unsigned char *)packed->bytes;
    if (strcmp(mode, "ATTRIBUTES") == 0)
        return stride % 4 == 0 && stride <= 256 &&
               meshopt_decodeVertexBuffer(bytes, count, stride, from, packed->size) == 0;
    if (stride != 2 && stride != 4)
        return false;
    if (strcmp(mode, "TRIANGLES") == 0)
        return count % 3 == 0 && meshopt_decodeIndexBuffer(bytes, count, stride, from, packed->size) == 0;
    return strcmp(mode, "INDICES") == 0 && meshopt_decodeIndexSequence(bytes, count, stride, from, packed->size) == 0;
}

static bool unpack_view(gltf *g, gltf_item *view, const json_t *packing) {
    file_data packed;
    uint32_t count = 0, stride = 0;
    if (!find_range(g, view, packing, &packed) || !gltf_whole(g, packing, "count", &count) ||
        !gltf_whole(g, packing, "byteStride", &stride))
        return false;
    size_t size = (size_t)count * stride;
    if (!size || (double)size > MAX_PACKING * (double)packed.size)
        return RAW_FAIL(g->raw, "bufferViews[%u] cannot hold the %u elements that it declares", view->index, count);
    if (!gltf_hold(g, (double)size))
        return false;
    view->owned = malloc(size);
    view->data = (file_data){view->owned, size};
    if (!view->owned)
        return FAIL_MEMORY(g->raw->problem);
    if (decode(json_text_at(packing, "mode"), &packed, view->owned, count, stride))
        return apply_filter(json_text_at(packing, "filter"), view->owned, count, stride) ||
               RAW_FAIL(g->raw, "bufferViews[%u] has an unknown filter, or the wrong stride for it", view->index);
    char version[16];
    lod_meshoptimizer_version(version);
    return RAW_FAIL(g->raw,
                    "the meshopt_compression of bufferViews[%u] is damaged, or too new for meshoptimizer %s; convert "
                    "it with a recent gltfpack: gltfpack -i FILE -o plain.glb",
                    view->index, version);
}

bool gltf_load_view(gltf *g, gltf_item *view) {
    if (view->ready)
        return true;
    const json_t *packing = gltf_extension(view->json, "EXT_meshopt_compression");
    packing = packing ? packing : gltf_extension(view->json, "KHR_meshopt_compression");
    view->ready = packing ? unpack_view(g, view, packing) : find_range(g, view, view->json, &view->data);
    return view->ready;
}

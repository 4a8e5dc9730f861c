/* glTF 2.0 and GLB: the container, the JSON, and which extensions can be honoured. */
#include "import/core/readers.h"
#include "import/gltf/gltf.h"
#include "io/json.h"

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8
};

static const char *const kind_names[GLTF_KINDS] = {"accessors", "animations", "buffers", "bufferViews", "cameras",
                                                   "images",    "materials",  "meshes",  "nodes",       "samplers",
                                                   "scenes",    "skins",      "textures"};

static bool to_whole(const json_t *json, uint32_t *value) {
    double number = json_number_value(json);
    if (!json_is_number(json) || !(number >= 0 && number <= UINT32_MAX) || number != (uint32_t)number)
        return false;
    *value = (uint32_t)number;
    return true;
}

bool gltf_look_up(gltf *g, const json_t *index, gltf_kind kind, gltf_item **item) {
    uint32_t number;
    if (!to_whole(index, &number))
        return RAW_FAIL(g->raw, "an index into \"%s\" is not a whole number from 0", kind_names[kind]);
    if (number >= g->counts[kind])
        return RAW_FAIL(g->raw, "the index %u is out of range: \"%s\" has %u", number, kind_names[kind],
                        g->counts[kind]);
    *item = &g->items[kind][number];
    return json_is_object((*item)->json) || RAW_FAIL(g->raw, "%s[%u] is not an object", kind_names[kind], number);
}

bool gltf_follow(gltf *g, const json_t *object, const char *key, gltf_kind kind, gltf_item **item) {
    *item = NULL;
    return !json_object_get(object, key) || gltf_look_up(g, json_object_get(object, key), kind, item);
}

bool gltf_require(gltf *g, const json_t *object, const char *key, gltf_kind kind, gltf_item **item) {
    return gltf_follow(g, object, key, kind, item) && (*item || RAW_FAIL(g->raw, "a \"%s\" is missing", key));
}

bool gltf_whole(gltf *g, const json_t *object, const char *key, uint32_t *value) {
    const json_t *json = json_object_get(object, key);
    return !json || to_whole(json, value) ||
           RAW_FAIL(g->raw, "\"%s\" must be a whole number from 0 to %u", key, UINT32_MAX);
}

bool gltf_numbers(gltf *g, const json_t *object, const char *key, size_t count, double *values) {
    const json_t *json = json_object_get(object, key);
    for (size_t i = 0; json && i < count; i++) {
        const json_t *number = count == 1 ? json : json_array_size(json) == count ? json_array_get(json, i) : NULL;
        if (!json_is_number(number))
            return RAW_FAIL(g->raw, "\"%s\" must be %zu number%s", key, count, count == 1 ? "" : "s");
        values[i] = json_number_value(number);
    }
    return true;
}

const json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static bool split_glb(gltf *g, const file_data *data, file_data *text) {
    if (data->size < GLB_HEADER_BYTES + CHUNK_HEADER_BYTES || bytes_u32(data->bytes + 8) > data->size)
        return RAW_FAIL(g->raw, "it is cut short");
    if (bytes_u32(data->bytes + 4) != 2)
        return RAW_FAIL(g->raw, "it is GLB version %u, and only version 2 can be read", bytes_u32(data->bytes + 4));
    *text = (file_data){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= data->size && !g->chunk.bytes;) {
        file_data chunk = {data->bytes + at + CHUNK_HEADER_BYTES, bytes_u32(data->bytes + at)};
        if (chunk.size > data->size - at - CHUNK_HEADER_BYTES)
            return RAW_FAIL(g->raw, "it is cut short");
        if (!text->bytes && memcmp(chunk.bytes - 4, "JSON", 4) == 0)
            *text = chunk;
        else if (memcmp(chunk.bytes - 4, "BIN", 4) == 0)
            g->chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
        if (at >= bytes_u32(data->bytes + 8))
            break;
    }
    return text->bytes || RAW_FAIL(g->raw, "it has no JSON chunk");
}

static bool parse(gltf *g, const file_data *data) {
    file_data text = *data;
    if (data->size >= 4 && memcmp(data->bytes, "glTF", 4) == 0 && !split_glb(g, data, &text))
        return false;
    while (text.size && (uint8_t)text.bytes[text.size - 1] <= ' ') /* Some pad with zeros. */
        text.size--;
    json_error_t error;
    g->root =
        json_loadb(text.bytes, text.size, JSON_ALLOW_NUL | (g->raw->for_export ? 0 : JSON_DECODE_INT_AS_REAL), &error);
    if (!g->root && json_error_code(&error) == json_error_premature_end_of_input)
        return FAIL(g->raw->problem, STATUS_BAD_INPUT, "%s:%d: it is cut short: %s", g->raw->path,
                    error.line > 0 ? error.line : 1, error.text);
    if (!g->root) {
        json_explain_error(g->raw->path, text.bytes, &error, g->raw->problem);
        return false;
    }
    const json_t *version = json_at(g->root, "asset.version");
    if (!version)
        return RAW_FAIL(g->raw, "it has no \"asset\" with a \"version\", so it is not glTF 2.0");
    const char *least = json_text_at(g->root, "asset.minVersion");
    if (strtod(least, NULL) > 2)
        return RAW_FAIL(g->raw, "its \"minVersion\" asks for glTF %.20s, and only 2.0 can be read", least);
    return json_text_at(g->root, "asset.version")[0] == '2' || json_number_value(version) == 2 ||
           RAW_FAIL(g->raw, "only glTF 2.0 can be read; convert it with: gltf-pipeline -i FILE -o new.glb");
}

/* Of these, the extensions for lighting and for other kinds of image change nothing but the look. */
static bool is_known(const char *name) {
    static const char *const names[] = {GLTF_DRACO,
                                        "KHR_mesh_quantization",
                                        "EXT_meshopt_compression",
                                        "KHR_meshopt_compression",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_texture_transform",
                                        "KHR_texture_basisu",
                                        "EXT_texture_webp",
                                        "EXT_texture_avif",
                                        "MSFT_texture_dds",
                                        "KHR_lights_punctual",
                                        "KHR_node_visibility",
                                        "MSFT_lod"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return strncmp(name, "KHR_materials_", strlen("KHR_materials_")) == 0;
}

void gltf_warn_ignored(gltf *g, const char *extension) {
    if (!json_object_get(g->named_extensions, extension))
        raw_mesh_warn(g->raw, "%s: the extension %.100s is not supported, so it may look different in an engine",
                      g->raw->path, extension);
    json_object_set_new_nocheck(g->named_extensions, extension, json_true());
}

/* Materials name their own extensions, if they are drawn. */
static bool check_extensions(gltf *g) {
    static const char *const visible[] = {"light", "splat", "environment", "volum", "technique"};
    const json_t *used = json_object_get(g->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        for (size_t k = 0; name && !strstr(name, "_materials_") && k < COUNT_OF(visible); k++)
            if (strstr(name, visible[k]))
                gltf_warn_ignored(g, name);
    }
    const json_t *required = json_object_get(g->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_known(name))
            return RAW_FAIL(g->raw, "it needs the extension %.100s, which lodbench cannot read", name);
    }
    return true;
}

static bool list_items(gltf *g) {
    for (int kind = 0; kind < GLTF_KINDS; kind++) {
        const json_t *array = json_object_get(g->root, kind_names[kind]);
        if (array && !json_is_array(array))
            return RAW_FAIL(g->raw, "\"%s\" is not an array", kind_names[kind]);
        g->items[kind] = calloc(json_array_size(array) + 1, sizeof(gltf_item));
        if (!g->items[kind])
            return FAIL_MEMORY(g->raw->problem);
        g->counts[kind] = (uint32_t)json_array_size(array);
        for (uint32_t i = 0; i < g->counts[kind]; i++)
            g->items[kind][i] = (gltf_item){.json = json_array_get(array, i), .index = i};
    }
    return true;
}

bool gltf_open(const file_data *data, raw_mesh *d, gltf *g) {
    *g = (gltf){.raw = d, .named_extensions = json_object()};
    return parse(g, data) && check_extensions(g) && list_items(g);
}

void gltf_close(gltf *g) {
    for (int kind = 0; kind < GLTF_KINDS; kind++) {
        for (uint32_t i = 0; g->items[kind] && i < g->counts[kind]; i++)
            free(g->items[kind][i].owned);
        free(g->items[kind]);
    }
    for (size_t i = 0; i < g->primitives.count; i++)
        raw_primitive_destroy(&g->primitives.items[i].piece);
    free(g->nodes);
    free(g->placements.items);
    json_decref(g->named_extensions);
    free(g->primitives.items);
    json_decref(g->root);
    *g = (gltf){0};
}

static bool read_tuning(gltf *g) {
    const json_t *json = json_at(g->root, "asset.extras.lodbench"), *level = json_at(json, "level");
    g->raw->tuning = (tuning_record){json_number_at(json, "width"), json_number_at(json, "height"),
                                     json_number_at(json, "fov"),   json_number_at(json, "pixel_error"),
                                     json_is_false(level),          json_is_true(level)};
    return true;
}

bool gltf_read(const file_data *data, raw_mesh *d) {
    gltf g;
    d->linear_colors = d->knows_sides = d->has_instances = true;
    d->materials.items->look.metallic = 1; /* The specification's default material. */
    bool ok = gltf_open(data, d, &g) && read_tuning(&g) && gltf_read_nodes(&g) && gltf_place_meshes(&g) &&
              (!d->as_level || gltf_read_cameras(&g));
    gltf_close(&g);
    return ok;
}

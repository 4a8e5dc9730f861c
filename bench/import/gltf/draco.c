/* Draco, which assimp decodes. It is given a GLB of the packed primitives alone, one to a mesh, so nodes, materials and
 * textures are still read here, and what comes back is held against the accessors' own counts and bounds. */
#include <math.h>

#include "import/assimp/assimp_scene.h"
#include "import/gltf/gltf.h"
#include "io/json.h"

#define GL_FLOAT 5126
#define MAX_TRIANGLES_PER_BYTE 1000.0
#define BYTES_PER_TRIANGLE 20.0 /* In an FBX file, for the sake of assimp's limits. */

typedef struct bundle {
    json_t *views, *accessors, *meshes, *children;
    LIST(char) bytes;
    double triangles;
    uint32_t joints; /* The most that any of the file's skins has. */
} bundle;

static json_t *last_index(const json_t *array) {
    return json_integer((json_int_t)json_array_size(array) - 1);
}

/* Adds the accessor that `object` has at `key`, if any, and gives its new index to `target`. */
static bool add_accessor(gltf *g, bundle *b, const json_t *object, const char *key, json_t *target, const char *name) {
    gltf_item *item;
    uint32_t count = 0, type = 0;
    if (!gltf_require(g, object, key, GLTF_ACCESSORS, &item) || !gltf_whole(g, item->json, "count", &count) ||
        !gltf_whole(g, item->json, "componentType", &type))
        return false;
    if (type != GL_FLOAT && strcmp(name, "indices") != 0 && strcmp(name, "COLOR_0") != 0 &&
        strcmp(name, "JOINTS_0") != 0)
        return RAW_FAIL(g->raw, "its %s is also quantized, which assimp misreads", key);
    json_t *copy =
        json_pack("{sI sI ss sb}", "count", (json_int_t)count, "componentType", (json_int_t)type, "type",
                  json_text_at(item->json, "type"), "normalized", json_is_true(json_at(item->json, "normalized")));
    return (json_array_append_new(b->accessors, copy) == 0 &&
            json_object_set_new(target, name, last_index(b->accessors)) == 0) ||
           FAIL_MEMORY(g->raw->problem);
}

static bool add_view(gltf *g, bundle *b, const gltf_primitive *primitive) {
    gltf_item *view;
    if (!gltf_require(g, gltf_extension(primitive->json, GLTF_DRACO), "bufferView", GLTF_VIEWS, &view) ||
        !gltf_load_view(g, view) || !gltf_hold(g, 4.0 * (double)view->data.size))
        return false;
    if (primitive->triangles > MAX_TRIANGLES_PER_BYTE * (double)view->data.size)
        return RAW_FAIL(g->raw, "bufferViews[%u] is too small for its triangles", view->index);
    json_t *copy = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)b->bytes.count, "byteLength",
                             (json_int_t)view->data.size);
    if (json_array_append_new(b->views, copy) != 0 || !LIST_RESERVE(b->bytes, view->data.size + 4))
        return FAIL_MEMORY(g->raw->problem);
    memcpy(b->bytes.items + b->bytes.count, view->data.bytes, view->data.size);
    for (b->bytes.count += view->data.size; b->bytes.count % 4;)
        b->bytes.items[b->bytes.count++] = 0;
    b->triangles += primitive->triangles;
    return true;
}

static bool add_primitive(gltf *g, bundle *b, const gltf_primitive *primitive) {
    if (!add_view(g, b, primitive))
        return false;
    json_t *mesh = json_pack("{s[{s{} s{s{so s{}}}}]}", "primitives", "attributes", "extensions", GLTF_DRACO,
                             "bufferView", last_index(b->views), "attributes");
    if (json_array_append_new(b->meshes, mesh) != 0 ||
        json_array_append_new(b->children, json_pack("{so}", "mesh", last_index(b->meshes))) != 0)
        return FAIL_MEMORY(g->raw->problem);
    json_t *copy = json_array_get(json_at(mesh, "primitives"), 0);
    const json_t *ids = json_at(primitive->json, "extensions." GLTF_DRACO ".attributes");
    const json_t *attributes = json_at(primitive->json, "attributes");
    const bool skinned =
        b->joints && json_object_get(attributes, "JOINTS_0") && json_object_get(attributes, "WEIGHTS_0");
    if (skinned && json_object_get(attributes, "JOINTS_1"))
        return RAW_FAIL(g->raw, "it has a JOINTS_1, which assimp leaves out");
    if (skinned && json_object_set_new(json_array_get(b->children, json_array_size(b->children) - 1), "skin",
                                       json_integer(0)) != 0)
        return FAIL_MEMORY(g->raw->problem);
    const char *const keys[] = {"POSITION",
                                "NORMAL",
                                primitive->uv_names[0],
                                primitive->uv_names[1],
                                "COLOR_0",
                                primitive->needs_tangents ? "TANGENT" : "",
                                skinned ? "JOINTS_0" : "",
                                skinned ? "WEIGHTS_0" : ""};
    const char *const names[] = {"POSITION", "NORMAL",  "TEXCOORD_0", "TEXCOORD_1",
                                 "COLOR_0",  "TANGENT", "JOINTS_0",   "WEIGHTS_0"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        uint32_t id = 0;
        if (i && !json_object_get(strcmp(keys[i], "TANGENT") == 0 ? ids : attributes, keys[i]))
            continue;
        if (!json_object_get(ids, keys[i]))
            return RAW_FAIL(g->raw, "its %s is kept apart from the compressed data", keys[i]);
        if (!gltf_whole(g, ids, keys[i], &id) ||
            !add_accessor(g, b, attributes, keys[i], json_at(copy, "attributes"), names[i]))
            return false;
        if (json_object_set_new(json_at(copy, "extensions." GLTF_DRACO ".attributes"), names[i], json_integer(id)) != 0)
            return FAIL_MEMORY(g->raw->problem);
    }
    return add_accessor(g, b, primitive->json, "indices", copy, "indices");
}

/* assimp gives joints and weights only with a skin. One of blank nodes serves for all, and keeps the joints' numbers.
 */
static json_t *add_blank_skin(bundle *b) {
    enum {
        MATRIX_BYTES = 64
    };
    const size_t size = (size_t)b->joints * MATRIX_BYTES;
    json_t *joints = json_array();
    bool ok =
        LIST_RESERVE(b->bytes, size) &&
        json_array_append_new(b->views, json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)b->bytes.count,
                                                  "byteLength", (json_int_t)size)) == 0 &&
        json_array_append_new(b->accessors,
                              json_pack("{so sI si ss}", "bufferView", last_index(b->views), "count",
                                        (json_int_t)b->joints, "componentType", GL_FLOAT, "type", "MAT4")) == 0;
    for (uint32_t i = 0; ok && i < b->joints; i++, b->bytes.count += MATRIX_BYTES) {
        memcpy(b->bytes.items + b->bytes.count, (const float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, MATRIX_BYTES);
        ok = json_array_append_new(b->children, json_object()) == 0 &&
             json_array_append_new(joints, last_index(b->children)) == 0;
    }
    json_t *skins =
        ok ? json_pack("[{sO so}]", "joints", joints, "inverseBindMatrices", last_index(b->accessors)) : NULL;
    json_decref(joints);
    return skins;
}

static char *put_word(char *at, size_t value) {
    for (int i = 0; i < 4; i++)
        *at++ = (char)(value >> 8 * i & 0xff);
    return at;
}

static bool write_glb(bundle *b, file_data *glb) {
    json_t *skins = b->joints ? add_blank_skin(b) : NULL;
    if (b->joints && !skins)
        return false;
    json_t *roots = json_array();
    for (size_t i = 0; i < json_array_size(b->children); i++)
        json_array_append_new(roots, json_integer((json_int_t)i));
    json_t *root = json_pack("{s{ss} s[s] s[s] s[{sI}] sO sO sO sO s[{so}] si so*}", "asset", "version", "2.0",
                             "extensionsUsed", GLTF_DRACO, "extensionsRequired", GLTF_DRACO, "buffers", "byteLength",
                             (json_int_t)b->bytes.count, "bufferViews", b->views, "accessors", b->accessors, "meshes",
                             b->meshes, "nodes", b->children, "scenes", "nodes", roots, "scene", 0, "skins", skins);
    size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT), padded = (length + 3) / 4 * 4;
    glb->size = 28 + padded + b->bytes.count;
    glb->bytes = length && b->bytes.items ? malloc(glb->size) : NULL;
    if (glb->bytes) {
        char *at = put_word(put_word(put_word(glb->bytes, bytes_u32("glTF")), 2), glb->size);
        at = put_word(put_word(at, padded), bytes_u32("JSON"));
        memset(at, ' ', padded);
        json_dumpb(root, at, length, JSON_COMPACT);
        memcpy(put_word(put_word(at + padded, b->bytes.count), bytes_u32("BIN")), b->bytes.items, b->bytes.count);
    }
    json_decref(root);
    return glb->bytes != NULL;
}

/* Draco's own rounding moves points a little, so they may stray from the declared box by a twentieth of its size. */
static bool keeps_its_bounds(const gltf_item *positions, const raw_primitive *piece) {
    const json_t *min = json_at(positions->json, "min"), *max = json_at(positions->json, "max");
    double size = 0, worst = 0, reach = 0;
    for (size_t axis = 0; axis < json_array_size(min) && axis < json_array_size(max) && axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t v = 0; v < piece->vertex_count; v++) {
            low = fmin(low, piece->vertices[v].position[axis]);
            high = fmax(high, piece->vertices[v].position[axis]);
        }
        double from = json_number_value(json_array_get(min, axis)), to = json_number_value(json_array_get(max, axis));
        size = fmax(size, to - from);
        reach = fmax(reach, fmax(fabs(from), fabs(to)));
        worst = fmax(worst, fmax(fabs(low - from), fabs(high - to)));
    }
    return worst <= size / 20 + reach / 500;
}

static bool take_piece(gltf *g, gltf_primitive *primitive, raw_primitive *decoded) {
    gltf_item *positions, *colors;
    const json_t *attributes = json_at(primitive->json, "attributes");
    if (!gltf_require(g, attributes, "POSITION", GLTF_ACCESSORS, &positions) ||
        !gltf_follow(g, attributes, "COLOR_0", GLTF_ACCESSORS, &colors))
        return false;
    if (decoded->index_count != 3 * primitive->triangles || !keeps_its_bounds(positions, decoded))
        return RAW_FAIL(g->raw, "assimp's result lacks the triangles or bounds that accessors[%u] should have",
                        positions->index);
    bool lacks_alpha = colors && strcmp(json_text_at(colors->json, "type"), "VEC4") != 0;
    for (uint32_t v = 0; v < decoded->vertex_count; v++) {
        decoded->vertices[v].element = v;
        decoded->vertices[v].color[3] = lacks_alpha ? 1 : decoded->vertices[v].color[3];
    }
    decoded->material = primitive->piece.material;
    primitive->piece = *decoded;
    *decoded = (raw_primitive){0};
    return true;
}

static bool decode(gltf *g, bundle *b) {
    raw_mesh *d = g->raw;
    file_data glb;
    if (!write_glb(b, &glb))
        return FAIL_MEMORY(d->problem);
    assimp_scene scene;
    bool ok = assimp_load(&(assimp_def){&glb, "glb", (double)glb.size + BYTES_PER_TRIANGLE * b->triangles,
                                        &(raw_mesh){.still = true}, true},
                          &scene, d->problem);
    if (!ok)
        problem_prefix(d->problem, "%s", d->path);
    ok = ok && (scene.placements.count == json_array_size(b->meshes) || RAW_FAIL(d, "assimp lost some of its meshes"));
    for (size_t i = 0, next = 0; ok && i < g->primitives.count; i++)
        if (g->primitives.items[i].compressed)
            ok = take_piece(g, &g->primitives.items[i], &scene.meshes.items[scene.placements.items[next++].mesh]);
    assimp_destroy(&scene);
    free(glb.bytes);
    return ok;
}

bool gltf_unpack_draco(gltf *g) {
    problem *p = g->raw->problem;
    bundle b = {.views = json_array(), .accessors = json_array(), .meshes = json_array(), .children = json_array()};
    for (uint32_t i = 0; i < g->counts[GLTF_SKINS]; i++)
        b.joints = (uint32_t)clamp((double)json_array_size(json_object_get(g->items[GLTF_SKINS][i].json, "joints")),
                                   b.joints, RIG_MAX_JOINTS);
    bool ok = true;
    for (size_t i = 0; ok && i < g->primitives.count; i++)
        ok = !g->primitives.items[i].compressed || add_primitive(g, &b, &g->primitives.items[i]);
    ok = ok && decode(g, &b);
    if (!ok && p->status == STATUS_BAD_INPUT)
        text_append(p->message, sizeof p->message,
                    "; it uses " GLTF_DRACO ", so convert it with: npx @gltf-transform/cli copy FILE plain.glb");
    json_decref(b.views);
    json_decref(b.accessors);
    json_decref(b.meshes);
    json_decref(b.children);
    free(b.bytes.items);
    return ok;
}

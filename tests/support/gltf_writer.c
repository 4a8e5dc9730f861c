#include "support/gltf_writer.h"

#include "base/numbers.h"
#include "support/assets.h"
#include "support/fixture.h"
#include "support/sandbox.h"
#include "support/testing.h"

__attribute__((format(printf, 1, 0))) static json_t *parse_quoted(const char *format, va_list values) {
    char text[8192];
    vsnprintf(text, sizeof text, format, values);
    for (char *c = strchr(text, '\''); c; c = strchr(c, '\''))
        *c = '"';
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    require(json, "%s in %s", error.text, text);
    return json;
}

json_t *quoted_json(const char *format, ...) {
    va_list values;
    va_start(values, format);
    json_t *json = parse_quoted(format, values);
    va_end(values);
    return json;
}

static void save(json_t *json, const char *path) {
    require(json_dump_file(json, path, JSON_REAL_PRECISION(12)) == 0, "cannot write %s", path);
    json_decref(json);
}

void write_quoted(const char *path, const char *format, ...) {
    va_list values;
    va_start(values, format);
    save(parse_quoted(format, values), path);
    va_end(values);
}

gltf_writer gltf_begin(void) {
    return (gltf_writer){.root = quoted_json("{'asset':{'version':'2.0'}}")};
}

int gltf_add(gltf_writer *w, const char *list, const char *format, ...) {
    if (!json_object_get(w->root, list))
        json_object_set_new(w->root, list, json_array());
    va_list values;
    va_start(values, format);
    json_array_append_new(json_object_get(w->root, list), parse_quoted(format, values));
    va_end(values);
    return (int)json_array_size(json_object_get(w->root, list)) - 1;
}

static int add_accessor(gltf_writer *w, const void *words, size_t count, size_t width, int component) {
    size_t size = (component == 5123 ? 2 : 4) * count * width;
    int view = gltf_add(w, "bufferViews", "{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", w->bytes.count, size);
    require(LIST_RESERVE(w->bytes, size), "no memory");
    memcpy(w->bytes.items + w->bytes.count, words, size);
    w->bytes.count += size;
    return gltf_add(w, "accessors", "{'bufferView':%d,'componentType':%d,'count':%zu,'type':'%s'}", view, component,
                    count, width == 16 ? "MAT4" : (const char *[]){"SCALAR", "VEC2", "VEC3", "VEC4"}[width - 1]);
}

int gltf_add_floats(gltf_writer *w, const float *values, size_t count, size_t width) {
    return add_accessor(w, values, count, width, 5126);
}

int gltf_add_shorts(gltf_writer *w, const uint16_t *values, size_t count) {
    return add_accessor(w, values, count, 4, 5123);
}

int gltf_add_texture(gltf_writer *w, const char *uri, const char *sampler) {
    int image = gltf_add(w, "images", "{'uri':'%s'}", uri);
    return gltf_add(w, "textures", "{'source':%d,'sampler':%d}", image, gltf_add(w, "samplers", "{%s}", sampler));
}

int gltf_add_mesh(gltf_writer *w, const char *name, lod_mesh mesh, int material) {
    static const struct {
        const char *name;
        size_t offset, width;
    } attributes[] = {{"POSITION", offsetof(lod_vertex, position), 3},
                      {"NORMAL", offsetof(lod_vertex, normal), 3},
                      {"TEXCOORD_0", offsetof(lod_vertex, uv), 2},
                      {"TEXCOORD_1", offsetof(lod_vertex, uv1), 2}};
    int place = gltf_add(w, "meshes", "{'name':'%s','primitives':[{'attributes':{},'indices':%d}]}", name,
                         add_accessor(w, mesh.indices, mesh.index_count, 1, 5125));
    json_t *primitive = json_array_get(json_at(json_array_get(json_at(w->root, "meshes"), place), "primitives"), 0),
           *named = json_at(primitive, "attributes");
    float *values = calloc(mesh.vertex_count, sizeof(float[4]));
    require(values, "no memory");
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        size_t width = attributes[i].width;
        for (size_t v = 0; v < mesh.vertex_count; v++)
            memcpy(values + v * width, (const char *)&mesh.vertices[v] + attributes[i].offset, width * sizeof *values);
        json_object_set_new(named, attributes[i].name,
                            json_integer(gltf_add_floats(w, values, mesh.vertex_count, width)));
    }
    for (size_t v = 0; v < mesh.vertex_count; v++)
        for (size_t i = 0; i < 4; i++)
            values[4 * v + i] = (float)mesh.vertices[v].tangent[i] / 127;
    if (mesh.vertices->tangent[3])
        json_object_set_new(named, "TANGENT", json_integer(gltf_add_floats(w, values, mesh.vertex_count, 4)));
    if (material >= 0)
        json_object_set_new(primitive, "material", json_integer(material));
    free(values);
    lod_mesh_destroy(NULL, &mesh);
    return place;
}

/* Its scene has every node that is no child, and no later level of MSFT_lod. */
static json_t *find_roots(const json_t *nodes) {
    bool *owned = calloc(json_array_size(nodes) + 1, sizeof *owned);
    require(owned, "no memory");
    for (size_t i = 0; i < 2 * json_array_size(nodes); i++) {
        const json_t *ids = json_at(json_array_get(nodes, i / 2), i % 2 ? "children" : "extensions.MSFT_lod.ids");
        for (size_t k = 0; k < json_array_size(ids); k++)
            owned[json_integer_value(json_array_get(ids, k))] = true;
    }
    json_t *roots = json_array();
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (!owned[i])
            json_array_append_new(roots, json_integer((json_int_t)i));
    free(owned);
    return roots;
}

void gltf_finish(gltf_writer *w, const char *path) {
    char binary[PATH_SIZE];
    snprintf(binary, sizeof binary, "%s.bin", path);
    write_data(binary, w->bytes.items, w->bytes.count);
    gltf_add(w, "buffers", "{'byteLength':%zu,'uri':'%s'}", w->bytes.count, path_name(binary));
    json_object_set_new(w->root, "scenes", json_pack("[{so}]", "nodes", find_roots(json_at(w->root, "nodes"))));
    json_object_set_new(w->root, "scene", json_integer(0));
    save(w->root, path);
    free(w->bytes.items);
    *w = (gltf_writer){0};
}

lod_mesh make_wall(uint32_t n) {
    lod_mesh mesh = make_sheet(n, 0, 1);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        float x = v->position[0], down = v->position[2];
        *v = (lod_vertex){.position = {x, -down, 0},
                          .normal = {0, 0, 1},
                          .uv = {(1 + x) / 2, (1 + down) / 2},
                          .uv1 = {(1 - x) / 2, (1 - down) / 2}};
    }
    return mesh;
}

lod_mesh make_ball(uint32_t rings, float bumps) {
    uint32_t columns = 2 * rings + 1;
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, (rings + 1) * columns, 12 * rings * (rings - 1), &mesh));
    uint32_t *index = mesh.indices;
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        uint32_t row = v / columns, column = v % columns;
        float down = (float)PI * (float)row / (float)rings,
              round = (float)PI * (float)(column % (2 * rings)) / (float)rings, width = row % rings ? sinf(down) : 0;
        float n[3] = {width * sinf(round) + 0.0f, cosf(down), width * cosf(round) + 0.0f},
              radius = 1 + bumps * sinf(7 * n[0]) * sinf(5 * n[1] + 3 * n[2]);
        float uv[2] = {(float)column / (float)(2 * rings), (float)row / (float)rings};
        mesh.vertices[v] = (lod_vertex){.position = {radius * n[0], radius * n[1], radius * n[2]},
                                        .normal = {n[0], n[1], n[2]},
                                        .uv = {uv[0], uv[1]},
                                        .uv1 = {1 - uv[0], uv[1] * uv[1]}};
        for (uint32_t half = 0; half < 2 && row < rings && column + 1 < columns; half++) {
            if (row == (half ? rings - 1 : 0))
                continue;
            memcpy(index,
                   half ? (const uint32_t[]){v + 1, v + columns, v + columns + 1}
                        : (const uint32_t[]){v, v + columns, v + 1},
                   3 * sizeof *index);
            index += 3;
        }
    }
    return mesh;
}

lod_mesh make_cube(void) {
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, 24, 36, &mesh));
    for (uint32_t v = 0; v < 24; v++) {
        uint32_t axis = v / 8;
        float side = v & 4 ? -1 : 1;
        lod_vertex own = {0};
        own.position[axis] = own.normal[axis] = side;
        own.position[(axis + 1) % 3] = v & 1 ? side : -side;
        own.position[(axis + 2) % 3] = v & 2 ? 1 : -1;
        mesh.vertices[v] = own;
    }
    for (uint32_t i = 0; i < 36; i++)
        mesh.indices[i] = i / 6 * 4 + (const uint32_t[]){0, 1, 2, 2, 1, 3}[i % 6];
    return mesh;
}

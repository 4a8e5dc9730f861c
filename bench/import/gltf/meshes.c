/* glTF's primitives, each read once into a piece that has only the vertices that its triangles use. */
#include "import/gltf/gltf.h"
#include "io/json.h"

enum {
    TRIANGLES = 4, /* Lower modes are points and lines. */
    STRIP,
    FAN
};

typedef struct attributes {
    gltf_accessor position, normal, tangent, uv, uv1, color;
} attributes;

static bool survey_primitive(gltf *g, const gltf_item *mesh, gltf_primitive *primitive) {
    gltf_item *positions, *indices;
    uint32_t count = 0;
    if (!json_is_object(json_object_get(primitive->json, "attributes")))
        return RAW_FAIL(g->raw, "meshes[%u] has a primitive without attributes", mesh->index);
    if (!gltf_whole(g, primitive->json, "mode", &primitive->mode) ||
        !gltf_follow(g, json_object_get(primitive->json, "attributes"), "POSITION", GLTF_ACCESSORS, &positions) ||
        !gltf_follow(g, primitive->json, "indices", GLTF_ACCESSORS, &indices))
        return false;
    if (primitive->mode > FAN)
        return RAW_FAIL(g->raw, "meshes[%u] has the unknown mode %u", mesh->index, primitive->mode);
    if (!positions || primitive->mode < TRIANGLES)
        return true;
    if (!gltf_whole(g, (indices ? indices : positions)->json, "count", &count))
        return false;
    if (primitive->mode == TRIANGLES && count % 3)
        raw_mesh_warn(g->raw, "%s: meshes[%u] ends with part of a triangle, which is left out", g->raw->path,
                      mesh->index);
    primitive->triangles = primitive->mode == TRIANGLES ? count / 3 : count > 2 ? count - 2 : 0;
    primitive->compressed =
        gltf_extension(primitive->json, GLTF_DRACO) && !json_object_get(positions->json, "bufferView");
    return true;
}

bool gltf_survey_mesh(gltf *g, gltf_item *mesh) {
    if (mesh->ready)
        return true;
    const json_t *list = json_object_get(mesh->json, "primitives");
    if (!json_is_array(list))
        return RAW_FAIL(g->raw, "meshes[%u] has no array of primitives", mesh->index);
    mesh->first = (uint32_t)g->primitives.count;
    for (size_t i = 0; i < json_array_size(list); i++) {
        gltf_primitive primitive = {
            .json = json_array_get(list, i), .mode = TRIANGLES, .mesh = mesh->index, .index = (uint32_t)i};
        if (!survey_primitive(g, mesh, &primitive))
            return false;
        if (primitive.triangles && !LIST_ADD(g->primitives, primitive))
            return FAIL_MEMORY(g->raw->problem);
        mesh->triangles += primitive.triangles;
    }
    mesh->end = (uint32_t)g->primitives.count;
    mesh->ready = true;
    return true;
}

static bool open_attributes(gltf *g, const gltf_primitive *primitive, attributes *a) {
    const json_t *json = json_object_get(primitive->json, "attributes");
    if (!gltf_open_attribute(g, json, "POSITION", GLTF_WIDTHS(3, 3), 1, &a->position))
        return false;
    uint32_t count = a->position.count;
    return gltf_open_attribute(g, json, "NORMAL", GLTF_WIDTHS(3, 3), count, &a->normal) &&
           gltf_open_attribute(g, primitive->needs_tangents ? json : NULL, "TANGENT", GLTF_WIDTHS(4, 4), count,
                               &a->tangent) &&
           gltf_open_attribute(g, json, primitive->uv_names[0], GLTF_WIDTHS(2, 2), count, &a->uv) &&
           gltf_open_attribute(g, json, primitive->uv_names[1], GLTF_WIDTHS(2, 2), count, &a->uv1) &&
           gltf_open_attribute(g, json, "COLOR_0", GLTF_WIDTHS(3, 4), count, &a->color);
}

/* Which of the primitive's elements a corner is. */
static uint32_t find_corner(uint32_t mode, uint32_t corner) {
    uint32_t triangle = corner / 3, k = corner % 3;
    if (mode == STRIP)
        return triangle + (triangle % 2 && k ? 3 - k : k);
    return mode == FAN ? (k == 2 ? 0 : triangle + 1 + k) : corner;
}

static bool read_indices(gltf *g, gltf_primitive *primitive, uint32_t vertex_count) {
    raw_primitive *piece = &primitive->piece;
    gltf_accessor indices;
    if (!gltf_open_attribute(g, primitive->json, "indices", GLTF_WIDTHS(1, 1), 0, &indices))
        return false;
    piece->index_count = 3 * primitive->triangles;
    piece->indices = calloc(piece->index_count, sizeof *piece->indices);
    if (!piece->indices)
        return FAIL_MEMORY(g->raw->problem);
    for (uint32_t i = 0; i < piece->index_count; i++) {
        uint32_t element = find_corner(primitive->mode, i);
        double index = element;
        if (indices.count)
            gltf_read_element(&indices, element, &index);
        if (!(index >= 0 && index < vertex_count))
            return RAW_FAIL(g->raw, "the index %.10g is out of range: its primitive has %u vertices", index,
                            vertex_count);
        piece->indices[i] = (uint32_t)index;
    }
    return true;
}

/* Renumbers the piece's indices in order of use, and sets sources[new] = old. Primitives may share one large array,
 * so where the indices are few and far apart each corner gets a vertex, and no table as long as the array is made. */
static bool renumber(raw_primitive *piece, uint32_t *sources) {
    uint32_t low = UINT32_MAX, high = 0;
    for (uint32_t i = 0; i < piece->index_count; i++) {
        low = piece->indices[i] < low ? piece->indices[i] : low;
        high = piece->indices[i] > high ? piece->indices[i] : high;
    }
    bool dense = (high - low) / 16 <= piece->index_count;
    uint32_t *numbers = calloc(dense ? (size_t)(high - low) + 1 : piece->index_count + (size_t)1, sizeof *numbers);
    if (!numbers)
        return false;
    for (uint32_t i = 0; i < piece->index_count; i++) {
        uint32_t *number = &numbers[dense ? piece->indices[i] - low : i]; /* The new one + 1. */
        if (!*number) {
            sources[piece->vertex_count] = piece->indices[i];
            *number = ++piece->vertex_count;
        }
        piece->indices[i] = *number - 1;
    }
    free(numbers);
    return true;
}

static void read_floats_of(const gltf_accessor *a, uint32_t index, float *floats) {
    double values[4] = {0};
    if (a->count)
        gltf_read_element(a, index, values);
    for (uint32_t i = 0; a->count && i < a->width; i++)
        floats[i] = finite_float(values[i]);
}

static bool read_vertices(gltf_primitive *primitive, const attributes *a, const uint32_t *sources) {
    raw_primitive *piece = &primitive->piece;
    piece->vertices = calloc(piece->vertex_count + (size_t)1, sizeof *piece->vertices);
    if (!piece->vertices)
        return false;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        raw_vertex *vertex = &piece->vertices[v];
        *vertex = RAW_BLANK_VERTEX;
        vertex->element = sources[v];
        gltf_read_element(&a->position, sources[v], vertex->position);
        read_floats_of(&a->normal, sources[v], vertex->normal);
        read_floats_of(&a->uv, sources[v], vertex->uv);
        read_floats_of(&a->color, sources[v], vertex->color);
        read_floats_of(&a->uv1, sources[v], vertex->uv1);
        double tangent[4] = {0};
        if (a->tangent.count)
            gltf_read_element(&a->tangent, sources[v], tangent);
        raw_vertex_set_tangent(vertex, tangent, tangent[3]);
    }
    return true;
}

static bool read_primitive(gltf *g, gltf_primitive *primitive) {
    attributes a;
    if (!open_attributes(g, primitive, &a) || !read_indices(g, primitive, a.position.count))
        return false;
    uint32_t *sources = calloc(primitive->piece.index_count + (size_t)1, sizeof *sources);
    bool ok = ((sources && renumber(&primitive->piece, sources) && read_vertices(primitive, &a, sources)) ||
               FAIL_MEMORY(g->raw->problem)) &&
              gltf_read_influences(g, primitive, a.position.count, sources);
    free(sources);
    return ok;
}

bool gltf_read_primitives(gltf *g) {
    bool any_compressed = false;
    for (size_t i = 0; i < g->primitives.count; i++) {
        gltf_primitive *primitive = &g->primitives.items[i];
        if (!gltf_read_material(g, primitive) || (!primitive->compressed && !read_primitive(g, primitive)))
            return false;
        any_compressed = any_compressed || primitive->compressed;
    }
    if (any_compressed && !gltf_unpack_draco(g))
        return false;
    for (size_t i = 0; i < g->primitives.count; i++)
        raw_primitive_map_uvs(&g->primitives.items[i].piece, g->primitives.items[i].uvs);
    return true;
}

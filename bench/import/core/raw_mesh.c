#include "import/core/raw_mesh.h"

#include <math.h>
#include <stdarg.h>

#include "base/hash.h"
#include "import/core/level_names.h"

enum {
    MAX_WARNINGS = 20,
    MAX_MISSING_WARNINGS = 1000
};

bool raw_mesh_create(const char *path, load_context *context, raw_mesh *d, problem *p) {
    *d = (raw_mesh){
        .path = path, .context = context, .problem = p, .style.part = RAW_NO_PART, .families = json_object()};
    return d->families ? raw_mesh_add_material(d, "", 0, &d->style.material) : FAIL_MEMORY(p);
}

void raw_mesh_destroy(raw_mesh *d) {
    for (size_t i = 0; i < d->images.count; i++) {
        free(d->images.items[i].name);
        free(d->images.items[i].named_in);
        free(d->images.items[i].embedded.bytes);
    }
    free(d->vertices.items);
    free(d->indices.items);
    free(d->runs.items);
    free(d->materials.items);
    free(d->images.items);
    free(d->corners.items);
    json_decref(d->families);
    *d = (raw_mesh){0};
}

void raw_primitive_destroy(raw_primitive *piece) {
    free(piece->vertices);
    free(piece->indices);
    *piece = (raw_primitive){0};
}

void raw_mesh_refuse(raw_mesh *d, const char *format, ...) {
    char message[sizeof d->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    problem_set(d->problem, STATUS_BAD_INPUT, "%s: %s", d->path, message);
}

static void pass_on(const raw_mesh *d, const char *message, uint32_t earlier, uint32_t most) {
    if (!d->refused && earlier < most)
        load_warn(d->context, "%s", message);
    else if (!d->refused && earlier == most)
        load_warn(d->context, "%s: further warnings are left out", d->path);
}

void raw_mesh_warn(raw_mesh *d, const char *format, ...) {
    char message[sizeof d->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    pass_on(d, message, d->warnings++, MAX_WARNINGS);
}

void raw_mesh_warn_missing(raw_mesh *d, const char *format, ...) {
    char message[sizeof d->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    load_count_missing(d->context, message);
    pass_on(d, message, d->missing_files++, MAX_MISSING_WARNINGS);
}

bool raw_mesh_allow_triangles(raw_mesh *d, double count) {
    return count <= ASSET_MAX_TRIANGLES ||
           RAW_FAIL(d, "it has more than %u million triangles", ASSET_MAX_TRIANGLES / 1000000);
}

static bool reserve_vertices(raw_mesh *d, size_t more) {
    if (d->vertices.count + more > RAW_MAX_VERTICES)
        return RAW_FAIL(d, "it has more than %zu million vertices", RAW_MAX_VERTICES / 1000000);
    return LIST_RESERVE(d->vertices, more) || FAIL_MEMORY(d->problem);
}

bool raw_mesh_add_vertex(raw_mesh *d, const raw_vertex *vertex) {
    raw_vertex copy = *vertex; /* It may be one of the raw mesh's own, which can move. */
    if (!reserve_vertices(d, 1))
        return false;
    d->vertices.items[d->vertices.count++] = copy;
    return true;
}

bool raw_mesh_add_triangle(raw_mesh *d, uint32_t a, uint32_t b, uint32_t c) {
    size_t triangles = d->indices.count / 3 + 1;
    if (!raw_mesh_allow_triangles(d, (double)triangles))
        return false;
    bool continues = d->runs.count && memcmp(&d->runs.items[d->runs.count - 1].style, &d->style, sizeof d->style) == 0;
    if (!LIST_RESERVE(d->indices, 3) || (!continues && !LIST_ADD(d->runs, (raw_range){.style = d->style})))
        return FAIL_MEMORY(d->problem);
    memcpy(d->indices.items + d->indices.count, (const uint32_t[]){a, b, c}, 3 * sizeof a);
    d->indices.count += 3;
    d->runs.items[d->runs.count - 1].end = d->indices.count;
    return true;
}

bool raw_mesh_add_corner(raw_mesh *d, uint32_t vertex) {
    if (d->corners.count == RAW_MAX_CORNERS)
        return RAW_FAIL(d, "a face has more than %s corners", text_count(RAW_MAX_CORNERS).text);
    return LIST_ADD(d->corners, vertex) || FAIL_MEMORY(d->problem);
}

raw_vertex raw_vertex_placed(const raw_vertex *vertex, const affine *world, const affine *for_normals) {
    raw_vertex placed = *vertex;
    affine_apply(world, vertex->position, placed.position);
    double n[3];
    affine_apply(for_normals, (const double[]){vertex->normal[0], vertex->normal[1], vertex->normal[2]}, n);
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int axis = 0; axis < 3; axis++)
        placed.normal[axis] = isnormal(length) ? (float)(n[axis] / length) : 0;
    return placed;
}

bool raw_mesh_place(raw_mesh *d, const raw_primitive *piece, const affine *world) {
    if (!reserve_vertices(d, piece->vertex_count))
        return false;
    uint32_t first = (uint32_t)d->vertices.count, mirrored = affine_determinant(world) < 0;
    affine for_normals = affine_for_normals(world);
    for (uint32_t v = 0; v < piece->vertex_count; v++)
        d->vertices.items[d->vertices.count++] = raw_vertex_placed(&piece->vertices[v], world, &for_normals);
    d->style.material = piece->material;
    for (uint32_t i = 0; i < piece->index_count; i += 3) {
        const uint32_t *t = piece->indices + i;
        if (!raw_mesh_add_triangle(d, first + t[0], first + t[1 + mirrored], first + t[2 - mirrored]))
            return false;
    }
    return true;
}

bool raw_mesh_add_material(raw_mesh *d, const char *name, size_t length, uint32_t *index) {
    if (d->materials.count > ASSET_MAX_MATERIALS)
        return RAW_FAIL(d, "it has more than %s materials", text_count(ASSET_MAX_MATERIALS).text);
    raw_material plain = {
        .name_hash = hash_bytes(0, name, length), .color = {1, 1, 1, 1}, .image = ASSET_NONE, .mask = ASSET_NONE};
    *index = (uint32_t)d->materials.count;
    return LIST_ADD(d->materials, plain) || FAIL_MEMORY(d->problem);
}

bool raw_mesh_add_image(raw_mesh *d, const char *name, const char *named_in, const file_data *embedded,
                        uint32_t *index) {
    if (!LIST_RESERVE(d->images, 1))
        return FAIL_MEMORY(d->problem);
    *index = (uint32_t)d->images.count;
    raw_image *added = &d->images.items[d->images.count++];
    *added = (raw_image){.name = text_copy(name), .named_in = text_copy(named_in)};
    if (embedded)
        added->embedded = (file_data){malloc(embedded->size + 1), embedded->size};
    if (!added->name || !added->named_in || (embedded && !added->embedded.bytes))
        return FAIL_MEMORY(d->problem);
    if (embedded) {
        memcpy(added->embedded.bytes, embedded->bytes, embedded->size);
        added->hash = hash_bytes(1, embedded->bytes, embedded->size);
    }
    return true;
}

bool raw_mesh_read_part(raw_mesh *d, const char *name, size_t length, raw_level_name *part) {
    level_name found;
    if (!level_name_find(name, length, &found))
        return true;
    char folded[256];
    size_t size = found.stem_length < sizeof folded ? found.stem_length : sizeof folded;
    for (size_t i = 0; i < size; i++)
        folded[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    const json_t *known = json_object_getn(d->families, folded, size);
    uint32_t family = known ? (uint32_t)json_integer_value(known) : (uint32_t)json_object_size(d->families);
    if (!known && json_object_setn_new_nocheck(d->families, folded, size, json_integer(family)) != 0)
        return FAIL_MEMORY(d->problem);
    *part = (raw_level_name){family, found.number};
    return true;
}

void raw_mesh_settle_colors(raw_mesh *d) {
    bool bytes = false; /* A little over 1 is only a bright colour. */
    for (size_t i = 0; !bytes && i < d->vertices.count; i++) {
        const raw_vertex *v = &d->vertices.items[i];
        bytes = v->raw_color && (v->color[0] >= 2 || v->color[1] >= 2 || v->color[2] >= 2);
    }
    for (size_t i = 0; bytes && i < d->vertices.count; i++)
        for (int channel = 0; d->vertices.items[i].raw_color && channel < 3; channel++)
            d->vertices.items[i].color[channel] /= 255;
}

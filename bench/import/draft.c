#include "import/draft.h"

#include <math.h>
#include <stdarg.h>

#include "base/hash.h"
#include "import/level_names.h"

enum {
    MAX_WARNINGS = 20,
    MAX_MISSING_WARNINGS = 1000
};

bool draft_create(const char *path, load_context *context, draft *d, problem *p) {
    *d =
        (draft){.path = path, .context = context, .problem = p, .style.part = DRAFT_NO_PART, .families = json_object()};
    return d->families ? draft_add_material(d, "", 0, &d->style.material) : FAIL_MEMORY(p);
}

void draft_destroy(draft *d) {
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
    *d = (draft){0};
}

void draft_piece_destroy(draft_piece *piece) {
    free(piece->vertices);
    free(piece->indices);
    *piece = (draft_piece){0};
}

void draft_refuse(draft *d, const char *format, ...) {
    char message[sizeof d->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    problem_set(d->problem, STATUS_BAD_INPUT, "%s: %s", d->path, message);
}

static void pass_on(const draft *d, const char *message, uint32_t earlier, uint32_t most) {
    if (!d->refused && earlier < most)
        load_warn(d->context, "%s", message);
    else if (!d->refused && earlier == most)
        load_warn(d->context, "%s: further warnings are left out", d->path);
}

void draft_warn(draft *d, const char *format, ...) {
    char message[sizeof d->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    pass_on(d, message, d->warnings++, MAX_WARNINGS);
}

void draft_warn_missing(draft *d, const char *format, ...) {
    char message[sizeof d->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    load_count_missing(d->context, message);
    pass_on(d, message, d->missing_files++, MAX_MISSING_WARNINGS);
}

bool draft_allow_triangles(draft *d, double count) {
    return count <= ASSET_MAX_TRIANGLES ||
           DRAFT_FAIL(d, "it has more than %u million triangles", ASSET_MAX_TRIANGLES / 1000000);
}

static bool reserve_vertices(draft *d, size_t more) {
    if (d->vertices.count + more > DRAFT_MAX_VERTICES)
        return DRAFT_FAIL(d, "it has more than %zu million vertices", DRAFT_MAX_VERTICES / 1000000);
    return LIST_RESERVE(d->vertices, more) || FAIL_MEMORY(d->problem);
}

bool draft_add_vertex(draft *d, const draft_vertex *vertex) {
    draft_vertex copy = *vertex; /* It may be one of the draft's own, which can move. */
    if (!reserve_vertices(d, 1))
        return false;
    d->vertices.items[d->vertices.count++] = copy;
    return true;
}

bool draft_add_triangle(draft *d, uint32_t a, uint32_t b, uint32_t c) {
    size_t triangles = d->indices.count / 3 + 1;
    if (!draft_allow_triangles(d, (double)triangles))
        return false;
    bool continues = d->runs.count && memcmp(&d->runs.items[d->runs.count - 1].style, &d->style, sizeof d->style) == 0;
    if (!LIST_RESERVE(d->indices, 3) || (!continues && !LIST_ADD(d->runs, (draft_run){.style = d->style})))
        return FAIL_MEMORY(d->problem);
    memcpy(d->indices.items + d->indices.count, (const uint32_t[]){a, b, c}, 3 * sizeof a);
    d->indices.count += 3;
    d->runs.items[d->runs.count - 1].end = d->indices.count;
    return true;
}

bool draft_add_corner(draft *d, uint32_t vertex) {
    if (d->corners.count == DRAFT_MAX_CORNERS)
        return DRAFT_FAIL(d, "a face has more than %s corners", text_count(DRAFT_MAX_CORNERS).text);
    return LIST_ADD(d->corners, vertex) || FAIL_MEMORY(d->problem);
}

draft_vertex draft_vertex_placed(const draft_vertex *vertex, const affine *world, const affine *for_normals) {
    draft_vertex placed = *vertex;
    affine_apply(world, vertex->position, placed.position);
    double n[3];
    affine_apply(for_normals, (const double[]){vertex->normal[0], vertex->normal[1], vertex->normal[2]}, n);
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int axis = 0; axis < 3; axis++)
        placed.normal[axis] = isnormal(length) ? (float)(n[axis] / length) : 0;
    return placed;
}

bool draft_place(draft *d, const draft_piece *piece, const affine *world) {
    if (!reserve_vertices(d, piece->vertex_count))
        return false;
    uint32_t first = (uint32_t)d->vertices.count, mirrored = affine_determinant(world) < 0;
    affine for_normals = affine_for_normals(world);
    for (uint32_t v = 0; v < piece->vertex_count; v++)
        d->vertices.items[d->vertices.count++] = draft_vertex_placed(&piece->vertices[v], world, &for_normals);
    d->style.material = piece->material;
    for (uint32_t i = 0; i < piece->index_count; i += 3) {
        const uint32_t *t = piece->indices + i;
        if (!draft_add_triangle(d, first + t[0], first + t[1 + mirrored], first + t[2 - mirrored]))
            return false;
    }
    return true;
}

bool draft_add_material(draft *d, const char *name, size_t length, uint32_t *index) {
    if (d->materials.count > ASSET_MAX_MATERIALS)
        return DRAFT_FAIL(d, "it has more than %s materials", text_count(ASSET_MAX_MATERIALS).text);
    draft_material plain = {
        .name_hash = hash_bytes(0, name, length), .color = {1, 1, 1, 1}, .image = ASSET_NONE, .mask = ASSET_NONE};
    *index = (uint32_t)d->materials.count;
    return LIST_ADD(d->materials, plain) || FAIL_MEMORY(d->problem);
}

bool draft_add_image(draft *d, const char *name, const char *named_in, const file_data *embedded, uint32_t *index) {
    if (!LIST_RESERVE(d->images, 1))
        return FAIL_MEMORY(d->problem);
    *index = (uint32_t)d->images.count;
    draft_image *added = &d->images.items[d->images.count++];
    *added = (draft_image){.name = strdup(name), .named_in = strdup(named_in)};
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

bool draft_read_part(draft *d, const char *name, size_t length, draft_part *part) {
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
    *part = (draft_part){family, found.number};
    return true;
}

void draft_settle_colors(draft *d) {
    bool bytes = false; /* A little over 1 is only a bright colour. */
    for (size_t i = 0; !bytes && i < d->vertices.count; i++) {
        const draft_vertex *v = &d->vertices.items[i];
        bytes = v->raw_color && (v->color[0] >= 2 || v->color[1] >= 2 || v->color[2] >= 2);
    }
    for (size_t i = 0; bytes && i < d->vertices.count; i++)
        for (int channel = 0; d->vertices.items[i].raw_color && channel < 3; channel++)
            d->vertices.items[i].color[channel] /= 255;
}

#include "import/core/raw_mesh.h"

#include <math.h>
#include <stdarg.h>

#include "base/hash.h"

enum {
    MAX_WARNINGS = 20,
    MAX_MISSING_WARNINGS = 1000
};

bool raw_mesh_create(const char *path, load_context *context, raw_mesh *d, problem *p) {
    *d = (raw_mesh){.path = path, .context = context, .problem = p};
    return raw_mesh_start_group(d, ASSET_NONE, "", 0) && raw_mesh_add_material(d, "", 0, &d->style.material);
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
    free(d->instances.items);
    free(d->cameras.items);
    free(d->primitives.items);
    free(d->node_worlds.items);
    animation_set_release(d->rig.set);
    free(d->rig.skins.items);
    free(d->rig.joints.items);
    free(d->rig.shapes.items);
    free(d->rig.bindings.items);
    free(d->rig.offsets.items);
    node_tree_destroy(&d->tree);
    *d = (raw_mesh){0};
}

void raw_primitive_destroy(raw_primitive *piece) {
    free(piece->vertices);
    free(piece->indices);
    free(piece->bindings);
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

void raw_vertex_set_tangent(raw_vertex *vertex, const double direction[3], double sign) {
    double length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    memset(vertex->tangent, 0, sizeof vertex->tangent);
    for (int i = 0; isnormal(length) && i < 4; i++)
        vertex->tangent[i] = (int16_t)lround(INT16_MAX * (i < 3 ? direction[i] / length : copysign(1, sign)));
}

raw_vertex raw_vertex_placed(const raw_vertex *vertex, const affine *world, const affine *for_normals) {
    raw_vertex placed = *vertex;
    affine_apply(world, vertex->position, placed.position);
    double n[3];
    affine_apply(for_normals, (const double[]){vertex->normal[0], vertex->normal[1], vertex->normal[2]}, n);
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int axis = 0; axis < 3; axis++)
        placed.normal[axis] = isnormal(length) ? (float)(n[axis] / length) : 0;
    const int16_t *own = vertex->tangent;
    double tangent[3];
    for (int axis = 0; own[3] && axis < 3; axis++)
        tangent[axis] = world->m[axis][0] * own[0] + world->m[axis][1] * own[1] + world->m[axis][2] * own[2];
    if (own[3])
        raw_vertex_set_tangent(&placed, tangent, own[3] * affine_determinant(world));
    return placed;
}

void raw_primitive_map_uvs(const raw_primitive *piece, const uv_source sources[2]) {
    for (raw_vertex *vertex = piece->vertices; vertex < piece->vertices + piece->vertex_count; vertex++) {
        const double from[2][2] = {{vertex->uv[0], vertex->uv[1]}, {vertex->uv1[0], vertex->uv1[1]}};
        for (int i = 0; i < 4; i++) {
            const double *row = sources[i / 2].transform[i % 2], *uv = from[sources[i / 2].set != 0];
            (i / 2 ? vertex->uv1 : vertex->uv)[i % 2] = finite_float(row[0] * uv[0] + row[1] * uv[1] + row[2]);
        }
    }
}

uint32_t raw_mesh_start_mesh(raw_mesh *d) {
    d->has_instances = true;
    d->style.group++;
    return (uint32_t)d->runs.count;
}

static bool add_bindings(raw_mesh *d, const raw_primitive *piece) {
    const size_t gap = d->vertices.count - d->rig.bindings.count;
    if (!LIST_RESERVE(d->rig.bindings, gap + piece->vertex_count))
        return FAIL_MEMORY(d->problem);
    memset(d->rig.bindings.items + d->rig.bindings.count, 0, gap * sizeof(lod_binding));
    memcpy(d->rig.bindings.items + d->vertices.count, piece->bindings, piece->vertex_count * sizeof(lod_binding));
    d->rig.bindings.count += gap + piece->vertex_count;
    return true;
}

bool raw_mesh_add_piece(raw_mesh *d, const raw_primitive *piece, bool reversed) {
    if (!reserve_vertices(d, piece->vertex_count) || (piece->bindings && !add_bindings(d, piece)))
        return false;
    uint32_t first = (uint32_t)d->vertices.count;
    memcpy(d->vertices.items + first, piece->vertices, piece->vertex_count * sizeof(raw_vertex));
    d->vertices.count += piece->vertex_count;
    d->style.material = piece->material;
    for (const uint32_t *t = piece->indices; t < piece->indices + piece->index_count; t += 3)
        if (!raw_mesh_add_triangle(d, first + t[0], first + t[1 + reversed], first + t[2 - reversed]))
            return false;
    return true;
}

bool raw_mesh_allow_instances(raw_mesh *d, double instances, double triangles) {
    if (instances > TREE_MAX_NODES)
        return RAW_FAIL(d, "it has more than %u million nodes or instances", TREE_MAX_NODES / 1000000);
    if (d->as_level || raw_mesh_allow_triangles(d, triangles))
        return true;
    if (instances > 1)
        text_append(d->problem->message, sizeof d->problem->message,
                    " in all its instances; if it is a level, give it with --scene");
    return false;
}

bool raw_mesh_add_instance(raw_mesh *d, const raw_instance *instance) {
    return instance->runs.first == instance->runs.end || LIST_ADD(d->instances, *instance) || FAIL_MEMORY(d->problem);
}

bool raw_mesh_start_group(raw_mesh *d, uint32_t parent, const char *name, size_t length) {
    d->style.group = (uint32_t)d->tree.nodes.count;
    return node_tree_add(&d->tree, parent, name, length) || FAIL_MEMORY(d->problem);
}

bool raw_mesh_settle_instances(raw_mesh *d) {
    for (uint32_t first = 0, end = 0; !d->has_instances && first < d->runs.count; first = end) {
        uint32_t node = d->runs.items[first].style.group;
        while (end < d->runs.count && d->runs.items[end].style.group == node)
            end++;
        if (!raw_mesh_add_instance(d, &(raw_instance){.runs = {first, end}, .node = node, .world = AFFINE_IDENTITY}))
            return false;
    }
    if (!node_tree_resolve(&d->tree))
        return FAIL_MEMORY(d->problem);
    size_t kept = 0;
    for (size_t i = 0; i < d->instances.count; i++)
        if (d->for_export || !d->tree.nodes.items[d->instances.items[i].node].hidden)
            d->instances.items[kept++] = d->instances.items[i];
    d->instances.count = kept;
    bool hides = false;
    for (size_t i = 0; i < d->tree.nodes.count; i++)
        hides = hides || d->tree.nodes.items[i].hidden;
    return kept || RAW_FAIL(d, "it has no triangles%s", hides ? ", apart from colliders and hidden nodes" : "");
}

bool raw_mesh_add_material(raw_mesh *d, const char *name, size_t length, uint32_t *index) {
    if (d->materials.count > ASSET_MAX_MATERIALS)
        return RAW_FAIL(d, "it has more than %s materials", text_count(ASSET_MAX_MATERIALS).text);
    raw_material plain = raw_material_plain();
    plain.name_hash = hash_bytes(0, name, length);
    memcpy(plain.name, name, length < sizeof plain.name ? length : sizeof plain.name - 1);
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

bool raw_mesh_allow_clips(raw_mesh *d, double clips, double keys) {
    if (clips > ANIMATION_MAX_CLIPS)
        return RAW_FAIL(d, "it has more than %s animations", text_count(ANIMATION_MAX_CLIPS).text);
    return keys <= ANIMATION_MAX_KEYS ||
           RAW_FAIL(d, "its animations have more than %u million keys", ANIMATION_MAX_KEYS / 1000000);
}

bool binding_add_influence(lod_binding *binding, uint32_t joint, float weight) {
    assert(joint <= UINT16_MAX && weight > 0);
    uint32_t i = 0;
    while (i < LOD_MAX_INFLUENCES && binding->weights[i] > 0 && binding->joints[i] != joint)
        i++;
    if (i == LOD_MAX_INFLUENCES)
        return false;
    binding->joints[i] = (uint16_t)joint;
    binding->weights[i] += fminf(weight, 1e30f);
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

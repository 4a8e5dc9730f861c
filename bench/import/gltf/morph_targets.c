/* glTF's morph targets. Outside this reader they are called blend shapes, to tell them from a geomorph's targets. */
#include "import/gltf/gltf.h"

enum {
    POSITION,
    NORMAL,
    TANGENT,
    KINDS
};

typedef struct morph_target {
    gltf_accessor offsets[KINDS];
} morph_target;

static bool open_target(gltf *g, const gltf_primitive *primitive, size_t index, morph_target *target) {
    static const char *const keys[KINDS] = {"POSITION", "NORMAL", "TANGENT"};
    const uint32_t count = primitive->piece.vertex_count;
    uint32_t needed = 0;
    for (const raw_vertex *own = primitive->piece.vertices; own < primitive->piece.vertices + count; own++)
        needed = own->element < needed ? needed : own->element + 1;
    for (int k = 0; k < KINDS; k++)
        if (!gltf_open_attribute(g, json_array_get(json_object_get(primitive->json, "targets"), index), keys[k],
                                 GLTF_WIDTHS(3, 3), needed, &target->offsets[k]))
            return false;
    return gltf_hold(g, 12.0 * count);
}

/* Leaves zeros where the target has nothing. */
static void read_offsets(const gltf_primitive *primitive, const morph_target *target, uint32_t vertex,
                         double by[KINDS][3]) {
    for (int k = 0; k < KINDS; k++)
        if (target->offsets[k].count)
            gltf_read_element(&target->offsets[k], primitive->piece.vertices[vertex].element, by[k]);
}

bool gltf_apply_targets(gltf *g, const gltf_primitive *primitive, const json_t *weights, raw_primitive *piece) {
    for (size_t i = 0; i < json_array_size(json_object_get(primitive->json, "targets")); i++) {
        const double weight = json_number_value(json_array_get(weights, i));
        morph_target target = {0};
        if (weight != 0 && !open_target(g, primitive, i, &target))
            return false;
        for (uint32_t v = 0; weight != 0 && v < piece->vertex_count; v++) {
            raw_vertex *vertex = &piece->vertices[v];
            double by[KINDS][3] = {{0}}, tangent[3];
            read_offsets(primitive, &target, v, by);
            for (int axis = 0; axis < 3; axis++) {
                vertex->position[axis] += weight * by[POSITION][axis];
                vertex->normal[axis] = finite_float(vertex->normal[axis] + weight * by[NORMAL][axis]);
                tangent[axis] = vertex->tangent[axis] + weight * by[TANGENT][axis] * INT16_MAX;
            }
            if (vertex->tangent[3])
                raw_vertex_set_tangent(vertex, tangent, vertex->tangent[3]);
        }
    }
    return true;
}

static bool add_offset(gltf *g, const gltf_primitive *primitive, uint32_t shape, double by[KINDS][3]) {
    raw_rig *r = &g->raw->rig;
    lod_shape_offset offset = {.shape = shape};
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        offset.position[axis] = (float)by[POSITION][axis];
        offset.normal[axis] = (float)by[NORMAL][axis];
        sum += fabs(by[POSITION][axis]) + fabs(by[NORMAL][axis]);
    }
    if (!isfinite(sum))
        return RAW_FAIL(g->raw, "morph target %u of meshes[%u] has a value that is not a number",
                        r->shapes.items[shape].target, primitive->mesh);
    return sum == 0 || (gltf_hold(g, sizeof offset) && (LIST_ADD(r->offsets, offset) || FAIL_MEMORY(g->raw->problem)));
}

bool gltf_add_shapes(gltf *g, const gltf_primitive *primitive, const json_t *weights, uint32_t source,
                     raw_primitive *piece) {
    raw_rig *r = &g->raw->rig;
    const uint32_t count = (uint32_t)json_array_size(json_object_get(primitive->json, "targets")),
                   first = (uint32_t)r->shapes.count;
    morph_target *targets = calloc(count + (size_t)1, sizeof *targets);
    bool ok = targets || FAIL_MEMORY(g->raw->problem);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = open_target(g, primitive, i, &targets[i]) &&
             (LIST_ADD(r->shapes, ((rig_shape){source, i, json_number_value(json_array_get(weights, i))})) ||
              FAIL_MEMORY(g->raw->problem));
    for (uint32_t v = 0; ok && v < piece->vertex_count; v++) {
        piece->bindings[v].first_offset = (uint32_t)r->offsets.count;
        for (uint32_t i = 0; ok && i < count; i++) {
            double by[KINDS][3] = {{0}};
            read_offsets(primitive, &targets[i], v, by);
            ok = add_offset(g, primitive, first + i, by);
        }
        piece->bindings[v].offset_count = (uint32_t)r->offsets.count - piece->bindings[v].first_offset;
    }
    free(targets);
    return ok;
}

#include "import/rigs/rig_builder.h"

#include "base/hash.h"
#include "skin/bindings.h"

#define SAME_BIND 1e-5 /* Inverse bind matrices that are this much alike make one joint. */
#define AT_REST "; --animation none draws it at rest"

void rig_builder_destroy(rig_builder *b) {
    json_decref(b->joints);
    json_decref(b->shapes);
    free(b->numbers.items);
    *b = (rig_builder){.rig = b->rig};
}

bool rig_builder_start(rig_builder *b, raw_mesh *d, const raw_instance *instance, const affine *to_model) {
    b->joints = b->joints ? b->joints : json_object();
    b->shapes = b->shapes ? b->shapes : json_object();
    b->raw = d;
    b->instance = instance;
    b->to_model = *to_model;
    b->for_normals = affine_for_normals(to_model);
    b->rigid = LOD_NONE;
    const size_t count = instance->skin ? d->rig.skins.items[instance->skin - 1].count : 1;
    if (!b->joints || !b->shapes || !LIST_RESERVE(b->numbers, count))
        return FAIL_MEMORY(d->problem);
    memset(b->numbers.items, 0, count * sizeof *b->numbers.items);
    return true;
}

/* *place is the count so far, and receives an earlier one if there is any. False without memory. */
static bool find_place(json_t *places, uint64_t hash, size_t *place) {
    const json_t *known = json_object_get(places, hash_text(hash).text);
    *place = known ? (size_t)json_integer_value(known) : *place;
    return known || json_object_set_new(places, hash_text(hash).text, json_integer((json_int_t)*place)) == 0;
}

static bool add_joint(rig_builder *b, uint32_t index) {
    const raw_instance *instance = b->instance;
    const raw_rig *from = &b->raw->rig;
    const rig_joint joint =
        instance->skin
            ? from->joints.items[from->skins.items[instance->skin - 1].first + index]
            : (rig_joint){instance->carrier, affine_inverse(&b->rig->set->nodes.items[instance->carrier].unfolded)};
    double rounded[12];
    for (int i = 0; i < 12; i++)
        rounded[i] = round(joint.inverse_bind.m[i / 4][i % 4] /
                           (SAME_BIND * vec_length(affine_column(&joint.inverse_bind, i % 4)) + 1e-300)) +
                     0.0;
    const double sizes[] = {joint.node, round(log(fabs(affine_determinant(&joint.inverse_bind))) / SAME_BIND) + 0.0,
                            round(log(vec_length(affine_column(&joint.inverse_bind, 3)) + 1e-300) / SAME_BIND) + 0.0};
    size_t place = b->rig->joints.count;
    if (!find_place(b->joints, hash_bytes(hash_bytes(0, rounded, sizeof rounded), sizes, sizeof sizes), &place) ||
        (place == b->rig->joints.count && !LIST_ADD(b->rig->joints, joint)))
        return FAIL_MEMORY(b->raw->problem);
    b->numbers.items[index] = (uint32_t)place + 1;
    return place < RIG_MAX_JOINTS ||
           RAW_FAIL(b->raw, "more than %s joints and animated nodes move it" AT_REST, text_count(RIG_MAX_JOINTS).text);
}

static bool add_offset(rig_builder *b, const raw_vertex *vertex, lod_shape_offset offset) {
    const rig_shape *shape = &b->raw->rig.shapes.items[offset.shape];
    size_t place = b->rig->shapes.count;
    if (!find_place(b->shapes,
                    hash_bytes(hash_word(hash_word(0, shape->source), shape->target), &shape->rest, sizeof shape->rest),
                    &place) ||
        (place == b->rig->shapes.count && !LIST_ADD(b->rig->shapes, *shape)))
        return FAIL_MEMORY(b->raw->problem);
    /* The vertex's normal has been given unit length, so its offset shrinks as much. */
    const double length = vec_length(affine_direction(&b->for_normals, vec_load(vertex->normal)));
    const vec position = affine_direction(&b->to_model, vec_load(offset.position)),
              normal = vec_scale(affine_direction(&b->for_normals, vec_load(offset.normal)),
                                 isnormal(length) ? 1 / length : 0);
    offset = (lod_shape_offset){(uint32_t)place,
                                {finite_float(position.x), finite_float(position.y), finite_float(position.z)},
                                {finite_float(normal.x), finite_float(normal.y), finite_float(normal.z)}};
    return (LIST_ADD(b->rig->offsets, offset) || FAIL_MEMORY(b->raw->problem)) &&
           (place < RIG_MAX_SHAPES ||
            RAW_FAIL(b->raw, "it has more than %s animated morph targets" AT_REST, text_count(RIG_MAX_SHAPES).text));
}

bool rig_builder_bind(rig_builder *b, uint32_t vertex, uint32_t *binding) {
    static const lod_binding carried = {.weights = {1}};
    const raw_rig *from = &b->raw->rig;
    const lod_binding *own = vertex < from->bindings.count ? &from->bindings.items[vertex] : &carried,
                      *influences = b->instance->skin ? own : &carried;
    const uint32_t offsets = b->instance->has_shapes ? own->offset_count : 0;
    const bool is_rigid = !b->instance->skin && !offsets;
    *binding = is_rigid && b->rigid != LOD_NONE ? b->rigid : (uint32_t)b->rig->bindings.count;
    if (*binding < b->rig->bindings.count)
        return true;
    b->rigid = is_rigid ? *binding : b->rigid;
    lod_binding made = {.first_offset = (uint32_t)b->rig->offsets.count, .offset_count = offsets};
    double total = 0;
    LOD_EACH_INFLUENCE (i, influences)
        total += influences->weights[i];
    assert(total > 0);
    LOD_EACH_INFLUENCE (i, influences) {
        const float weight = (float)(influences->weights[i] / total);
        if (!b->numbers.items[influences->joints[i]] && !add_joint(b, influences->joints[i]))
            return false;
        if (weight > 0)
            binding_add_influence(&made, b->numbers.items[influences->joints[i]] - 1, weight);
    }
    for (uint32_t i = 0; i < offsets; i++)
        if (!add_offset(b, &b->raw->vertices.items[vertex], from->offsets.items[own->first_offset + i]))
            return false;
    return LIST_ADD(b->rig->bindings, made) || FAIL_MEMORY(b->raw->problem);
}

/* Those of earlier levels come first and are all different, so they keep their numbers. */
bool rig_builder_finish_level(rig_builder *b, lod_mesh *level) {
    rig *r = b->rig;
    const lod_skin skin = rig_skin(r);
    uint32_t *numbers = calloc(r->bindings.count, sizeof *numbers);
    bool ok = numbers && lod_bindings_find_equal(NULL, &skin, numbers) == LOD_OK;
    if (ok)
        r->bindings.count = r->offsets.count = 0;
    for (uint32_t i = 0; ok && i < skin.binding_count; i++) {
        if (numbers[i] != i) {
            numbers[i] = numbers[numbers[i]];
            continue;
        }
        lod_binding own = r->bindings.items[i];
        for (uint32_t k = 0; k < own.offset_count; k++)
            r->offsets.items[r->offsets.count + k] = r->offsets.items[own.first_offset + k];
        own.first_offset = (uint32_t)r->offsets.count;
        r->offsets.count += own.offset_count;
        numbers[i] = (uint32_t)r->bindings.count;
        r->bindings.items[r->bindings.count++] = own;
    }
    for (uint32_t v = 0; ok && v < level->vertex_count; v++)
        level->vertices[v].binding = numbers[level->vertices[v].binding];
    free(numbers);
    return ok;
}

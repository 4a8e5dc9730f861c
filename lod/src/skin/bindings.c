#include "skin/bindings.h"

#include "core/hash.h"
#include "core/vec.h"

#define MAX_VALUE 1e15f
#define WEIGHT_ROUNDING 1e-3

static bool are_within_range(const float *values, size_t count) {
    bool within = true;
    for (size_t i = 0; i < count; i++)
        within = within && fabsf(values[i]) <= MAX_VALUE;
    return within;
}

static lod_status check_binding(const lod_skin *skin, const lod_binding *own, lod_error *error) {
    double total = 0;
    LOD_EACH_INFLUENCE (i, own) {
        if (own->joints[i] >= skin->joint_count)
            return lod_refuse(error, "skin", "a binding names a joint past the last");
        total += own->weights[i];
    }
    if (!(fabs(total - 1) <= WEIGHT_ROUNDING))
        return lod_refuse(error, "skin", "a binding's weights, up to the first 0, do not sum to 1");
    return (uint64_t)own->first_offset + own->offset_count <= skin->offset_count
               ? LOD_OK
               : lod_refuse(error, "skin", "a binding's offsets go past the last");
}

lod_status lod_skin_check(const lod_skin *skin, lod_error *error) {
    if (!skin->bindings || !skin->binding_count || !skin->matrices || !skin->joint_count || !skin->pose_count ||
        (skin->offset_count && !skin->offsets) || (skin->shape_count && !skin->shape_weights))
        return lod_refuse(error, "skin", "it needs a binding, a joint and a pose, and an array for each count");
    for (uint32_t b = 0; b < skin->binding_count; b++)
        if (check_binding(skin, &skin->bindings[b], error) != LOD_OK)
            return LOD_INVALID;
    bool sound = are_within_range((const float *)skin->matrices, (size_t)skin->pose_count * skin->joint_count * 12) &&
                 are_within_range(skin->shape_weights, (size_t)skin->pose_count * skin->shape_count);
    for (uint32_t i = 0; i < skin->offset_count; i++) {
        if (skin->offsets[i].shape >= skin->shape_count)
            return lod_refuse(error, "skin", "an offset names a shape past the last");
        sound = sound && are_within_range(skin->offsets[i].position, 3) && are_within_range(skin->offsets[i].normal, 3);
    }
    return sound ? LOD_OK : lod_refuse(error, "skin", "a pose or an offset is not a number or is beyond 1e15");
}

static float weight_of(const lod_binding *own, uint32_t joint) {
    float sum = 0;
    LOD_EACH_INFLUENCE (i, own)
        sum += own->joints[i] == joint ? own->weights[i] : 0;
    return sum;
}

/* In any order of the influences. */
static uint64_t hash_binding(const lod_skin *skin, const lod_binding *own) {
    uint64_t hash = 0;
    LOD_EACH_INFLUENCE (i, own)
        hash += lod_hash_position((const float[]){own->joints[i], own->weights[i], 0});
    for (uint32_t i = own->first_offset; i < own->first_offset + own->offset_count; i++)
        hash = lod_hash_word(hash + lod_hash_position(skin->offsets[i].position), skin->offsets[i].shape) +
               lod_hash_position(skin->offsets[i].normal);
    return hash;
}

static bool are_equal(const lod_skin *skin, const lod_binding *a, const lod_binding *b) {
    bool equal = a->offset_count == b->offset_count;
    LOD_EACH_INFLUENCE (i, a)
        equal = equal && weight_of(a, a->joints[i]) == weight_of(b, a->joints[i]);
    for (uint32_t i = 0; equal && i < a->offset_count; i++) {
        const lod_shape_offset *x = &skin->offsets[a->first_offset + i], *y = &skin->offsets[b->first_offset + i];
        equal = x->shape == y->shape && vec_distance2(vec_load(x->position), vec_load(y->position)) == 0 &&
                vec_distance2(vec_load(x->normal), vec_load(y->normal)) == 0;
    }
    return equal;
}

lod_status lod_bindings_find_equal(const lod_allocator *allocator, const lod_skin *skin, uint32_t *firsts) {
    size_t size = lod_hash_table_size(skin->binding_count);
    uint32_t *table = lod_allocate(allocator, size, sizeof *table); /* A binding's number + 1; 0 is empty. */
    for (uint32_t b = 0; table && b < skin->binding_count; b++) {
        size_t slot = (size_t)hash_binding(skin, &skin->bindings[b]) & (size - 1);
        while (table[slot] && !are_equal(skin, &skin->bindings[table[slot] - 1], &skin->bindings[b]))
            slot = (slot + 1) & (size - 1);
        table[slot] = table[slot] ? table[slot] : b + 1;
        firsts[b] = table[slot] - 1;
    }
    lod_release(allocator, table);
    return table ? LOD_OK : LOD_NO_MEMORY;
}

lod_vertex lod_vertex_pose(const lod_vertex *vertex, const lod_skin *skin, uint32_t pose) {
    assert(vertex->binding < skin->binding_count && pose < skin->pose_count);
    const lod_binding *own = &skin->bindings[vertex->binding];
    vec position = vec_load(vertex->position), normal = vec_load(vertex->normal), rows[3] = {0}, move = {0};
    for (uint32_t i = own->first_offset; i < own->first_offset + own->offset_count; i++) {
        double weight = skin->shape_weights[(size_t)pose * skin->shape_count + skin->offsets[i].shape];
        position = vec_add(position, vec_scale(vec_load(skin->offsets[i].position), weight));
        normal = vec_add(normal, vec_scale(vec_load(skin->offsets[i].normal), weight));
    }
    LOD_EACH_INFLUENCE (i, own) {
        const float(*m)[4] = skin->matrices[(size_t)pose * skin->joint_count + own->joints[i]];
        for (int row = 0; row < 3; row++)
            rows[row] = vec_add(rows[row], vec_scale(vec_load(m[row]), own->weights[i]));
        move = vec_add(move, vec_scale((vec){m[0][3], m[1][3], m[2][3]}, own->weights[i]));
    }
    const vec cofactors[3] = {vec_cross(rows[1], rows[2]), vec_cross(rows[2], rows[0]), vec_cross(rows[0], rows[1])};
    lod_vertex posed = *vertex;
    vec_store(vec_add(vec_transform(rows, position), move), posed.position);
    vec_store(vec_normalize(vec_transform(cofactors, normal), vec_load(vertex->normal)), posed.normal);
    vec tangent =
        vec_normalize(vec_transform(rows, (vec){vertex->tangent[0], vertex->tangent[1], vertex->tangent[2]}), (vec){0});
    for (int i = 0; i < 3; i++)
        posed.tangent[i] = (int8_t)lround(127 * (const double[]){tangent.x, tangent.y, tangent.z}[i]);
    return posed;
}

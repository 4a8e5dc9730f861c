/* glTF's meshes in their places: GPU instances, skins at rest and default morph weights. All triangles are counted
 * before any is read. */
#include "base/hash.h"
#include "import/gltf/gltf.h"
#include "io/json.h"

static const char *const instance_keys[TRS_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};

/* How a placement changes its mesh's shape. */
typedef struct pose {
    gltf_item *skin;       /* Or NULL. */
    const json_t *weights; /* Of the morph targets; or NULL. */
    short_text key;        /* The same for placements that can share a shape. */
} pose;

static const json_t *node_json(const gltf *g, const gltf_placement *placement) {
    return placement->node == ASSET_NONE ? NULL : g->items[GLTF_NODES][placement->node].json;
}

static const json_t *instance_attributes(const gltf *g, const gltf_placement *placement) {
    return json_object_get(gltf_extension(node_json(g, placement), "EXT_mesh_gpu_instancing"), "attributes");
}

/* Makes each joint's matrix: its node's transform after its inverse bind matrix. */
static bool read_skin(gltf *g, gltf_item *skin) {
    const json_t *joints = json_object_get(skin->json, "joints");
    uint32_t count = (uint32_t)json_array_size(joints);
    gltf_accessor binds;
    if (!count)
        return RAW_FAIL(g->raw, "skins[%u] has no joints", skin->index);
    if (!gltf_open_attribute(g, skin->json, "inverseBindMatrices", GLTF_WIDTHS(16, 16), count, &binds))
        return false;
    affine *matrices = skin->owned = calloc(count, sizeof *matrices);
    if (!matrices)
        return FAIL_MEMORY(g->raw->problem);
    for (uint32_t i = 0; i < count; i++) {
        gltf_item *joint;
        double columns[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (!gltf_look_up(g, json_array_get(joints, i), GLTF_NODES, &joint))
            return false;
        if (binds.count)
            gltf_read_element(&binds, i, columns);
        affine bind = affine_from_columns(columns);
        matrices[i] = affine_product(&g->nodes[joint->index].world, &bind);
    }
    skin->joints = count;
    skin->ready = true;
    return true;
}

static bool blend_joints(gltf *g, const gltf_item *skin, const gltf_influence *influence, affine *blend) {
    const affine *matrices = skin->owned;
    double total = 0;
    for (int i = 0; i < GLTF_INFLUENCES; i++)
        total += influence->weights[i] > 0 ? influence->weights[i] : 0;
    *blend = total > 0 ? (affine){0} : matrices[0];
    for (int i = 0; i < GLTF_INFLUENCES; i++) {
        if (!(influence->weights[i] > 0))
            continue;
        if (influence->joints[i] >= skin->joints)
            return RAW_FAIL(g->raw, "a joint index is out of range for skins[%u]", skin->index);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                blend->m[row][column] += influence->weights[i] / total * matrices[influence->joints[i]].m[row][column];
    }
    return true;
}

/* Joints place a skinned mesh, and its own node does not. Draco's weights are not decoded, so there the first joint
 * stands for all, which is exact in the bind pose. */
static bool apply_skin(gltf *g, const gltf_item *skin, const gltf_primitive *primitive, const affine *unskinned,
                       raw_primitive *piece, bool *reversed) {
    affine blend = primitive->influences || primitive->compressed ? *(const affine *)skin->owned : *unskinned;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        if (primitive->influences && !blend_joints(g, skin, &primitive->influences[v], &blend))
            return false;
        affine for_normals = affine_for_normals(&blend);
        piece->vertices[v] = raw_vertex_placed(&piece->vertices[v], &blend, &for_normals);
        *reversed = v == 0 ? affine_determinant(&blend) < 0 : *reversed;
    }
    return true;
}

static bool apply_target(gltf *g, const gltf_primitive *primitive, const json_t *target, double weight,
                         raw_primitive *piece) {
    static const char *const keys[3] = {"POSITION", "NORMAL", "TANGENT"};
    uint32_t needed = primitive->sources ? 0 : piece->vertex_count;
    for (uint32_t v = 0; primitive->sources && v < piece->vertex_count; v++)
        needed = primitive->sources[v] < needed ? needed : primitive->sources[v] + 1;
    gltf_accessor offsets[3];
    for (int k = 0; k < 3; k++)
        if (!gltf_open_attribute(g, target, keys[k], GLTF_WIDTHS(3, 3), needed, &offsets[k]))
            return false;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        raw_vertex *vertex = &piece->vertices[v];
        double by[3][3] = {{0}}, tangent[3];
        for (int k = 0; k < 3; k++)
            if (offsets[k].count)
                gltf_read_element(&offsets[k], primitive->sources ? primitive->sources[v] : v, by[k]);
        for (int axis = 0; axis < 3; axis++) {
            vertex->position[axis] += weight * by[0][axis];
            vertex->normal[axis] = finite_float(vertex->normal[axis] + weight * by[1][axis]);
            tangent[axis] = vertex->tangent[axis] + weight * by[2][axis] * INT16_MAX;
        }
        if (vertex->tangent[3])
            raw_vertex_set_tangent(vertex, tangent, vertex->tangent[3]);
    }
    return true;
}

static bool add_posed(gltf *g, const gltf_primitive *primitive, const pose *how, const affine *world) {
    const json_t *targets = json_object_get(primitive->json, "targets");
    if (!how->skin && !targets)
        return raw_mesh_add_piece(g->raw, &primitive->piece, false);
    raw_primitive piece = primitive->piece;
    piece.vertices = malloc((piece.vertex_count + (size_t)1) * sizeof *piece.vertices);
    if (!piece.vertices)
        return FAIL_MEMORY(g->raw->problem);
    memcpy(piece.vertices, primitive->piece.vertices, piece.vertex_count * sizeof *piece.vertices);
    bool ok = true, reversed = false;
    for (size_t i = 0; ok && i < json_array_size(targets); i++) {
        double weight = json_number_value(json_array_get(how->weights, i));
        ok = weight == 0 || (gltf_hold(g, piece.vertex_count * 12.0) &&
                             apply_target(g, primitive, json_array_get(targets, i), weight, &piece));
    }
    ok = ok && (!how->skin || apply_skin(g, how->skin, primitive, world, &piece, &reversed)) &&
         raw_mesh_add_piece(g->raw, &piece, reversed);
    free(piece.vertices);
    return ok;
}

static bool is_skinned(const gltf *g, const gltf_item *mesh) {
    for (const gltf_primitive *own = g->primitives.items + mesh->first; own < g->primitives.items + mesh->end; own++)
        if (json_at(own->json, "attributes.JOINTS_0") || own->compressed)
            return true;
    return false;
}

/* A node's weights replace its mesh's. */
static bool read_pose(gltf *g, const gltf_placement *placement, pose *how) {
    const json_t *node = node_json(g, placement);
    if (!gltf_follow(g, node, "skin", GLTF_SKINS, &how->skin))
        return false;
    how->skin = !placement->instances && is_skinned(g, placement->mesh) ? how->skin : NULL;
    how->weights = json_object_get(json_object_get(node, "weights") ? node : placement->mesh->json, "weights");
    uint64_t hash = hash_word(hash_word(0, placement->mesh->index), how->skin ? placement->tree_node : 0);
    for (size_t i = 0; i < json_array_size(how->weights); i++) {
        if (!json_is_number(json_array_get(how->weights, i)))
            return RAW_FAIL(g->raw, "\"weights\" must be numbers");
        const double facts[2] = {(double)i, json_number_value(json_array_get(how->weights, i))};
        hash = facts[1] != 0 ? hash_bytes(hash, facts, sizeof facts) : hash;
    }
    how->key = hash_text(hash);
    return true;
}

/* `shapes` has the runs of those that have been added, by their keys. */
static bool find_shape(gltf *g, const gltf_placement *placement, const pose *how, json_t *shapes, run_span *runs) {
    json_int_t known = json_integer_value(json_object_get(shapes, how->key.text));
    *runs = (run_span){(uint32_t)(known >> 32), (uint32_t)known};
    if (known)
        return true;
    if (how->skin && !how->skin->ready && !read_skin(g, how->skin))
        return false;
    runs->first = raw_mesh_start_mesh(g->raw);
    for (uint32_t i = placement->mesh->first; i < placement->mesh->end; i++)
        if (!add_posed(g, &g->primitives.items[i], how, &placement->world))
            return false;
    runs->end = (uint32_t)g->raw->runs.count;
    return json_object_set_new(shapes, how->key.text, json_integer((json_int_t)runs->first << 32 | runs->end)) == 0 ||
           FAIL_MEMORY(g->raw->problem);
}

static bool place(gltf *g, const gltf_placement *placement, json_t *shapes) {
    pose how;
    raw_instance instance = {.node = placement->tree_node};
    if (!read_pose(g, placement, &how) || !find_shape(g, placement, &how, shapes, &instance.runs))
        return false;
    instance.world = how.skin ? AFFINE_IDENTITY : placement->world;
    if (!placement->instances)
        return raw_mesh_add_instance(g->raw, &instance);
    gltf_accessor accessors[TRS_PARTS];
    for (uint32_t k = 0; k < TRS_PARTS; k++)
        if (!gltf_open_attribute(g, instance_attributes(g, placement), instance_keys[k],
                                 GLTF_WIDTHS(3 + k % 2, 3 + k % 2), placement->instances, &accessors[k]))
            return false;
    for (; instance.copy < placement->instances; instance.copy++) {
        double parts[TRS_PARTS][4] = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}};
        for (int k = 0; k < TRS_PARTS; k++)
            if (accessors[k].count)
                gltf_read_element(&accessors[k], instance.copy, parts[k]);
        affine local = affine_from_parts(parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
        instance.world = affine_product(&placement->world, &local);
        if (!raw_mesh_add_instance(g->raw, &instance))
            return false;
    }
    return true;
}

static bool survey(gltf *g) {
    double instances = 0, triangles = 0, distinct = 0;
    for (gltf_placement *own = g->placements.items; own < g->placements.items + g->placements.count; own++) {
        for (size_t i = 0; i < TRS_PARTS && !own->instances; i++) {
            gltf_item *accessor;
            if (!gltf_follow(g, instance_attributes(g, own), instance_keys[i], GLTF_ACCESSORS, &accessor) ||
                (accessor && !gltf_whole(g, accessor->json, "count", &own->instances)))
                return false;
        }
        bool is_new = !own->mesh->ready;
        if (!gltf_survey_mesh(g, own->mesh))
            return false;
        instances += greater(own->instances, 1);
        triangles += greater(own->instances, 1) * own->mesh->triangles;
        distinct += is_new ? own->mesh->triangles : 0;
    }
    return raw_mesh_allow_triangles(g->raw, distinct) && raw_mesh_allow_instances(g->raw, instances, triangles);
}

bool gltf_place_meshes(gltf *g) {
    json_t *shapes = json_object();
    bool ok = !g->placements.count || (survey(g) && gltf_read_primitives(g));
    for (size_t i = 0; ok && i < g->placements.count; i++)
        ok = g->placements.items[i].mesh->triangles == 0 || place(g, &g->placements.items[i], shapes);
    json_decref(shapes);
    return ok;
}

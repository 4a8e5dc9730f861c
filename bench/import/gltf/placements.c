/* glTF's meshes in their places, with their GPU instances, skins and morph weights. All triangles are counted before
 * any is read. */
#include "base/hash.h"
#include "import/gltf/gltf.h"
#include "io/json.h"

static const char *const instance_keys[TRS_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};

/* How a placement changes its mesh's shape. */
typedef struct pose {
    gltf_item *skin;       /* Or NULL. */
    const json_t *weights; /* Of the morph targets; or NULL. */
    bool has_shapes;       /* A clip changes those. */
    uint64_t key;          /* The same for placements that can share a shape. */
} pose;

static const json_t *node_json(const gltf *g, const gltf_placement *placement) {
    return placement->node == ASSET_NONE ? NULL : g->items[GLTF_NODES][placement->node].json;
}

static const json_t *instance_attributes(const gltf *g, const gltf_placement *placement) {
    return json_object_get(gltf_extension(node_json(g, placement), "EXT_mesh_gpu_instancing"), "attributes");
}

/* For the caller to destroy. It shares the indices, and has bindings, which are blank without a skin. */
static bool copy_piece(gltf *g, const raw_primitive *from, bool skinned, raw_primitive *piece) {
    *piece = *from;
    piece->vertices = malloc((from->vertex_count + (size_t)1) * sizeof *piece->vertices);
    piece->bindings = calloc(from->vertex_count + (size_t)1, sizeof *piece->bindings);
    if (!piece->vertices || !piece->bindings)
        return FAIL_MEMORY(g->raw->problem);
    memcpy(piece->vertices, from->vertices, from->vertex_count * sizeof *piece->vertices);
    for (uint32_t v = 0; skinned && v < from->vertex_count; v++)
        piece->bindings[v] = from->bindings[v];
    return true;
}

static bool add_posed(gltf *g, const gltf_primitive *primitive, const gltf_placement *placement, const pose *how) {
    gltf_item *skin = primitive->piece.bindings ? how->skin : NULL;
    raw_primitive piece = primitive->piece;
    piece.bindings = NULL;
    g->raw->style.primitive = g->raw->for_export ? (uint32_t)(primitive - g->primitives.items) : 0;
    if (!skin && !json_object_get(primitive->json, "targets"))
        return raw_mesh_add_piece(g->raw, &piece, false);
    bool ok = (!skin || gltf_read_skin(g, skin, primitive, how->has_shapes)) &&
              copy_piece(g, &primitive->piece, skin, &piece);
    ok = ok && gltf_apply_targets(g, primitive, how->weights, &piece) &&
         (!how->has_shapes ||
          gltf_add_shapes(g, primitive, how->weights, g->raw->leader ? placement->place : placement->node, &piece));
    const bool stands_still = skin && !skin->first, mirrored = ok && stands_still && gltf_apply_skin(g, skin, &piece);
    raw_primitive added = piece;
    added.bindings = how->has_shapes || (skin && !stands_still) ? piece.bindings : NULL;
    ok = ok && raw_mesh_add_piece(g->raw, &added, mirrored);
    if (piece.vertices != primitive->piece.vertices)
        free(piece.vertices);
    free(piece.bindings);
    return ok;
}

static bool has_targets(const gltf *g, const gltf_item *mesh) {
    bool any = false;
    for (uint32_t i = mesh->first; i < mesh->end; i++)
        any = any || json_array_size(json_object_get(g->primitives.items[i].json, "targets"));
    return any;
}

/* A node's weights replace its mesh's. */
static bool read_pose(gltf *g, const gltf_placement *placement, pose *how) {
    const json_t *node = node_json(g, placement);
    if (!gltf_follow(g, node, "skin", GLTF_SKINS, &how->skin))
        return false;
    how->skin = placement->instances ? NULL : how->skin;
    how->weights = json_object_get(json_object_get(node, "weights") ? node : placement->mesh->json, "weights");
    how->has_shapes = node && has_targets(g, placement->mesh) &&
                      (g->raw->leader || (!g->raw->still && g->nodes[placement->node].paths >> SHAPE_WEIGHTS & 1));
    uint64_t hash = hash_word(hash_word(0, placement->mesh->index), how->has_shapes ? placement->tree_node : 0);
    hash = hash_word(hash, how->skin ? how->skin->index + ((uint64_t)how->skin->first << 32) : ASSET_NONE);
    for (size_t i = 0; i < json_array_size(how->weights); i++) {
        if (!json_is_number(json_array_get(how->weights, i)))
            return RAW_FAIL(g->raw, "\"weights\" must be numbers");
        const double facts[2] = {(double)i, json_number_value(json_array_get(how->weights, i))};
        hash = facts[1] != 0 ? hash_bytes(hash, facts, sizeof facts) : hash;
    }
    how->key = hash;
    return true;
}

/* Of the primitives that have joints, or of those that have none. `shapes` has the runs of those that have been added,
 * by their keys. */
static bool find_shape(gltf *g, const gltf_placement *placement, const pose *how, bool skinned, json_t *shapes,
                       run_span *runs) {
    const short_text key = hash_text(hash_word(how->key, skinned));
    json_int_t known = json_integer_value(json_object_get(shapes, key.text));
    *runs = (run_span){(uint32_t)(known >> 32), (uint32_t)known};
    if (known)
        return true;
    runs->first = raw_mesh_start_mesh(g->raw);
    for (const gltf_primitive *own = g->primitives.items + placement->mesh->first;
         own < g->primitives.items + placement->mesh->end; own++)
        if ((how->skin && own->piece.bindings) == skinned && !add_posed(g, own, placement, how))
            return false;
    runs->end = (uint32_t)g->raw->runs.count;
    return json_object_set_new(shapes, key.text, json_integer((json_int_t)runs->first << 32 | runs->end)) == 0 ||
           FAIL_MEMORY(g->raw->problem);
}

static bool place(gltf *g, const gltf_placement *placement, json_t *shapes) {
    pose how;
    if (!read_pose(g, placement, &how))
        return false;
    /* Joints place a skinned mesh, and its own node does not. */
    raw_instance instance = {.node = placement->tree_node, .world = AFFINE_IDENTITY, .has_shapes = how.has_shapes};
    if (how.skin && !find_shape(g, placement, &how, true, shapes, &instance.runs))
        return false;
    instance.skin = how.skin ? how.skin->first : 0;
    if (!raw_mesh_add_instance(g->raw, &instance) || !find_shape(g, placement, &how, false, shapes, &instance.runs))
        return false;
    instance.skin = 0;
    instance.carrier = raw_mesh_node_moves(g->raw, placement->place) ? placement->place : 0;
    const affine world = instance.carrier ? g->raw->rig.set->nodes.items[instance.carrier].unfolded : placement->world;
    instance.world = world;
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
        instance.world = affine_product(&world, &local);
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

/* glTF's skins, and the joints and weights of its vertices. */
#include "import/gltf/gltf.h"
#include "skin/bindings.h"

/* Its node is the file's. */
typedef rig_joint gltf_joint;

/* The specification wants the weights to sum to 1. Like engines, this takes any sum, and gives a vertex with none to
 * the first joint that it lists. */
static bool add_set(gltf *g, gltf_primitive *primitive, const gltf_accessor set[2], const uint32_t *sources) {
    for (uint32_t v = 0; v < primitive->piece.vertex_count; v++) {
        lod_binding *own = &primitive->piece.bindings[v];
        double joints[4], weights[4];
        gltf_read_element(&set[0], sources[v], joints);
        gltf_read_element(&set[1], sources[v], weights);
        for (int i = 0; i < 4; i++) {
            const uint32_t joint = joints[i] >= 0 && joints[i] < UINT16_MAX ? (uint32_t)joints[i] : UINT16_MAX;
            if (!isfinite(weights[i]))
                return RAW_FAIL(g->raw, "a weight of vertex %u of meshes[%u] is not a number", sources[v],
                                primitive->mesh);
            if (weights[i] > 0 && !binding_add_influence(own, joint, (float)weights[i]))
                return RAW_FAIL(g->raw, "vertex %u of meshes[%u] has more than %u joint influences", sources[v],
                                primitive->mesh, LOD_MAX_INFLUENCES);
            own->joints[0] = i == 0 && own->weights[0] == 0 && !own->joints[0] ? (uint16_t)joint : own->joints[0];
        }
    }
    return true;
}

bool gltf_read_influences(gltf *g, gltf_primitive *primitive, uint32_t count, const uint32_t *sources) {
    const json_t *attributes = json_object_get(primitive->json, "attributes");
    raw_primitive *piece = &primitive->piece;
    for (uint32_t number = 0;; number++) {
        gltf_accessor set[2];
        for (int i = 0; i < 2; i++) {
            char name[24];
            snprintf(name, sizeof name, i ? "WEIGHTS_%u" : "JOINTS_%u", number);
            if (!gltf_open_attribute(g, attributes, name, GLTF_WIDTHS(4, 4), count, &set[i]))
                return false;
        }
        if (!set[0].count || !set[1].count)
            return true;
        piece->bindings =
            piece->bindings ? piece->bindings : calloc(piece->vertex_count + (size_t)1, sizeof(lod_binding));
        if (!piece->bindings)
            return FAIL_MEMORY(g->raw->problem);
        if (!gltf_hold(g, 24.0 * piece->vertex_count) || !add_set(g, primitive, set, sources))
            return false;
    }
}

static bool add_raw_skin(gltf *g, gltf_item *skin) {
    raw_rig *r = &g->raw->rig;
    const gltf_joint *joints = skin->owned;
    if (!LIST_ADD(r->skins, ((raw_skin){.first = (uint32_t)r->joints.count, .count = skin->joints})) ||
        !LIST_RESERVE(r->joints, skin->joints))
        return FAIL_MEMORY(g->raw->problem);
    for (uint32_t i = 0; i < skin->joints; i++)
        r->joints.items[r->joints.count++] = (rig_joint){g->nodes[joints[i].node].place, joints[i].inverse_bind};
    skin->first = (uint32_t)r->skins.count;
    return true;
}

static bool read_joints(gltf *g, gltf_item *skin) {
    const json_t *list = json_object_get(skin->json, "joints");
    uint32_t count = (uint32_t)json_array_size(list);
    gltf_accessor binds;
    if (!count)
        return RAW_FAIL(g->raw, "skins[%u] has no joints", skin->index);
    if (count > RIG_MAX_JOINTS)
        return RAW_FAIL(g->raw, "skins[%u] has more than %s joints", skin->index, text_count(RIG_MAX_JOINTS).text);
    if (!gltf_open_attribute(g, skin->json, "inverseBindMatrices", GLTF_WIDTHS(16, 16), count, &binds))
        return false;
    gltf_joint *joints = skin->owned = calloc(count, sizeof *joints);
    if (!joints)
        return FAIL_MEMORY(g->raw->problem);
    bool moves = false;
    for (uint32_t i = 0; i < count; i++) {
        gltf_item *node;
        double columns[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (!gltf_look_up(g, json_array_get(list, i), GLTF_NODES, &node))
            return false;
        if (binds.count)
            gltf_read_element(&binds, i, columns);
        joints[i] = (gltf_joint){node->index, affine_from_columns(columns)};
        moves = moves || raw_mesh_node_moves(g->raw, g->nodes[node->index].place);
    }
    skin->joints = count;
    skin->ready = true;
    return !moves || add_raw_skin(g, skin);
}

bool gltf_read_skin(gltf *g, gltf_item *skin, const gltf_primitive *primitive, bool has_shapes) {
    if ((!skin->ready && !read_joints(g, skin)) || (has_shapes && !skin->first && !add_raw_skin(g, skin)))
        return false;
    const gltf_joint *joints = skin->owned;
    uint32_t unweighted = 0;
    for (uint32_t v = 0; primitive->piece.bindings && v < primitive->piece.vertex_count; v++) {
        lod_binding *own = &primitive->piece.bindings[v];
        unweighted += own->weights[0] == 0;
        own->weights[0] = own->weights[0] == 0 ? 1 : own->weights[0];
        LOD_EACH_INFLUENCE (i, own) {
            if (own->joints[i] >= skin->joints)
                return RAW_FAIL(g->raw, "the joint index %u in meshes[%u] is out of range: skins[%u] has %u joints",
                                own->joints[i], primitive->mesh, skin->index, skin->joints);
            if (skin->first && affine_is_singular(&joints[own->joints[i]].inverse_bind))
                return RAW_FAIL(g->raw,
                                "the inverse bind matrix of skins[%u].joints[%u] is singular, or is not a number",
                                skin->index, own->joints[i]);
        }
    }
    if (unweighted)
        raw_mesh_warn(
            g->raw,
            "%s: the weights of %u vertices of meshes[%u] sum to 0, so each follows the first joint that it lists",
            g->raw->path, unweighted, primitive->mesh);
    return true;
}

bool gltf_apply_skin(const gltf *g, const gltf_item *skin, raw_primitive *piece) {
    const gltf_joint *joints = skin->owned;
    bool mirrors = false;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        const lod_binding *own = &piece->bindings[v];
        affine blend = {0};
        double total = 0;
        LOD_EACH_INFLUENCE (i, own)
            total += own->weights[i];
        LOD_EACH_INFLUENCE (i, own) {
            const gltf_joint *joint = &joints[own->joints[i]];
            const affine matrix = affine_product(&g->nodes[joint->node].world, &joint->inverse_bind);
            for (int cell = 0; cell < 12; cell++)
                blend.m[cell / 4][cell % 4] += own->weights[i] / total * matrix.m[cell / 4][cell % 4];
        }
        const affine for_normals = affine_for_normals(&blend);
        piece->vertices[v] = raw_vertex_placed(&piece->vertices[v], &blend, &for_normals);
        mirrors = v == 0 ? affine_determinant(&blend) < 0 : mirrors;
    }
    return mirrors;
}

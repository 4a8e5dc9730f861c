/* glTF's node trees, instances and skins. All triangles are counted before any is read. */
#include "import/gltf/gltf.h"
#include "io/json.h"

typedef struct node {
    affine world;
    raw_level_name part;
    gltf_item *mesh;    /* NULL unless it is drawn. */
    uint32_t instances; /* 0 without EXT_mesh_gpu_instancing. */
    bool has_parent, in_scene;
} node;

static const char *const instance_keys[3] = {"TRANSLATION", "ROTATION", "SCALE"};

static const json_t *instance_attributes(const json_t *json) {
    return json_object_get(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
}

static bool read_name(gltf *g, const json_t *json, raw_level_name *part) {
    const char *name = json_text_at(json, "name");
    return raw_mesh_read_part(g->raw, name, strlen(name), part);
}

/* With one parent each, nodes can neither loop below a root nor multiply. */
static bool link_children(gltf *g, node *nodes) {
    for (uint32_t n = 0; n < g->counts[GLTF_NODES]; n++) {
        const json_t *children = json_object_get(g->items[GLTF_NODES][n].json, "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            gltf_item *child;
            if (!gltf_look_up(g, json_array_get(children, i), GLTF_NODES, &child))
                return false;
            if (nodes[child->index].has_parent)
                return RAW_FAIL(g->raw, "nodes[%u] has two parents, or is in a cycle", child->index);
            nodes[child->index].has_parent = true;
        }
    }
    return true;
}

/* The default scene, or else the first, or else every node. */
static bool mark_scene(gltf *g, node *nodes) {
    gltf_item *scene, *root;
    if (!gltf_follow(g, g->root, "scene", GLTF_SCENES, &scene))
        return false;
    scene = scene || !g->counts[GLTF_SCENES] ? scene : g->items[GLTF_SCENES];
    for (uint32_t n = 0; !scene && n < g->counts[GLTF_NODES]; n++)
        nodes[n].in_scene = true;
    const json_t *roots = scene ? json_object_get(scene->json, "nodes") : NULL;
    for (size_t i = 0; i < json_array_size(roots); i++) {
        if (!gltf_look_up(g, json_array_get(roots, i), GLTF_NODES, &root))
            return false;
        nodes[root->index].in_scene = true;
    }
    return true;
}

/* `n` comes in with its parent's transform and part. */
static bool read_node(gltf *g, const json_t *json, node *n) {
    double move[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1}, columns[16] = {0};
    if (!gltf_numbers(g, json, "translation", 3, move) || !gltf_numbers(g, json, "rotation", 4, turn) ||
        !gltf_numbers(g, json, "scale", 3, scale) || !gltf_numbers(g, json, "matrix", 16, columns) ||
        !read_name(g, json, &n->part) || (n->in_scene && !gltf_follow(g, json, "mesh", GLTF_MESHES, &n->mesh)))
        return false;
    affine local =
        json_object_get(json, "matrix") ? affine_from_columns(columns) : affine_from_parts(move, turn, scale);
    n->world = affine_product(&n->world, &local);
    for (size_t i = 0; n->mesh && i < COUNT_OF(instance_keys) && !n->instances; i++) {
        gltf_item *accessor;
        if (!gltf_follow(g, instance_attributes(json), instance_keys[i], GLTF_ACCESSORS, &accessor) ||
            (accessor && !gltf_whole(g, accessor->json, "count", &n->instances)))
            return false;
    }
    return !n->mesh || gltf_survey_mesh(g, n->mesh);
}

/* Parents before children, by a queue, since a tree may be deeper than the stack. */
static bool read_nodes(gltf *g, node *nodes, uint32_t *queue) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < g->counts[GLTF_NODES]; n++) {
        nodes[n].world = AFFINE_IDENTITY;
        nodes[n].part = RAW_NO_PART;
        if (!nodes[n].has_parent)
            queue[count++] = n;
    }
    for (uint32_t next = 0; next < count; next++) {
        node *parent = &nodes[queue[next]];
        const json_t *json = g->items[GLTF_NODES][queue[next]].json, *children = json_object_get(json, "children");
        if (!read_node(g, json, parent))
            return false;
        for (size_t i = 0; i < json_array_size(children); i++) {
            queue[count] = (uint32_t)json_number_value(json_array_get(children, i));
            node *child = &nodes[queue[count++]];
            child->world = parent->world;
            child->part = parent->part;
            child->in_scene = child->in_scene || parent->in_scene;
        }
    }
    return count == g->counts[GLTF_NODES] || RAW_FAIL(g->raw, "its nodes form a cycle");
}

/* Makes each joint's matrix: its node's transform after its inverse bind matrix. */
static bool read_skin(gltf *g, const node *nodes, gltf_item *skin) {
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
        matrices[i] = affine_product(&nodes[joint->index].world, &bind);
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
static bool place_skinned(gltf *g, const gltf_item *skin, const gltf_primitive *primitive) {
    raw_mesh *d = g->raw;
    size_t first = d->vertices.count;
    affine blend = *(const affine *)skin->owned;
    if ((primitive->influences && !blend_joints(g, skin, primitive->influences, &blend)) ||
        !raw_mesh_place(d, &primitive->piece, &blend))
        return false;
    for (uint32_t v = 1; primitive->influences && v < primitive->piece.vertex_count; v++) {
        if (!blend_joints(g, skin, &primitive->influences[v], &blend))
            return false;
        affine for_normals = affine_for_normals(&blend);
        d->vertices.items[first + v] = raw_vertex_placed(&primitive->piece.vertices[v], &blend, &for_normals);
    }
    return true;
}

static bool place_mesh(gltf *g, const gltf_item *mesh, const gltf_item *skin, const affine *world) {
    for (uint32_t i = mesh->first; i < mesh->end; i++) {
        const gltf_primitive *primitive = &g->primitives.items[i];
        if (skin && (primitive->influences || primitive->compressed)
                ? !place_skinned(g, skin, primitive)
                : !raw_mesh_place(g->raw, &primitive->piece, world))
            return false;
    }
    return true;
}

static bool place_node(gltf *g, const node *nodes, const node *n, const json_t *json) {
    gltf_item *skin;
    g->raw->style.part = n->part;
    if ((n->part.family == ASSET_NONE && !read_name(g, n->mesh->json, &g->raw->style.part)) ||
        !gltf_follow(g, json, "skin", GLTF_SKINS, &skin) || (skin && !skin->ready && !read_skin(g, nodes, skin)))
        return false;
    if (!n->instances)
        return place_mesh(g, n->mesh, skin, &n->world);
    gltf_accessor accessors[3];
    for (uint32_t k = 0; k < 3; k++)
        if (!gltf_open_attribute(g, instance_attributes(json), instance_keys[k], GLTF_WIDTHS(3 + k % 2, 3 + k % 2),
                                 n->instances, &accessors[k]))
            return false;
    for (uint32_t i = 0; i < n->instances; i++) {
        double parts[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (int k = 0; k < 3; k++)
            if (accessors[k].count)
                gltf_read_element(&accessors[k], i, parts[k]);
        affine local = affine_from_parts(parts[0], parts[1], parts[2]), world = affine_product(&n->world, &local);
        if (!place_mesh(g, n->mesh, NULL, &world))
            return false;
    }
    return true;
}

/* A file without nodes is a library of meshes, and each gets a node at the origin. */
static bool place_library(gltf *g, node *nodes) {
    for (uint32_t i = 0; i < g->counts[GLTF_MESHES]; i++) {
        nodes[i] = (node){.world = AFFINE_IDENTITY, .part = RAW_NO_PART, .mesh = &g->items[GLTF_MESHES][i]};
        if (!gltf_survey_mesh(g, nodes[i].mesh))
            return false;
    }
    return true;
}

bool gltf_place_scene(gltf *g) {
    bool has_nodes = g->counts[GLTF_NODES] > 0;
    size_t count = g->counts[has_nodes ? GLTF_NODES : GLTF_MESHES];
    node *nodes = calloc(count + 1, sizeof *nodes);
    uint32_t *queue = calloc(count + 1, sizeof *queue);
    bool ok = (nodes && queue) || FAIL_MEMORY(g->raw->problem);
    ok = ok && (has_nodes ? link_children(g, nodes) && mark_scene(g, nodes) && read_nodes(g, nodes, queue)
                          : place_library(g, nodes));
    double triangles = 0;
    for (size_t i = 0; ok && i < count; i++)
        triangles += nodes[i].mesh ? nodes[i].mesh->triangles * (nodes[i].instances ? nodes[i].instances : 1) : 0;
    ok = ok && raw_mesh_allow_triangles(g->raw, triangles) && gltf_read_primitives(g);
    for (size_t i = 0; ok && i < count; i++)
        if (nodes[i].mesh && nodes[i].mesh->triangles > 0)
            ok = place_node(g, nodes, &nodes[i], has_nodes ? g->items[GLTF_NODES][i].json : NULL);
    free(nodes);
    free(queue);
    return ok;
}

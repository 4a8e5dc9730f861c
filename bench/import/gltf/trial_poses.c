/* Games often keep a character's clips in other files, and set its morph targets from code. Its levels of detail must
 * still bend, so they are made and checked in these poses. */
#include "import/gltf/gltf.h"

#define KEY_SECONDS 0.1f
#define BEND 0.4 /* Radians, at every joint at once. */
enum {
    BEND_KEYS = 7 /* At rest, and then each way about each axis. */
};

/* Returns the room for its values, which are 0; or NULL without memory. */
static float *add_channel(gltf *g, uint32_t node, animation_path path, keyframes keys) {
    animation_set *set = g->raw->rig.set;
    float *numbers = animation_set_add_keys(set, &keys);
    if (!numbers || !LIST_ADD(set->channels, ((animation_channel){.source = node, .path = path, .keys = keys})))
        return NULL;
    memset(numbers, 0, keyframes_size(&keys) * sizeof *numbers);
    for (uint32_t key = 0; key < keys.count; key++)
        numbers[key] = (float)key * KEY_SECONDS;
    g->nodes[node].paths |= 1u << path;
    return numbers + keys.count;
}

static bool bend_joint(gltf *g, const gltf_item *node) {
    double rest[TRS_PARTS][4];
    if (!gltf_read_transform(g, node->json, rest, &(affine){0}))
        return false;
    float *values = add_channel(g, node->index, ROTATION, (keyframes){.count = BEND_KEYS, .width = 4});
    const double *q = rest[ROTATION];
    for (int key = 0; values && key < BEND_KEYS; key++, values += 4) {
        const double half = key == 0 ? 0 : key % 2 ? BEND / 2 : -BEND / 2, c = cos(half), s = sin(half);
        const int i = (key + 1) / 2 % 3, j = (i + 1) % 3, k = (i + 2) % 3; /* The turn is about axis i. */
        values[i] = finite_float(c * q[i] + s * q[3]);
        values[j] = finite_float(c * q[j] + s * q[k]);
        values[k] = finite_float(c * q[k] - s * q[j]);
        values[3] = finite_float(c * q[3] - s * q[i]);
    }
    return values || FAIL_MEMORY(g->raw->problem);
}

static bool bend_skin(gltf *g, const gltf_item *skin) {
    const json_t *joints = json_object_get(skin->json, "joints");
    gltf_item *node;
    bool moves = false;
    for (size_t i = 0; i < json_array_size(joints); i++) {
        if (!gltf_look_up(g, json_array_get(joints, i), GLTF_NODES, &node))
            return false;
        moves = moves || g->nodes[node->index].paths & TRS_PATH_BITS;
    }
    for (size_t i = 0; !moves && i < json_array_size(joints); i++)
        if (!gltf_look_up(g, json_array_get(joints, i), GLTF_NODES, &node) ||
            (!(g->nodes[node->index].paths >> ROTATION & 1) && !bend_joint(g, node)))
            return false;
    return true;
}

/* One at a time. */
static bool bring_in_targets(gltf *g, const gltf_item *node) {
    gltf_item *mesh;
    if (!gltf_follow(g, node->json, "mesh", GLTF_MESHES, &mesh))
        return false;
    const json_t *first = mesh ? json_array_get(json_object_get(mesh->json, "primitives"), 0) : NULL;
    const uint32_t count = (uint32_t)json_array_size(json_object_get(first, "targets"));
    if (!count || g->nodes[node->index].paths >> SHAPE_WEIGHTS & 1)
        return true;
    if (!raw_mesh_allow_clips(g->raw, 1, (double)g->raw->rig.set->numbers.count + (count + 1.0) * count))
        return false;
    float *values = add_channel(g, node->index, SHAPE_WEIGHTS, (keyframes){.count = count + 1, .width = count});
    for (size_t target = 0; values && target < count; target++)
        values[(target + 1) * count + target] = 1;
    return values || FAIL_MEMORY(g->raw->problem);
}

bool gltf_add_trial_poses(gltf *g) {
    animation_set *set = g->raw->rig.set;
    const size_t before = set->channels.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < g->counts[GLTF_SKINS]; i++)
        ok = bend_skin(g, &g->items[GLTF_SKINS][i]);
    for (uint32_t i = 0; ok && i < g->counts[GLTF_NODES]; i++)
        ok = bring_in_targets(g, &g->items[GLTF_NODES][i]);
    return ok && (set->channels.count == before || animation_set_close_clip(set, "trial poses") ||
                  FAIL_MEMORY(g->raw->problem));
}

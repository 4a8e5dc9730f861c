#include "import/rigs/raw_rig.h"

#include "import/core/level_names.h"

typedef struct node_name {
    char text[256];
} node_name;

/* Without a level's number, so that Face_LOD1 is Face_LOD0. */
static node_name name_of(const animation_set *set, size_t node) {
    const char *own = set->names.items + set->nodes.items[node].name;
    level_name found;
    size_t length = level_name_find(own, strlen(own), &found) && found.stem_length ? found.stem_length : strlen(own);
    node_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)lesser((double)length, sizeof name.text), own);
    return name;
}

/* For each of the file's nodes, the leader's of the same name, or 0. Nodes with no name, or with the same as others, go
 * by their order. The caller frees it; NULL without memory. */
static uint32_t *match_nodes(const animation_set *own, const animation_set *leader) {
    uint32_t *matches = calloc(own->nodes.count, sizeof *matches);
    json_t *places = json_object();
    bool ok = matches && places;
    for (size_t node = leader->nodes.count; ok && --node > 0;)
        ok = json_object_set_new_nocheck(places, name_of(leader, node).text, json_integer((json_int_t)node)) == 0;
    for (uint32_t node = 1; ok && node < own->nodes.count; node++) {
        const node_name name = name_of(own, node);
        if (node < leader->nodes.count && strcmp(name.text, name_of(leader, node).text) == 0)
            matches[node] = node;
        else if (name.text[0])
            matches[node] = (uint32_t)json_integer_value(json_object_get(places, name.text));
    }
    json_decref(places);
    if (!ok)
        free(matches);
    return ok ? matches : NULL;
}

/* A joint that the leader lacks rides on its nearest ancestor that it has. */
static void follow_with_joint(const animation_set *own, const uint32_t *matches, rig_joint *joint) {
    for (; joint->node && !matches[joint->node]; joint->node = own->nodes.items[joint->node].parent)
        affine_then(&joint->inverse_bind, own->nodes.items[joint->node].local);
    joint->node = matches[joint->node];
}

/* A reader gives such a file's shapes their nodes in place of sources. */
static bool follow_leader(raw_mesh *d) {
    raw_rig *r = &d->rig;
    uint32_t *matches = match_nodes(r->set, d->leader);
    if (!matches)
        return FAIL_MEMORY(d->problem);
    for (size_t i = 0; i < r->joints.count; i++)
        follow_with_joint(r->set, matches, &r->joints.items[i]);
    for (size_t i = 0; i < r->shapes.count; i++)
        r->shapes.items[i].source = d->leader->nodes.items[matches[r->shapes.items[i].source]].source;
    for (size_t node = 1; node < r->set->nodes.count; node++)
        matches[node] = matches[node] ? matches[node] : matches[r->set->nodes.items[node].parent];
    for (size_t i = 0; i < d->instances.count; i++)
        d->instances.items[i].carrier = matches[d->instances.items[i].carrier];
    free(matches);
    animation_set_release(r->set);
    r->set = animation_set_share(d->leader);
    return true;
}

/* A skin's meshes may be in any units and place. They are put where its topmost joint is at rest, or where an earlier
 * skin has put a joint that both have, so that the levels and parts of a character line up. */
static void place_skin(raw_rig *r, raw_skin *skin) {
    rig_joint *joints = r->joints.items + skin->first;
    uint64_t best = UINT64_MAX;
    skin->world = AFFINE_IDENTITY;
    for (uint32_t i = 0; i < skin->count; i++) {
        const animation_node *node = &r->set->nodes.items[joints[i].node];
        const bool is_new = affine_is_singular(&node->bound);
        const affine world = affine_product(is_new ? &node->unfolded : &node->bound, &joints[i].inverse_bind);
        const uint64_t rank = (uint64_t)is_new << 32 | joints[i].node;
        if (rank < best && !affine_is_singular(&world)) {
            best = rank;
            skin->world = world;
        }
    }
    const affine inverse = affine_inverse(&skin->world);
    for (uint32_t i = 0; i < skin->count; i++) {
        animation_node *node = &r->set->nodes.items[joints[i].node];
        joints[i].inverse_bind = affine_product(&joints[i].inverse_bind, &inverse);
        if (joints[i].node && affine_is_singular(&node->bound) && !affine_is_singular(&joints[i].inverse_bind))
            node->bound = affine_inverse(&joints[i].inverse_bind);
    }
}

bool raw_rig_settle(raw_mesh *d) {
    raw_rig *r = &d->rig;
    if (!r->set || (d->leader && !follow_leader(d)))
        return !r->set;
    for (size_t i = 0; i < r->skins.count; i++)
        place_skin(r, &r->skins.items[i]);
    for (raw_instance *own = d->instances.items; own < d->instances.items + d->instances.count; own++) {
        const uint32_t mover = r->set->nodes.items[own->carrier].mover;
        own->world = own->skin ? r->skins.items[own->skin - 1].world : own->world;
        own->carrier = own->skin || affine_is_singular(&r->set->nodes.items[mover].unfolded) ? 0 : mover;
    }
    return true;
}

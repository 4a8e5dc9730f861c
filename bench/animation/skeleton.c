#include "animation/skeleton.h"

#include <string.h>

static int compare_nodes(const void *a, const void *b) {
    const uint32_t x = ((const skeleton_node *)a)->node, y = ((const skeleton_node *)b)->node;
    return (x > y) - (x < y);
}

static skeleton_node *find(const skeleton *s, uint32_t node) {
    skeleton_node *found =
        bsearch(&(skeleton_node){.node = node}, s->nodes.items, s->nodes.count, sizeof *found, compare_nodes);
    assert(found);
    return found;
}

bool skeleton_create(const animation_set *set, const uint32_t *nodes, size_t count, skeleton *s) {
    *s = (skeleton){.set = set};
    const animation_node *all = set->nodes.items;
    bool *taken = calloc(set->nodes.count, sizeof *taken), ok = taken != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        for (uint32_t node = nodes[i]; ok && !taken[node]; node = all[node].mover ? all[node].parent : node) {
            taken[node] = true;
            ok = LIST_ADD(s->nodes, ((skeleton_node){.node = node, .world = all[node].world}));
        }
    }
    free(taken);
    if (!ok || !s->nodes.count)
        return ok;
    qsort(s->nodes.items, s->nodes.count, sizeof *s->nodes.items, compare_nodes);
    for (skeleton_node *own = s->nodes.items; own < s->nodes.items + s->nodes.count; own++)
        own->parent = all[own->node].mover ? (uint32_t)(find(s, all[own->node].parent) - s->nodes.items) : LOD_NONE;
    return true;
}

void skeleton_destroy(skeleton *s) {
    free(s->nodes.items);
    *s = (skeleton){0};
}

const affine *skeleton_world(const skeleton *s, uint32_t node) {
    return &find(s, node)->world;
}

bool skeleton_use_clip(skeleton *s, const animation_clip *clip) {
    bool moves = false;
    for (size_t i = 0; i < s->nodes.count; i++) {
        skeleton_node *own = &s->nodes.items[i];
        const animation_node *node = &s->set->nodes.items[own->node];
        for (animation_path path = 0; path < TRS_PARTS; path++) {
            own->channels[path] =
                clip && node->paths >> path & 1 ? animation_find_channel(s->set, clip, node->source, path) : NULL;
            moves = moves || own->channels[path];
        }
    }
    return moves;
}

static affine local_at(const animation_set *set, const skeleton_node *own, double seconds) {
    const animation_node *node = &set->nodes.items[own->node];
    if (!own->channels[TRANSLATION] && !own->channels[ROTATION] && !own->channels[SCALE])
        return node->local;
    double parts[TRS_PARTS][4];
    memcpy(parts, node->rest, sizeof parts);
    for (animation_path path = 0; path < TRS_PARTS; path++) {
        const animation_channel *channel = own->channels[path];
        if (channel && path == ROTATION)
            keyframes_rotate(&channel->keys, set->numbers.items, channel_time(channel, seconds), parts[path]);
        else if (channel)
            keyframes_evaluate(&channel->keys, set->numbers.items, channel_time(channel, seconds), 0, 3, parts[path]);
    }
    return affine_from_parts(parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
}

void skeleton_pose(skeleton *s, double seconds) {
    for (size_t i = 0; i < s->nodes.count; i++) {
        skeleton_node *own = &s->nodes.items[i];
        if (own->parent == LOD_NONE)
            continue;
        const affine local = local_at(s->set, own, seconds);
        own->world = affine_product(&s->nodes.items[own->parent].world, &local);
    }
}

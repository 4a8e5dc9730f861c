#include "animation/animation_set.h"

#include <string.h>

#include "base/hash.h"

animation_set *animation_set_create(void) {
    animation_set *set = calloc(1, sizeof *set);
    const animation_node root = {
        .source = LOD_NONE, .local = AFFINE_IDENTITY, .world = AFFINE_IDENTITY, .unfolded = AFFINE_IDENTITY};
    if (set)
        set->users = 1;
    if (set && LIST_ADD(set->nodes, root) && LIST_ADD(set->names, '\0'))
        return set;
    animation_set_release(set);
    return NULL;
}

animation_set *animation_set_share(animation_set *set) {
    set->users++;
    return set;
}

void animation_set_release(animation_set *set) {
    if (!set || --set->users)
        return;
    free(set->nodes.items);
    free(set->names.items);
    free(set->clips.items);
    free(set->channels.items);
    free(set->numbers.items);
    free(set);
}

bool animation_set_add_node(animation_set *set, animation_node node, const char *name) {
    assert(node.parent < set->nodes.count);
    const animation_node *parent = &set->nodes.items[node.parent];
    affine unfolded = node.local;
    if (node.paths >> SCALE & 1 && affine_is_singular(&node.local))
        unfolded = affine_from_parts(node.rest[TRANSLATION], node.rest[ROTATION], (const double[]){1, 1, 1});
    node.name = set->names.count;
    node.mover = node.paths & TRS_PATH_BITS ? (uint32_t)set->nodes.count : parent->mover;
    node.world = affine_product(&parent->world, &node.local);
    node.unfolded = affine_product(&parent->unfolded, &unfolded);
    node.bound = (affine){0};
    const size_t size = strlen(name) + 1;
    if (!LIST_RESERVE(set->names, size))
        return false;
    memcpy(set->names.items + set->names.count, name, size);
    set->names.count += size;
    return LIST_ADD(set->nodes, node);
}

float *animation_set_add_keys(animation_set *set, keyframes *keys) {
    keys->first = set->numbers.count;
    if (!LIST_RESERVE(set->numbers, keyframes_size(keys)))
        return NULL;
    set->numbers.count += keyframes_size(keys);
    return set->numbers.items + keys->first;
}

static int compare_targets(const void *a, const void *b) {
    const animation_channel *x = a, *y = b;
    return x->source != y->source ? (x->source > y->source) - (x->source < y->source) : (int)x->path - (int)y->path;
}

static int compare_channels(const void *a, const void *b) {
    const size_t x = ((const animation_channel *)a)->keys.first, y = ((const animation_channel *)b)->keys.first;
    return compare_targets(a, b) ? compare_targets(a, b) : (x > y) - (x < y);
}

bool animation_set_close_clip(animation_set *set, const char *name) {
    animation_clip clip = {.first = set->clips.count ? set->clips.items[set->clips.count - 1].end : 0,
                           .end = (uint32_t)set->channels.count};
    assert(clip.first < clip.end);
    snprintf(clip.name, sizeof clip.name, "%s", name);
    animation_channel *all = set->channels.items;
    qsort(all + clip.first, clip.end - clip.first, sizeof *all, compare_channels);
    for (uint32_t i = clip.first; i < clip.end; i++)
        clip.seconds = greater(clip.seconds, set->numbers.items[all[i].keys.first + all[i].keys.count - 1]);
    for (uint32_t i = clip.first; i < clip.end; i++)
        all[i].period = clip.seconds;
    return LIST_ADD(set->clips, clip);
}

uint64_t animation_set_hash(const animation_set *set) {
    uint64_t hash = hash_bytes(0, set->numbers.items, set->numbers.count * sizeof(float));
    for (size_t i = 0; i < set->nodes.count; i++)
        hash = hash_bytes(hash_word(hash, set->nodes.items[i].parent), &set->nodes.items[i].local, sizeof(affine));
    for (size_t i = 0; i < set->channels.count; i++) {
        const animation_channel *own = &set->channels.items[i];
        const uint64_t facts[] = {own->source, own->path, own->keys.first, own->keys.count, own->keys.interpolation};
        hash = hash_bytes(hash, facts, sizeof facts);
    }
    return hash;
}

const animation_channel *animation_find_channel(const animation_set *set, const animation_clip *clip, uint32_t source,
                                                animation_path path) {
    return bsearch(&(animation_channel){.source = source, .path = path}, set->channels.items + clip->first,
                   clip->end - clip->first, sizeof(animation_channel), compare_targets);
}

bool animation_find_clip(const animation_set *set, const char *name, uint32_t *clip, problem *p) {
    if (!set || !set->clips.count)
        return FAIL(p, STATUS_BAD_INPUT, "there is no animation \"%.100s\", since it has no animations", name);
    name_search search = {.given = name};
    for (*clip = 0; *clip < set->clips.count; ++*clip)
        if (name_offer(&search, set->clips.items[*clip].name))
            return true;
    for (*clip = 0; *clip < set->clips.count; ++*clip) {
        const char *bar = strrchr(set->clips.items[*clip].name, '|');
        if (bar && strcmp(bar + 1, name) == 0)
            return true;
    }
    name_offer(&search, ANIMATION_NONE);
    return name_refuse(&search, "animation", p);
}

/* `taken` has the paths of each source that play. Returns whether this clip does. */
static bool take_clip(const animation_set *set, const animation_clip *clip, uint8_t *taken) {
    const animation_channel *all = set->channels.items;
    for (uint32_t i = clip->first; i < clip->end; i++)
        if (taken[all[i].source] >> all[i].path & 1)
            return false;
    for (uint32_t i = clip->first; i < clip->end; i++)
        taken[all[i].source] |= (uint8_t)(1u << all[i].path);
    return true;
}

bool animation_set_merge_clips(animation_set *set, const uint32_t preferred[2]) {
    if (!set->clips.count)
        return true;
    size_t sources = 1;
    for (size_t i = 0; i < set->channels.count; i++)
        sources = set->channels.items[i].source < sources ? sources : set->channels.items[i].source + (size_t)1;
    uint8_t *taken = calloc(sources + set->clips.count, 1), *plays = taken ? taken + sources : NULL;
    if (!taken)
        return false;
    for (size_t i = 0; i < 2 + set->clips.count; i++) {
        const size_t clip = i < 2 ? preferred[i] : i - 2;
        if (clip != LOD_NONE && take_clip(set, &set->clips.items[clip], taken))
            plays[clip] = true;
    }
    animation_clip all = {0};
    for (size_t i = 0; i < set->clips.count; i++) {
        const animation_clip *own = &set->clips.items[i];
        for (uint32_t k = own->first; plays[i] && k < own->end; k++)
            set->channels.items[all.end++] = set->channels.items[k];
        all.seconds = greater(all.seconds, plays[i] ? own->seconds : 0);
    }
    qsort(set->channels.items, all.end, sizeof(animation_channel), compare_channels);
    set->channels.count = all.end;
    set->clips.items[0] = all;
    set->clips.count = 1;
    free(taken);
    return true;
}

/* glTF's animations. Their keys are counted before any is read. */
#include "import/gltf/gltf.h"
#include "io/json.h"

typedef struct channel_entry {
    animation_channel channel;
    uint32_t sampler;
    const json_t *json; /* The sampler's; NULL for a channel that moves nothing that is drawn. */
} channel_entry;

static bool blame(gltf *g, uint32_t clip, const char *part, size_t index) {
    problem *p = g->raw->problem;
    if (p->status == STATUS_BAD_INPUT)
        text_append(p->message, sizeof p->message, ", in animations[%u].%s[%zu]", clip, part, index);
    return false;
}

/* The specification has a channel with no node ignored. Other paths are those of extensions. */
static bool find_channel(gltf *g, const gltf_item *clip, size_t index, channel_entry *entry) {
    static const char *const paths[ANIMATION_PATHS] = {"translation", "rotation", "scale", "weights"};
    const json_t *json = json_array_get(json_object_get(clip->json, "channels"), index),
                 *samplers = json_object_get(clip->json, "samplers");
    gltf_item *node;
    *entry = (channel_entry){.sampler = ASSET_NONE};
    if (!gltf_follow(g, json_object_get(json, "target"), "node", GLTF_NODES, &node) ||
        !gltf_whole(g, json, "sampler", &entry->sampler) ||
        (entry->sampler >= json_array_size(samplers) && !RAW_FAIL(g->raw, "a channel has no sampler")))
        return blame(g, clip->index, "channels", index);
    for (animation_path path = 0; node && path < ANIMATION_PATHS; path++) {
        if (strcmp(json_text_at(json, "target.path"), paths[path]) == 0) {
            entry->channel = (animation_channel){.source = node->index, .path = path};
            entry->json = json_array_get(samplers, entry->sampler);
        }
    }
    return true;
}

static bool read_interpolation(gltf *g, const json_t *sampler, interpolation *kind) {
    static const char *const names[] = {
        [INTERPOLATE_LINEAR] = "LINEAR", [INTERPOLATE_STEP] = "STEP", [INTERPOLATE_CUBIC] = "CUBICSPLINE"};
    const char *name = json_object_get(sampler, "interpolation") ? json_text_at(sampler, "interpolation") : *names;
    for (*kind = 0; *kind < COUNT_OF(names); ++*kind)
        if (strcmp(name, names[*kind]) == 0)
            return true;
    return RAW_FAIL(g->raw, "unknown interpolation \"%.40s\"", name);
}

/* Sets all of the channel's keyframes but their place. */
static bool open_sampler(gltf *g, channel_entry *entry, gltf_accessor *times, gltf_accessor *values) {
    const animation_path path = entry->channel.path;
    const uint32_t width = path == SHAPE_WEIGHTS ? 1 : path == ROTATION ? 4 : 3;
    keyframes *keys = &entry->channel.keys;
    if (!read_interpolation(g, entry->json, &keys->interpolation) ||
        !gltf_open_attribute(g, entry->json, "input", GLTF_WIDTHS(1, 1), 0, times) ||
        !gltf_open_attribute(g, entry->json, "output", GLTF_WIDTHS(width, width), 0, values))
        return false;
    const uint64_t needed = (uint64_t)times->count * (keys->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (!needed)
        return RAW_FAIL(g->raw, "a sampler is empty: it has no key times");
    if (values->count < needed || (path == SHAPE_WEIGHTS && values->count % needed))
        return RAW_FAIL(g->raw, "%u output values do not fit %u key times", values->count, times->count);
    keys->count = times->count;
    keys->width = path == SHAPE_WEIGHTS ? (uint32_t)(values->count / needed) : width;
    return true;
}

static bool read_keys(gltf *g, const gltf_accessor *times, const gltf_accessor *values, keyframes *keys) {
    animation_set *set = g->raw->rig.set;
    float *numbers = animation_set_add_keys(set, keys);
    if (!numbers)
        return FAIL_MEMORY(g->raw->problem);
    for (size_t at = 0; at < keyframes_size(keys);) {
        const gltf_accessor *a = at < keys->count ? times : values;
        double element[4];
        gltf_read_element(a, (uint32_t)(a == times ? at : (at - keys->count) / a->width), element);
        for (uint32_t i = 0; i < a->width; i++)
            numbers[at++] = (float)element[i];
    }
    uint32_t key;
    const char *fault = keyframes_find_fault(keys, set->numbers.items, &key);
    return !fault || RAW_FAIL(g->raw, "key %u %s", key, fault);
}

/* With `count`, it only adds its keys to that. */
static bool read_clip(gltf *g, const gltf_item *clip, double *count) {
    animation_set *set = g->raw->rig.set;
    const size_t before = set->channels.count, channels = json_array_size(json_object_get(clip->json, "channels"));
    for (size_t i = 0; i < channels; i++) {
        channel_entry entry;
        gltf_accessor times, values;
        if (!find_channel(g, clip, i, &entry))
            return false;
        if (!entry.json)
            continue;
        animation_channel *own = &entry.channel;
        if (!open_sampler(g, &entry, &times, &values) || (!count && !read_keys(g, &times, &values, &own->keys)))
            return blame(g, clip->index, "samplers", entry.sampler);
        g->nodes[own->source].paths |= 1u << own->path;
        if (count)
            *count += (double)own->keys.count * (own->path == SHAPE_WEIGHTS ? own->keys.width : 1);
        else if (!LIST_ADD(set->channels, *own))
            return FAIL_MEMORY(g->raw->problem);
    }
    char name[32];
    snprintf(name, sizeof name, "animations[%u]", clip->index);
    if (!count && !channels)
        raw_mesh_warn(g->raw, "%s: %s is empty, with no channels, so it is left out", g->raw->path, name);
    return set->channels.count == before ||
           animation_set_close_clip(set, *json_text_at(clip->json, "name") ? json_text_at(clip->json, "name") : name) ||
           FAIL_MEMORY(g->raw->problem);
}

bool gltf_read_animations(gltf *g) {
    raw_mesh *d = g->raw;
    const uint32_t clips = g->counts[GLTF_ANIMATIONS];
    if (!raw_mesh_needs_nodes(d, clips + d->tries_poses))
        return true;
    d->rig.set = animation_set_create();
    if (!d->rig.set || !raw_mesh_needs_clips(d, clips + d->tries_poses))
        return d->rig.set || FAIL_MEMORY(d->problem);
    double keys = 0;
    bool ok = raw_mesh_allow_clips(d, clips, 0);
    for (uint32_t i = 0; ok && clips && i < 2 * clips; i++)
        ok = read_clip(g, &g->items[GLTF_ANIMATIONS][i % clips], i < clips ? &keys : NULL) &&
             raw_mesh_allow_clips(d, clips, keys);
    if (!ok && !d->as_level && !d->tries_poses && d->problem->status == STATUS_BAD_INPUT)
        text_append(d->problem->message, sizeof d->problem->message, "; --animation none draws it at rest");
    ok = ok && (!d->tries_poses || gltf_add_trial_poses(g));
    if (ok && !clips && !d->rig.set->clips.count) {
        animation_set_release(d->rig.set);
        d->rig.set = NULL;
    }
    return ok;
}

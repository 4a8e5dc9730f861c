/* glTF's perspective cameras, and the animation of the nodes that carry them. */
#include "import/gltf/gltf.h"
#include "io/json.h"

/* For each part of a node's transform, the first sampler of any animation that moves it; or NULL. */
typedef struct node_samplers {
    const json_t *parts[TRS_PARTS];
    bool moves;  /* It or an ancestor has one; */
    bool traced; /* which is known. */
} node_samplers;

static bool find_samplers(gltf *g, node_samplers *all) {
    static const char *const paths[TRS_PARTS] = {"translation", "rotation", "scale"};
    for (const gltf_item *clip = g->items[GLTF_ANIMATIONS];
         clip < g->items[GLTF_ANIMATIONS] + g->counts[GLTF_ANIMATIONS]; clip++) {
        const json_t *channels = json_object_get(clip->json, "channels"),
                     *samplers = json_object_get(clip->json, "samplers");
        for (size_t i = 0; i < json_array_size(channels); i++) {
            const json_t *channel = json_array_get(channels, i);
            gltf_item *node;
            uint32_t sampler = ASSET_NONE;
            if (!gltf_follow(g, json_object_get(channel, "target"), "node", GLTF_NODES, &node) ||
                !gltf_whole(g, channel, "sampler", &sampler))
                return false;
            if (sampler >= json_array_size(samplers))
                return RAW_FAIL(g->raw, "a channel of animations[%u] has no sampler", clip->index);
            for (int part = 0; node && part < TRS_PARTS; part++)
                if (strcmp(json_text_at(channel, "target.path"), paths[part]) == 0 && !all[node->index].parts[part])
                    all[node->index].parts[part] = json_array_get(samplers, sampler);
        }
    }
    return true;
}

static bool is_animated(const node_samplers *own) {
    return own->parts[TRANSLATION] || own->parts[ROTATION] || own->parts[SCALE];
}

/* Each node is climbed through once, however many cameras hang below it. */
static bool is_carried(const gltf *g, node_samplers *all, uint32_t node) {
    uint32_t top = node;
    while (top != ASSET_NONE && !all[top].traced && !is_animated(&all[top]))
        top = g->nodes[top].parent;
    bool moves = top != ASSET_NONE && (all[top].moves || is_animated(&all[top]));
    for (; node != top; node = g->nodes[node].parent) {
        all[node].traced = true;
        all[node].moves = moves;
    }
    return moves;
}

static bool read_channel(gltf *g, const json_t *sampler, uint32_t width, animation_channel *channel) {
    const char *name = json_text_at(sampler, "interpolation");
    interpolation kind = strcmp(name, "STEP") == 0          ? INTERPOLATE_STEP
                         : strcmp(name, "CUBICSPLINE") == 0 ? INTERPOLATE_CUBIC
                                                            : INTERPOLATE_LINEAR;
    gltf_accessor times, values;
    if (!gltf_open_attribute(g, sampler, "input", GLTF_WIDTHS(1, 1), 1, &times) ||
        !gltf_open_attribute(g, sampler, "output", GLTF_WIDTHS(width, width), 1, &values))
        return false;
    uint64_t needed = (uint64_t)times.count * (kind == INTERPOLATE_CUBIC ? 3 : 1);
    if (!needed || values.count < needed)
        return RAW_FAIL(g->raw, "the animation of its camera has no times, or too few values for them");
    if (!gltf_hold(g, 40.0 * (double)needed))
        return false;
    if (!animation_channel_create(times.count, kind, channel))
        return FAIL_MEMORY(g->raw->problem);
    for (uint32_t i = 0; i < times.count; i++)
        gltf_read_element(&times, i, &channel->times[i]);
    for (uint32_t i = 0; i < needed; i++)
        gltf_read_element(&values, i, channel->values[i]);
    return true;
}

static bool blame_file(const gltf *g) {
    problem_prefix(g->raw->problem, "%s", g->raw->path);
    return false;
}

static bool build_rig(gltf *g, const node_samplers *all, uint32_t node, camera_rig *rig) {
    for (; node != ASSET_NONE; node = g->nodes[node].parent) {
        double rest[TRS_PARTS][4];
        affine local;
        if (!gltf_hold(g, sizeof local) || !gltf_read_transform(g, g->items[GLTF_NODES][node].json, rest, &local))
            return false;
        if (!is_animated(&all[node])) {
            camera_rig_add_still(rig, &local);
            continue;
        }
        moving_node *mover = camera_rig_add_moving(rig, g->raw->problem);
        if (!mover)
            return blame_file(g);
        memcpy(mover->rest, rest, sizeof rest);
        for (uint32_t part = 0; part < TRS_PARTS; part++)
            if (all[node].parts[part] &&
                !read_channel(g, all[node].parts[part], part == ROTATION ? 4 : 3, &mover->channels[part]))
                return false;
    }
    return true;
}

static bool add_camera(gltf *g, node_samplers *all, const gltf_item *node, const gltf_item *lens) {
    raw_mesh *d = g->raw;
    const json_t *perspective = json_object_get(lens->json, "perspective");
    file_camera made = {.rest = track_key_at(&g->nodes[node->index].world)};
    if (!perspective) {
        raw_mesh_warn(d, "%s: cameras[%u] is not a perspective camera, so it is left out", d->path, lens->index);
        return true;
    }
    if (!gltf_numbers(g, perspective, "yfov", 1, &made.fov_y) ||
        !gltf_numbers(g, perspective, "znear", 1, &made.near_distance))
        return false;
    snprintf(made.name, sizeof made.name, "%s", json_text_at(node->json, "name"));
    snprintf(made.lens_name, sizeof made.lens_name, "%s", json_text_at(lens->json, "name"));
    if (!made.lens_name[0])
        snprintf(made.lens_name, sizeof made.lens_name, "cameras[%u]", lens->index);
    if (!LIST_ADD(d->cameras, made))
        return FAIL_MEMORY(d->problem);
    if (d->track.keys.count || !camera_is_named(&made, d->as_level->camera) || !is_carried(g, all, node->index))
        return true;
    camera_rig rig = {.below = AFFINE_IDENTITY};
    d->track.camera = (uint32_t)d->cameras.count - 1;
    bool ok = build_rig(g, all, node->index, &rig) && (camera_rig_sample(&rig, &d->track, d->problem) || blame_file(g));
    camera_rig_destroy(&rig);
    return ok;
}

bool gltf_read_cameras(gltf *g) {
    if (!g->counts[GLTF_CAMERAS])
        return true;
    node_samplers *all = calloc(g->counts[GLTF_NODES] + (size_t)1, sizeof *all);
    bool ok = (all || FAIL_MEMORY(g->raw->problem)) && find_samplers(g, all);
    for (uint32_t n = 0; ok && n < g->counts[GLTF_NODES]; n++) {
        const gltf_item *node = &g->items[GLTF_NODES][n];
        gltf_item *lens = NULL;
        ok = (!g->nodes[n].in_scene || gltf_follow(g, node->json, "camera", GLTF_CAMERAS, &lens)) &&
             (!lens || add_camera(g, all, node, lens));
    }
    free(all);
    return ok;
}

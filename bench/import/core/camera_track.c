#include "import/core/camera_track.h"

#include <string.h>

#include "animation/skeleton.h"

enum {
    FEWEST_STEPS = 30
};

track_key track_key_at(const affine *world) {
    const double(*m)[4] = world->m;
    vec forward = vec_normalize((vec){-m[0][2], -m[1][2], -m[2][2]}, (vec){0, 0, -1});
    vec up = vec_normalize((vec){m[0][1], m[1][1], m[2][1]}, (vec){0, 1, 0});
    return (track_key){{m[0][3], m[1][3], m[2][3]}, {forward.x, forward.y, forward.z}, {up.x, up.y, up.z}, 0};
}

static track_key sample_at(skeleton *s, const file_camera *camera, double time, double next_time) {
    skeleton_pose(s, time);
    const affine world = affine_product(skeleton_world(s, camera->node), &camera->lens);
    track_key key = track_key_at(&world);
    for (size_t i = 0; i < TRS_PARTS * s->nodes.count; i++) {
        const animation_channel *own = s->nodes.items[i / TRS_PARTS].channels[i % TRS_PARTS];
        if (own && own->keys.interpolation == INTERPOLATE_STEP &&
            keyframes_find(&own->keys, s->set->numbers.items, channel_time(own, time)) !=
                keyframes_find(&own->keys, s->set->numbers.items, channel_time(own, next_time)))
            key.cut = 1;
    }
    return key;
}

static bool differ(const track_key *a, const track_key *b) {
    bool moved = false;
    for (int i = 0; i < 3; i++)
        moved = moved || fabs(a->eye[i] - b->eye[i]) > 1e-6 * fabs(a->eye[i]) + 1e-12 ||
                fabs(a->forward[i] - b->forward[i]) > 1e-5 || fabs(a->up[i] - b->up[i]) > 1e-5;
    return moved;
}

static bool sample_camera(skeleton *s, const file_camera *camera, camera_track *track) {
    double start = INFINITY, end = -INFINITY;
    for (size_t i = 0; i < TRS_PARTS * s->nodes.count; i++) {
        const animation_channel *own = s->nodes.items[i / TRS_PARTS].channels[i % TRS_PARTS];
        start = own ? lesser(start, s->set->numbers.items[own->keys.first]) : start;
        end = own ? greater(end, s->set->numbers.items[own->keys.first + own->keys.count - 1]) : end;
    }
    if (!(end > start))
        return true;
    track->start = start;
    track->end = end;
    uint32_t steps = (uint32_t)clamp(round((end - start) * TRACK_RATE), FEWEST_STEPS, TRACK_MAX_KEYS - 1);
    bool moves = false;
    for (uint32_t i = 0; i <= steps; i++) {
        double time = i == steps ? end : start + (end - start) * i / steps;
        if (!LIST_ADD(track->keys,
                      sample_at(s, camera, time, i + 1 >= steps ? end : start + (end - start) * (i + 1) / steps)))
            return false;
        moves = moves || differ(track->keys.items, &track->keys.items[i]);
    }
    track->keys.count = moves ? track->keys.count : 0;
    return true;
}

static bool may_move(const animation_set *set, const file_camera *camera, const char *name) {
    return set->nodes.items[camera->node].mover && camera_is_named(camera, name);
}

uint32_t camera_find_clip(const animation_set *set, const camera_list *cameras, const char *name) {
    size_t first = 0;
    while (first < cameras->count && !may_move(set, &cameras->items[first], name))
        first++;
    const animation_node *own =
        first < cameras->count ? &set->nodes.items[set->nodes.items[cameras->items[first].node].mover] : NULL;
    for (uint32_t i = 0; own && i < TRS_PARTS * set->clips.count; i++)
        if (animation_find_channel(set, &set->clips.items[i / TRS_PARTS], own->source, i % TRS_PARTS))
            return i / TRS_PARTS;
    return LOD_NONE;
}

bool camera_track_sample(const animation_set *set, const camera_list *cameras, const char *name, camera_track *track) {
    bool ok = true;
    for (uint32_t i = 0; ok && !track->keys.count && i < cameras->count; i++) {
        if (!may_move(set, &cameras->items[i], name))
            continue;
        skeleton s;
        track->camera = i;
        ok = skeleton_create(set, &cameras->items[i].node, 1, &s) &&
             (!skeleton_use_clip(&s, set->clips.items) || sample_camera(&s, &cameras->items[i], track));
        skeleton_destroy(&s);
    }
    return ok;
}

bool camera_is_named(const file_camera *camera, const char *name) {
    return !name || strcmp(name, camera->name) == 0 || strcmp(name, camera->lens_name) == 0;
}

#include "import/core/camera_track.h"

#include <string.h>

#include "core/vec.h"

void camera_rig_add_still(camera_rig *rig, const affine *local) {
    affine *last = rig->count ? &rig->movers[rig->count - 1].above : &rig->below;
    *last = affine_product(local, last);
}

moving_node *camera_rig_add_moving(camera_rig *rig, problem *p) {
    if (rig->count == TRACK_MAX_MOVERS) {
        problem_set(p, STATUS_BAD_INPUT, "more than %u animated nodes carry its camera", TRACK_MAX_MOVERS);
        return NULL;
    }
    rig->movers[rig->count] = (moving_node){.above = AFFINE_IDENTITY};
    return &rig->movers[rig->count++];
}

void camera_rig_destroy(camera_rig *rig) {
    for (uint32_t i = 0; i < rig->count * TRS_PARTS; i++) {
        free(rig->movers[i / TRS_PARTS].channels[i % TRS_PARTS].times);
        free(rig->movers[i / TRS_PARTS].channels[i % TRS_PARTS].values);
    }
    rig->count = 0;
}

bool animation_channel_create(uint32_t count, interpolation kind, animation_channel *channel) {
    *channel = (animation_channel){calloc(count + (size_t)1, sizeof(double)),
                                   calloc(count + (size_t)1, sizeof(double[4]) * (kind == INTERPOLATE_CUBIC ? 3 : 1)),
                                   count, kind};
    return channel->times && channel->values;
}

/* The last key at or before the time, or else the first. */
static uint32_t key_before(const animation_channel *channel, double time) {
    uint32_t low = 0;
    for (uint32_t high = channel->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(channel->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

/* The weights of two quaternions along the shorter arc. */
static void slerp_weights(const double from[4], const double to[4], double share, double weights[2]) {
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double angle = greater(acos(lesser(fabs(cosine), 1)), 1e-9);
    weights[0] = sin((1 - share) * angle) / sin(angle);
    weights[1] = copysign(1, cosine) * sin(share * angle) / sin(angle);
}

static void evaluate(const animation_channel *channel, bool is_rotation, double time, double value[4]) {
    size_t key = key_before(channel, time), next = key + (key + 1 < channel->count);
    double span = channel->times[next] - channel->times[key];
    double t =
        span > 0 && channel->interpolation != INTERPOLATE_STEP ? clamp((time - channel->times[key]) / span, 0, 1) : 0;
    double(*v)[4] = channel->values, weights[2] = {1 - t, t};
    if (channel->interpolation == INTERPOLATE_CUBIC) {
        double eased = t * t * (3 - 2 * t);
        for (int i = 0; i < 4; i++)
            value[i] = (1 - eased) * v[3 * key + 1][i] + eased * v[3 * next + 1][i] +
                       span * t * (1 - t) * ((1 - t) * v[3 * key + 2][i] - t * v[3 * next][i]);
        return;
    }
    if (is_rotation)
        slerp_weights(v[key], v[next], t, weights);
    for (int i = 0; i < 4; i++)
        value[i] = weights[0] * v[key][i] + weights[1] * v[next][i];
}

track_key track_key_at(const affine *world) {
    const double(*m)[4] = world->m;
    vec forward = vec_normalize((vec){-m[0][2], -m[1][2], -m[2][2]}, (vec){0, 0, -1});
    vec up = vec_normalize((vec){m[0][1], m[1][1], m[2][1]}, (vec){0, 1, 0});
    return (track_key){{m[0][3], m[1][3], m[2][3]}, {forward.x, forward.y, forward.z}, {up.x, up.y, up.z}, 0};
}

static track_key sample_at(const camera_rig *rig, double time, double next_time) {
    affine world = rig->below;
    bool cut = false;
    for (const moving_node *node = rig->movers; node < rig->movers + rig->count; node++) {
        double parts[TRS_PARTS][4];
        memcpy(parts, node->rest, sizeof parts);
        for (int part = 0; part < TRS_PARTS; part++) {
            const animation_channel *channel = &node->channels[part];
            if (channel->count)
                evaluate(channel, part == ROTATION, time, parts[part]);
            cut = cut || (channel->interpolation == INTERPOLATE_STEP &&
                          key_before(channel, time) != key_before(channel, next_time));
        }
        affine local = affine_from_parts(parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
        local = affine_product(&node->above, &local);
        world = affine_product(&local, &world);
    }
    track_key key = track_key_at(&world);
    key.cut = cut;
    return key;
}

static bool differ(const track_key *a, const track_key *b) {
    bool moved = false;
    for (int i = 0; i < 3; i++)
        moved = moved || fabs(a->eye[i] - b->eye[i]) > 1e-6 * fabs(a->eye[i]) + 1e-12 ||
                fabs(a->forward[i] - b->forward[i]) > 1e-5 || fabs(a->up[i] - b->up[i]) > 1e-5;
    return moved;
}

bool camera_rig_sample(const camera_rig *rig, camera_track *track, problem *p) {
    double start = INFINITY, end = -INFINITY;
    for (uint32_t i = 0; i < rig->count * TRS_PARTS; i++) {
        const animation_channel *channel = &rig->movers[i / TRS_PARTS].channels[i % TRS_PARTS];
        for (uint32_t key = 0; key < channel->count; key++) {
            if (!isfinite(channel->times[key]) || (key && channel->times[key] < channel->times[key - 1]))
                return FAIL(p, STATUS_BAD_INPUT,
                            "the times of its camera's animation go backwards, or are not numbers");
            start = lesser(start, channel->times[key]);
            end = greater(end, channel->times[key]);
        }
    }
    track->keys.count = 0;
    if (!(end > start))
        return true;
    uint32_t steps = (uint32_t)clamp(round((end - start) * TRACK_RATE), TRACK_RATE, TRACK_MAX_KEYS - 1);
    bool moves = false;
    for (uint32_t i = 0; i <= steps; i++) {
        double time = i == steps ? end : start + (end - start) * i / steps;
        if (!LIST_ADD(track->keys,
                      sample_at(rig, time, i + 1 == steps ? end : start + (end - start) * (i + 1) / steps)))
            return FAIL_MEMORY(p);
        moves = moves || differ(track->keys.items, &track->keys.items[i]);
    }
    track->keys.count = moves ? track->keys.count : 0;
    return true;
}

bool camera_is_named(const file_camera *camera, const char *name) {
    return !name || strcmp(name, camera->name) == 0 || strcmp(name, camera->lens_name) == 0;
}

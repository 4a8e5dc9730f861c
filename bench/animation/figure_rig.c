#include "animation/figure_rig.h"

#include "figure.h"

enum {
    WALK_KEYS = 33
};

/* Joint n is node n + 1, and has that source. */
static bool add_joint(rig *r, uint32_t joint) {
    const figure_joint own = figure_joint_at(joint);
    const vec at = vec_load(own.position),
              offset = joint ? vec_sub(at, vec_load(figure_joint_at(own.parent).position)) : at;
    const animation_node node = {.parent = joint ? own.parent + 1 : 0,
                                 .source = joint + 1,
                                 .paths = 1u << ROTATION | (joint ? 0 : 1u << TRANSLATION),
                                 .rest = {{offset.x, offset.y, offset.z}, {0, 0, 0, 1}, {1, 1, 1}},
                                 .local = affine_moving(offset)};
    return animation_set_add_node(r->set, node, "") &&
           LIST_ADD(r->joints, ((rig_joint){joint + 1, affine_moving(vec_scale(at, -1))}));
}

static void find_value(uint32_t joint, animation_path path, double share, float *value) {
    double angles[3];
    figure_walk(joint, share, angles);
    if (path == TRANSLATION) {
        vec_store(vec_add(vec_load(figure_joint_at(joint).position), (vec){0, figure_bounce(share), 0}), value);
        return;
    }
    const vec turn = {angles[0], angles[1], angles[2]};
    vec_store(vec_scale(vec_normalize(turn, (vec){0}), sin(vec_length(turn) / 2)), value);
    value[3] = (float)cos(vec_length(turn) / 2);
}

static bool add_channel(animation_set *set, uint32_t joint, animation_path path) {
    animation_channel channel = {
        .source = joint + 1, .path = path, .keys = {.count = WALK_KEYS, .width = path == ROTATION ? 4 : 3}};
    float *numbers = animation_set_add_keys(set, &channel.keys);
    for (size_t key = 0; numbers && key < WALK_KEYS; key++) {
        const double share = (double)key / (WALK_KEYS - 1);
        numbers[key] = (float)(share * FIGURE_STRIDE_SECONDS);
        find_value(joint, path, share, numbers + WALK_KEYS + key * channel.keys.width);
    }
    return numbers && LIST_ADD(set->channels, channel);
}

rig *figure_rig_create(void) {
    animation_set *set = animation_set_create();
    rig *r = set ? rig_create(set) : NULL;
    animation_set_release(set);
    bool ok = r && add_channel(r->set, 0, TRANSLATION);
    for (uint32_t joint = 0; ok && joint < FIGURE_JOINTS; joint++)
        ok = add_joint(r, joint) && add_channel(r->set, joint, ROTATION);
    for (uint32_t i = 0; ok && i < FIGURE_BINDINGS; i++)
        ok = LIST_ADD(r->bindings, figure_binding(i));
    if (ok && animation_set_close_clip(r->set, "walk"))
        return r;
    rig_destroy(r);
    return NULL;
}

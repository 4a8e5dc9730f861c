#include "scene/motion.h"

bool motion_create(const animation_set *set, const layout *rest, motion *m, problem *p) {
    const size_t count = rest->moving.count;
    assert(count > 0);
    *m = (motion){.now = *rest, .worlds = calloc(count, sizeof(affine *)), .moved = calloc(count, sizeof *m->moved)};
    m->now.objects = calloc(rest->count, sizeof(lod_object));
    for (size_t i = 0; m->moved && i < count; i++)
        m->moved[i] = rest->moving.items[i].node;
    if (!m->now.objects || !m->worlds || !m->moved || !skeleton_create(set, m->moved, count, &m->skeleton))
        return FAIL_MEMORY(p);
    memcpy(m->now.objects, rest->objects, rest->count * sizeof(lod_object));
    skeleton_use_clip(&m->skeleton, set->clips.items);
    for (size_t i = 0; i < count; i++) {
        m->worlds[i] = skeleton_world(&m->skeleton, rest->moving.items[i].node);
        m->moved[i] = rest->moving.items[i].object;
    }
    return true;
}

void motion_destroy(motion *m) {
    skeleton_destroy(&m->skeleton);
    free(m->now.objects);
    free(m->worlds);
    free(m->moved);
    *m = (motion){0};
}

void motion_advance(motion *m, double seconds) {
    skeleton_pose(&m->skeleton, seconds);
    for (size_t i = 0; i < m->now.moving.count; i++) {
        const moving_object *own = &m->now.moving.items[i];
        affine world = own->after;
        affine_then(&world, own->only_travels ? affine_moving(affine_column(m->worlds[i], 3)) : *m->worlds[i]);
        affine_then(&world, own->before);
        affine_to_rows(&world, m->now.objects[own->object].transform);
        m->now.has_mirrors = m->now.has_mirrors || affine_determinant(&world) < 0;
    }
}

/* A layout whose level's nodes move, as it is at one moment. Methods take turns at different frames, so each has its
 * own. */
#ifndef SCENE_MOTION_H
#define SCENE_MOTION_H

#include "animation/skeleton.h"
#include "scene/layout.h"

typedef struct motion {
    layout now; /* Only its objects are its own. */
    skeleton skeleton;
    const affine **worlds; /* For each moving object: its node's. */
    uint32_t *moved;       /* And its number. */
} motion;

/* The set and the layout must outlive it. Destroy it even if this fails. */
bool motion_create(const animation_set *set, const layout *rest, motion *m, problem *p);
void motion_destroy(motion *m);

void motion_advance(motion *m, double seconds);

#endif

/* Some nodes of an animation set, with the ancestors that move them, ready to be posed. */
#ifndef ANIMATION_SKELETON_H
#define ANIMATION_SKELETON_H

#include "animation/animation_set.h"

typedef struct skeleton_node {
    uint32_t node;   /* In the set. */
    uint32_t parent; /* In the skeleton; LOD_NONE for one that never moves. */
    const animation_channel *channels[TRS_PARTS];
    affine world;
} skeleton_node;

typedef struct skeleton {
    const animation_set *set;
    LIST(skeleton_node) nodes; /* In the set's order. */
} skeleton;

/* It starts at rest, with no clip. The set must outlive it. False without memory; destroy it even then. */
bool skeleton_create(const animation_set *set, const uint32_t *nodes, size_t count, skeleton *s);
void skeleton_destroy(skeleton *s);

/* The transform of one of the nodes that it was made with. It stays in place, and each pose rewrites it. */
const affine *skeleton_world(const skeleton *s, uint32_t node);

/* NULL leaves it at rest. Returns whether the clip moves any of its nodes. */
bool skeleton_use_clip(skeleton *s, const animation_clip *clip);

void skeleton_pose(skeleton *s, double seconds);

#endif

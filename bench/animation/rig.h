/* How a model's vertices follow the nodes of an animation set. A skin's joints, the nodes that carry rigid parts and
 * blend shapes all take this one form, which is that of the library's lod_skin. */
#ifndef ANIMATION_RIG_H
#define ANIMATION_RIG_H

#include "animation/skeleton.h"

#define RIG_MAX_JOINTS 16384u
#define RIG_MAX_SHAPES 16384u

typedef struct rig_joint {
    uint32_t node;
    affine inverse_bind; /* From the bind pose, in the file's coordinates, to the node's own. */
} rig_joint;

/* The vertices have its rest weight in them already. */
typedef struct rig_shape {
    uint32_t source, target; /* Its weight is this number of that source's channel. */
    double rest;
} rig_shape;

typedef struct rig {
    animation_set *set; /* It is one of the users. */
    affine placement;   /* From the file's coordinates to the model's. */
    LIST(rig_joint) joints;
    LIST(rig_shape) shapes;
    LIST(lod_binding) bindings;
    LIST(lod_shape_offset) offsets;
    uint32_t clip; /* That plays. */
    bool is_level; /* It plays on the camera's clock, with no phase. */
    /* In a level, the object travels with this node, and the poses leave that out, so that the bounds stay small.
     * Otherwise 0. */
    uint32_t root;
} rig;

/* The first gives NULL without memory, and the second takes it. */
rig *rig_create(animation_set *set);
void rig_destroy(rig *r);

/* Scales the model about `base`, which goes to the origin. */
void rig_place(rig *r, vec base, double scale);

/* With no poses. It points into the rig. */
lod_skin rig_skin(const rig *r);

/* Of the bindings and the joints, but not of the keys. */
uint64_t rig_hash(const rig *r);

/* Poses a rig, which must outlive it. */
typedef struct rig_player {
    const rig *rig;
    skeleton skeleton;
    struct played_joint *joints;
    const affine *root;
    const animation_channel **weights; /* For each shape; or NULL. */
} rig_player;

/* It starts at rest. False without memory; destroy it even then. */
bool rig_player_create(const rig *r, rig_player *player);
void rig_player_destroy(rig_player *player);

/* NULL is the rest pose. Returns whether the clip moves the rig. */
bool rig_player_use_clip(rig_player *player, const animation_clip *clip);

/* Writes one pose, as lod_skin has them. */
void rig_player_pose(rig_player *player, double seconds, float (*matrices)[3][4], float *shape_weights);

/* Moves a mesh from the bind pose to a moment of a clip, or with NULL to the rest pose. False without memory. */
bool rig_pose_mesh(const rig *r, const animation_clip *clip, double seconds, lod_mesh *mesh);

#endif

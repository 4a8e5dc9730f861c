/* A file's nodes, and the clips that move them. */
#ifndef ANIMATION_ANIMATION_SET_H
#define ANIMATION_ANIMATION_SET_H

#include <string.h>

#include "animation/keyframes.h"
#include "base/affine.h"
#include "base/list.h"
#include "base/problem.h"

#define ANIMATION_NONE "none" /* In place of a clip's name. */
#define ANIMATION_MAX_CLIPS 65536u
#define ANIMATION_MAX_KEYS 50000000u /* In all the channels of a file. One with blend shapes counts once for each. */

typedef enum animation_path {
    TRANSLATION,
    ROTATION, /* A quaternion, with w last. */
    SCALE,
    TRS_PARTS,
    SHAPE_WEIGHTS = TRS_PARTS,
    ANIMATION_PATHS
} animation_path;

#define TRS_PATH_BITS ((1u << TRS_PARTS) - 1)

typedef struct animation_channel {
    uint32_t source; /* The file's own number for the node. */
    animation_path path;
    keyframes keys;
    double period; /* Seconds: the length of its clip. */
} animation_channel;

typedef struct animation_clip {
    char name[128];
    uint32_t first, end; /* Its channels, in order of source and path. */
    double seconds;
} animation_clip;

/* The first node is a root that never moves, and each comes after its parent. */
typedef struct animation_node {
    uint32_t parent;
    uint32_t source;           /* As in channels; or LOD_NONE. */
    uint32_t paths;            /* A bit for each that some clip animates. */
    double rest[TRS_PARTS][4]; /* Only where a clip animates one of them. */
    affine local;
    /* The rest is set when it is added. */
    size_t name;     /* In the set's `names`. */
    uint32_t mover;  /* The nearest node, itself or an ancestor, that some clip moves; or 0. */
    affine world;    /* At rest. */
    affine unfolded; /* The same with 1 for an animated scale of 0, so that what will appear has its size. */
    affine bound;    /* Where it is in the bind pose; all 0 until a skin says. */
} animation_node;

typedef struct animation_set {
    uint32_t users;
    LIST(animation_node) nodes;
    LIST(char) names;
    LIST(animation_clip) clips;
    LIST(animation_channel) channels;
    LIST(float) numbers; /* Of the keyframes. */
} animation_set;

/* With its root, and one user. NULL without memory. */
animation_set *animation_set_create(void);

/* The second takes NULL, and frees the set with its last user. */
animation_set *animation_set_share(animation_set *set);
void animation_set_release(animation_set *set);

/* These are false without memory. The new node is the last. */
bool animation_set_add_node(animation_set *set, animation_node node, const char *name);

/* Makes room for the numbers of keyframes whose other members are set. Returns them, or NULL. */
float *animation_set_add_keys(animation_set *set, keyframes *keys);

/* Makes a clip of the channels that have been added since the last. There must be one. */
bool animation_set_close_clip(animation_set *set, const char *name);

/* Of its nodes and keys. */
uint64_t animation_set_hash(const animation_set *set);

/* Or NULL. */
const animation_channel *animation_find_channel(const animation_set *set, const animation_clip *clip, uint32_t source,
                                                animation_path path);

/* The time within the channel's clip, which loops. The clip's very end is still in its first round. */
static inline double channel_time(const animation_channel *channel, double seconds) {
    return seconds > channel->period * (1 + 1e-9) && channel->period > 0 ? fmod(seconds, channel->period) : seconds;
}

/* The name may be NULL. */
static inline bool animation_is_none(const char *name) {
    return name && strcmp(name, ANIMATION_NONE) == 0;
}

/* A name may leave out the "Armature|" that FBX files put before it. Refuses one that no clip has, naming those that
 * are there. The set may be NULL. */
bool animation_find_clip(const animation_set *set, const char *name, uint32_t *clip, problem *p);

/* Replaces the clips by one in which they all play at once, as a level's do. It takes the two preferred ones, unless
 * they are LOD_NONE, and then the rest in order, leaving out each that animates something that an earlier one does. */
bool animation_set_merge_clips(animation_set *set, const uint32_t preferred[2]);

#endif

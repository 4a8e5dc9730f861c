/* A level's cameras, and the sampling of one that its nodes' animation moves. */
#ifndef IMPORT_CORE_CAMERA_TRACK_H
#define IMPORT_CORE_CAMERA_TRACK_H

#include "base/list.h"
#include "base/problem.h"
#include "import/core/affine.h"

#define TRACK_RATE 30        /* Keys a second, */
#define TRACK_MAX_KEYS 3000u /* unless that would make more than these. */
#define TRACK_MAX_MOVERS 64u /* Animated nodes, among a camera and its ancestors. */

typedef struct track_key {
    double eye[3], forward[3], up[3]; /* The directions have unit length. */
    double cut;                       /* Not 0 if the camera jumps on the way to the next key. */
} track_key;

typedef struct file_camera {
    char name[128], lens_name[128]; /* Its node's, and its own. */
    double fov_y, near_distance;    /* The first is in radians. */
    track_key rest;
} file_camera;

typedef LIST(file_camera) camera_list;

/* Keys at equal steps of time. It has none if the camera stands still. */
typedef struct camera_track {
    uint32_t camera;
    LIST(track_key) keys;
} camera_track;

typedef enum interpolation {
    INTERPOLATE_LINEAR,
    INTERPOLATE_STEP,
    INTERPOLATE_CUBIC /* Each key has an in-tangent, a value and an out-tangent. */
} interpolation;

typedef struct animation_channel {
    double *times; /* Seconds, never falling. */
    double (*values)[4];
    uint32_t count; /* Of times; 0 for no channel. */
    interpolation interpolation;
} animation_channel;

enum {
    TRANSLATION,
    ROTATION, /* A quaternion, with w last. */
    SCALE,
    TRS_PARTS
};

typedef struct moving_node {
    double rest[TRS_PARTS][4];
    animation_channel channels[TRS_PARTS];
    affine above; /* The still ancestors up to the next moving one. */
} moving_node;

/* The nodes from a camera up to its root. Start with `below` set and the rest zero. It owns the channels' arrays. */
typedef struct camera_rig {
    affine below; /* From a camera that looks along -z, with y up. */
    moving_node movers[TRACK_MAX_MOVERS];
    uint32_t count;
} camera_rig;

/* Adds the next ancestor. The second gives a zeroed node for the caller to fill in, or NULL with a problem. */
void camera_rig_add_still(camera_rig *rig, const affine *local);
moving_node *camera_rig_add_moving(camera_rig *rig, problem *p);
void camera_rig_destroy(camera_rig *rig);

/* Makes room for `count` keys. False without memory. */
bool animation_channel_create(uint32_t count, interpolation kind, animation_channel *channel);

/* Fills in the track's keys, over the time that the rig's channels span. */
bool camera_rig_sample(const camera_rig *rig, camera_track *track, problem *p);

/* Of a camera with this transform. */
track_key track_key_at(const affine *world);

/* Whether the user means this camera. With no name, any will do. */
bool camera_is_named(const file_camera *camera, const char *name);

#endif

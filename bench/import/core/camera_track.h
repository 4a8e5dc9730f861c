/* A level's cameras, and the sampling of one that its nodes' animation moves. */
#ifndef IMPORT_CORE_CAMERA_TRACK_H
#define IMPORT_CORE_CAMERA_TRACK_H

#include "animation/animation_set.h"

#define TRACK_RATE 60        /* Keys a second, */
#define TRACK_MAX_KEYS 3000u /* unless that would make more than these. */

typedef struct track_key {
    double eye[3], forward[3], up[3]; /* The directions have unit length. */
    double cut;                       /* Not 0 if the camera jumps on the way to the next key. */
} track_key;

typedef struct file_camera {
    char name[128], lens_name[128]; /* Its node's, and its own. */
    double fov_y, near_distance;    /* The first is in radians. */
    track_key rest;
    uint32_t node; /* In the file's animation set, if it has one. */
    affine lens;   /* To that node's space, from a camera that looks along -z with y up. */
} file_camera;

typedef LIST(file_camera) camera_list;

/* Keys at equal steps of time. It has none if the camera stands still. */
typedef struct camera_track {
    uint32_t camera;
    double start, end; /* Seconds. */
    LIST(track_key) keys;
} camera_track;

/* The first clip that moves the first animated camera of this name; or LOD_NONE. */
uint32_t camera_find_clip(const animation_set *set, const camera_list *cameras, const char *name);

/* Samples the first camera of this name that the set's first clip moves, over the time that its channels span. False
 * without memory. */
bool camera_track_sample(const animation_set *set, const camera_list *cameras, const char *name, camera_track *track);

/* Of a camera with this transform. */
track_key track_key_at(const affine *world);

/* Whether the user means this camera. With no name, any will do. */
bool camera_is_named(const file_camera *camera, const char *name);

#endif

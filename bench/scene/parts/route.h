/* The camera's route: Catmull-Rom splines or straight lines through eyes and targets, stepped by frame number and never
 * by a clock. */
#ifndef SCENE_PARTS_ROUTE_H
#define SCENE_PARTS_ROUTE_H

#include "io/json.h"

typedef struct route_key {
    float eye[3], target[3], up[3];
    bool cut; /* The camera waits here, and then jumps to the next key. Only in a straight route. */
} route_key;

typedef struct route {
    route_key *keys;
    uint32_t count;
    bool closed, straight;
    bool fits_model;   /* It is written for a ball of radius 1 on the ground, and grows with a --model. */
    float fov_degrees; /* Vertical. */
    float near_distance;
    float advance; /* How much further along z each round of a closed route ends. */
} route;

typedef struct camera {
    float eye[3];
    float right[3], up[3], forward[3]; /* Unit length. */
    float fov_y;                       /* Radians. */
    float near_distance;               /* There is no far plane. */
} camera;

/* Reads a scene's "camera". Destroy the route even if this fails. */
bool route_read(const reader *root, route *r);
void route_destroy(route *r);

/* As a scene's "camera". NULL without memory. */
json_t *route_to_json(const route *r);

/* Of all that moves the camera. */
uint64_t route_hash(const route *r, uint64_t hash);

/* The camera at a frame, when the route takes `frames` of them. Each span between keys gets an equal share. */
camera route_camera(const route *r, uint32_t frame, uint32_t frames);

/* The camera after some rounds of a closed route that does not come back: each round ends `step` further along z. */
camera route_camera_onward(const route *r, double rounds, float step);

/* What `lod` needs to know of a camera, frustum included. */
lod_view camera_view(const camera *c, uint32_t width, uint32_t height, float max_error_px);

#endif

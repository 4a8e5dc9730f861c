/* A scene's "water": a level rectangle, with the rivers that run into it and a boat. docs/water.md describes the keys.
 * Pairs are along x and z, and colours are sRGB. The structs hold only floats, so that their bytes can be hashed. */
#ifndef SCENE_PARTS_WATER_H
#define SCENE_PARTS_WATER_H

#include "io/json.h"

#define WATER_MAX_RIVERS 8u
#define WATER_MAX_POINTS 32u

typedef struct water_path {
    float count;                       /* 0 for a river or a boat that is not there, and otherwise 2 or more. */
    float points[WATER_MAX_POINTS][2]; /* Each differs from the one before. */
} water_path;

typedef struct water_river {
    water_path path; /* Downstream, ending at its mouth. */
    float width, speed;
} water_river;

typedef struct water_boat {
    water_path path; /* A loop. */
    float length, speed;
    float color[3];
} water_boat;

typedef struct water {
    float present; /* 1 if the scene has any. */
    float level;
    float center[2], size[2];
    float shallow_color[3], deep_color[3];
    float clarity;     /* The length of water that hides half. */
    float foam_depth;  /* Shallower water foams; 0 for none. */
    float wind[2];     /* How far the waves drift in a second. */
    float wave_length; /* Of the middling waves. It sets the size of ripples and foam too. */
    float wave_slope;
    water_river rivers[WATER_MAX_RIVERS];
    water_boat boat;
} water;

bool water_read(const reader *root, water *w);
uint32_t water_river_count(const water *w);

#endif

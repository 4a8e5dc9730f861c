/* How a scene looks beyond its shapes and colours: its light and sky, and surfaces coloured by height and slope.
 * Colours are sRGB, 0 to 1. The structs hold only floats, so that their bytes can be hashed. */
#ifndef SCENE_PARTS_ENVIRONMENT_H
#define SCENE_PARTS_ENVIRONMENT_H

#include "io/json.h"

#define TERRAIN_MAX_BANDS 8u
#define MAX_LAMPS 16u

typedef struct ocean {
    float center[3], radius; /* None with a radius of 0. */
    float shallow_color[3], deep_color[3];
    float clarity;    /* The length of water that hides half. */
    float air_height; /* Of the glow above it. */
} ocean;

/* A point light, or with a cone a spot light. It casts no shadow. */
typedef struct lamp {
    float position[3], range; /* Nothing further away is lit; 0 for a lamp that is not there. */
    float color[3], intensity;
    float direction[3]; /* Unit length. */
    float cone;         /* The cosine of the angle from its axis to its edge; -1 for a point light. */
} lamp;

typedef struct environment {
    float sun_direction[3]; /* Towards the sun; unit length. */
    float sun_color[3], ambient_color[3], sky_color[3], haze_color[3], ground_color[3];
    float haze_distance;   /* Where haze hides half of a colour. */
    float space;           /* 1 for stars and a sun in place of the ground, sky and haze. */
    ocean ocean;           /* Only in space. */
    float without_plane;   /* 1 when the scene has a ground of its own, or none. */
    float shadow_distance; /* How far ahead of the eye shadows reach. */
    float fog_end;         /* Where haze hides everything; 0 for nowhere. */
    lamp lamps[MAX_LAMPS];
} environment;

/* Heights are distances from the mesh's origin, unless it is level. */
typedef struct terrain {
    float bands[TERRAIN_MAX_BANDS][4]; /* A colour and its height; the last is repeated to fill them. */
    float cliff_color[3];
    float detail; /* Repeats of the normal map in each unit of the mesh; 0 for a mesh that is no terrain. */
    float bump;
    float level; /* 1 for ground, whose heights are along the world's y. */
} terrain;

/* Its sun's direction is not yet of unit length. */
environment environment_default(void);

bool environment_read(const reader *root, environment *e);
uint32_t environment_lamp_count(const environment *e);

/* Reads a mesh's "terrain", if it has one. */
bool terrain_read(const reader *mesh, terrain *t);

#endif

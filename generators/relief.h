/* The ground's height at any x and z: noise or a height map, with basins, beds and plots carved into it. */
#ifndef GENERATORS_RELIEF_H
#define GENERATORS_RELIEF_H

#include <stdbool.h>
#include <stdint.h>

#define RELIEF_HEIGHT 10.0f
#define RELIEF_FREQUENCY 0.015f
#define RELIEF_MIN_FREQUENCY 1e-6
#define RELIEF_OCTAVES 6u

typedef struct height_map {
    uint16_t *samples;      /* Row by row, towards +z; NULL for none. */
    uint32_t columns, rows; /* 2 or more. */
} height_map;

/* A line through points, each an x and a z. A closed one repeats its first point. */
typedef struct polyline {
    float (*points)[2];
    uint32_t count; /* 1 or more. */
} polyline;

/* Pulls the height toward a level near a path. */
typedef struct carving {
    polyline path;
    float level;
    float width;    /* Of the floor, where the pull is whole. */
    float bank;     /* How far beyond the floor the pull ends; above 0. */
    float strength; /* 1 makes the floor flat, and less leaves some of its relief. */
    bool endless;   /* The path's first and last stretches go on for ever. */
} carving;

/* It owns nothing, and any number of threads may read it. */
typedef struct relief {
    float base, height; /* Noise stays within `height` of the base; a map's white is that far above it. */
    float frequency;    /* The largest hills in each unit of length. */
    uint32_t octaves, seed;
    height_map map;          /* In place of noise. */
    float map_size[2];       /* It is centred on the origin, and mirrored beyond its edges. */
    const carving *carvings; /* Each acts on what the ones before left. */
    uint32_t carving_count;
} relief;

relief relief_default(void);

double relief_height(const relief *r, double x, double z);

#endif

/* A probabilistic roadmap (Kavraki et al. 1996): points in the open, joined by the straight lines that touch nothing.
 */
#ifndef WORLD_ROADMAP_H
#define WORLD_ROADMAP_H

#include "world/collision.h"

#define ROADMAP_POINTS 384u

/* Start with the first two set and the rest zero. A line is tested only when a path wants it. */
typedef struct roadmap {
    collision_world *collision;
    double clearance; /* That lines keep from surfaces. */
    vec points[ROADMAP_POINTS];
    uint32_t count;
    uint8_t lines[ROADMAP_POINTS][ROADMAP_POINTS]; /* 0 until tested. */
} roadmap;

typedef struct roadmap_path {
    uint32_t points[ROADMAP_POINTS]; /* With both ends. */
    uint32_t count;                  /* 0 if there is no way. */
} roadmap_path;

/* The shortest. */
void roadmap_find_path(roadmap *map, uint32_t from, uint32_t to, roadmap_path *path);

#endif

/* The boat: a small generated mesh that no method sees. */
#ifndef RENDER_WATER_BOAT_H
#define RENDER_WATER_BOAT_H

#include "render/water/boat_track.h"
#include "scene/parts/route.h"

typedef struct boat {
    const water *water; /* Must outlive the boat. */
    boat_track track;
    uint32_t program, buffer, vertex_array, vertex_count;
} boat;

/* Destroy the boat even if this fails. */
bool boat_create(const water *w, const char *defines, boat *b, problem *p);
void boat_destroy(boat *b);

/* Face culling must be off. */
void boat_draw(const boat *b, const camera *c, double seconds);

#endif

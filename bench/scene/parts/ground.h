/* A scene's "ground": terrain in tiles, centred on the origin. docs/terrain.md describes the keys. */
#ifndef SCENE_PARTS_GROUND_H
#define SCENE_PARTS_GROUND_H

#include "import/core/load_context.h"
#include "scene/parts/environment.h"
#include "scene/parts/outlines.h"
#include "tile.h"

#define GROUND_MAX_TILES 64u /* Each way. */
#define GROUND_MAX_CARVINGS 256u

/* Pairs are along x and z. */
typedef struct ground {
    uint32_t tiles[2]; /* 0 in a scene that has no ground. */
    float size[2];
    uint32_t resolution; /* The vertices along a tile's side. */
    relief relief;       /* Without the run's seed. */
    tile_rules rules;
    terrain look;
    char *map_path;    /* Or NULL. */
    carving *carvings; /* These two hold what the relief and the rules point to. */
    outline_list outlines;
} ground;

/* A placement's "on_ground". */
typedef struct footing {
    bool on_ground;
    float heights[2]; /* Instances are left out where the ground is outside these, */
    float max_slope;  /* or steeper than this, in degrees. */
} footing;

static inline uint32_t ground_tile_count(const ground *g) {
    return g->tiles[0] * g->tiles[1];
}

/* The distance between neighbouring vertices of the full mesh. */
static inline double ground_cell(const ground *g, int axis) {
    return (double)g->size[axis] / (g->tiles[axis] * (g->resolution - 1));
}

/* Destroy the ground even if this fails. */
bool ground_read(const reader *root, load_context *context, ground *g, environment *e);
void ground_destroy(ground *g);

bool footing_read(const reader *placement_reader, footing *f);

/* The height function in a run with this seed. It holds for any x and z, and points into the ground. */
relief ground_relief(const ground *g, uint32_t seed);

/* Gives the height of the ground's full mesh at a place, and whether the footing lets an instance stand there. */
bool ground_supports(const ground *g, uint32_t seed, const footing *f, const double place[2], float *height);

/* Of everything about it that can be seen. */
uint64_t ground_hash(const ground *g, uint32_t seed);

#endif

/* The ground's tiles as models and objects. A tile may have any coordinates: (0, 0) is at the ground's least x and z,
 * and those beyond its size continue it. These functions only read the ground, so any thread may call them. */
#ifndef WORLD_GROUND_TILES_H
#define WORLD_GROUND_TILES_H

#include "scene/parts/ground.h"

/* It must stay where it is for as long as its model lives. */
typedef struct ground_tile {
    tile tile;
    lod_object object; /* The caller sets its model's number. */
} ground_tile;

/* Destroy the tile with tile_destroy even if this fails. The allocator may be NULL. */
lod_status ground_tile_create(const ground *g, uint32_t seed, const int32_t at[2], const lod_allocator *allocator,
                              ground_tile *t);

/* With the tile's allocator. Destroy the model before the tile. */
lod_status ground_tile_model(const ground_tile *t, uint32_t material, lod_model **model, lod_error *error);

#endif

/* What each material number in a scene's draws stands for. Number 0 is plain, opaque and one-sided. */
#ifndef RENDER_SCENE_PALETTE_H
#define RENDER_SCENE_PALETTE_H

#include "generators.h"
#include "import/asset.h"
#include "scene/looks.h"

typedef struct scene_material {
    asset_material base;    /* Its texture is a place in the palette. */
    const terrain *terrain; /* Or NULL. With one, the texture is a normal map. */
} scene_material;

typedef struct scene_palette {
    scene_material *materials;
    asset_texture *textures;
    uint32_t material_count, texture_count;
    uint32_t detail_map; /* The texture that terrains share, or ASSET_NONE. */
} scene_palette;

/* Destroy the palette even if this fails. */
bool scene_palette_create(scene_palette *all, problem *p);
void scene_palette_destroy(scene_palette *all);

/* Takes the asset's textures. If it is open or inside out, its materials become two-sided whatever the file said. */
bool scene_palette_add_asset(scene_palette *all, asset *a, problem *p);

/* Adds TREE_WOOD and TREE_CARDS. */
bool scene_palette_add_tree(scene_palette *all, const shape *tree, problem *p);

/* The terrain must outlive the palette. */
bool scene_palette_add_terrain(scene_palette *all, const terrain *t, problem *p);

#endif

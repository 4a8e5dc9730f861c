/* What each material number in a scene's draws stands for. Number 0 is plain, opaque and one-sided. */
#ifndef RENDER_SCENE_MATERIALS_H
#define RENDER_SCENE_MATERIALS_H

#include "generators.h"
#include "import/asset.h"
#include "scene/environment.h"

typedef struct scene_material {
    asset_material base;    /* Its texture is a place in the scene's materials. */
    const terrain *terrain; /* Or NULL. With one, the texture is a normal map. */
} scene_material;

typedef struct scene_materials {
    scene_material *materials;
    asset_texture *textures;
    uint32_t material_count, texture_count;
    uint32_t detail_map; /* The texture that terrains share, or ASSET_NONE. */
} scene_materials;

/* Destroy the scene's materials even if this fails. */
bool scene_materials_create(scene_materials *all, problem *p);
void scene_materials_destroy(scene_materials *all);

/* Takes the asset's textures. If it is open or inside out, its materials become two-sided whatever the file said. */
bool scene_materials_add_asset(scene_materials *all, asset *a, problem *p);

/* Adds TREE_WOOD and TREE_CARDS. */
bool scene_materials_add_tree(scene_materials *all, const shape *tree, problem *p);

/* The terrain must outlive the scene's materials. */
bool scene_materials_add_terrain(scene_materials *all, const terrain *t, problem *p);

#endif

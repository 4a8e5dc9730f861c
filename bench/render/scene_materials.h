/* What each material number in a scene's draws stands for. Number 0 is matte, opaque and one-sided. */
#ifndef RENDER_SCENE_MATERIALS_H
#define RENDER_SCENE_MATERIALS_H

#include "generators.h"
#include "import/asset.h"
#include "import/materials/texture_table.h"
#include "scene/parts/environment.h"

#define OPAQUE_ALPHA 0.99f /* From this alpha up, a blended surface is drawn as an opaque one. */

typedef struct scene_material {
    asset_material base; /* Its textures are places in the scene's. */
    terrain terrain;     /* With linear colours. If its detail is above 0, the normal map holds its slopes. */
    bool has_opaque_parts;
    bool no_bake;                   /* Its file gives it more than lodbench draws. */
    bool skinned, has_blend_shapes; /* Its model is, and has. */
} scene_material;

typedef struct scene_materials {
    LIST(scene_material) materials;
    texture_list textures;
    LIST(bool) reaches_opaque; /* For each texture: some texel does. */
    uint32_t detail_map;       /* The texture that terrains share, or ASSET_NONE. */
    bool blends;               /* Some material does. */
} scene_materials;

/* Destroy the scene's materials even if this fails. */
bool scene_materials_create(scene_materials *all, problem *p);
void scene_materials_destroy(scene_materials *all);

/* The number that the next material will have. */
static inline uint32_t scene_materials_next(const scene_materials *all) {
    return (uint32_t)all->materials.count;
}

/* Takes the texels, and gives the place of the first texture. */
bool scene_materials_take_textures(scene_materials *all, asset_texture *textures, size_t count, uint32_t *first,
                                   problem *p);

/* The asset's textures must have been taken. */
bool scene_materials_add_asset(scene_materials *all, const asset *a, uint32_t first_texture, problem *p);

/* Adds TREE_WOOD and TREE_CARDS. */
bool scene_materials_add_tree(scene_materials *all, const shape *tree, problem *p);

/* As number 0. */
bool scene_materials_add_matte(scene_materials *all, problem *p);

/* Says that the materials from `first` on are those of a model with this rig, unless it is NULL. */
void scene_materials_set_rig(scene_materials *all, uint32_t first, const rig *r);

bool scene_materials_add_terrain(scene_materials *all, const terrain *t, problem *p);

/* One of them as the library bakes it. It points to the scene's texels. */
lod_material scene_materials_describe(const scene_materials *all, uint32_t number);

#endif

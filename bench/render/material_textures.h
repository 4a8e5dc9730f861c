/* The OpenGL textures and samplers of a scene's materials. */
#ifndef RENDER_MATERIAL_TEXTURES_H
#define RENDER_MATERIAL_TEXTURES_H

#include "render/gl/geometry_buffers.h"
#include "render/scene_materials.h"

enum {
    FIRST_MAP_UNIT = 10, /* As in the shaders. Shadows and water have those before it. */
    SAMPLER_KINDS = ASSET_WRAPS * ASSET_WRAPS * ASSET_FILTERS * 2
};

typedef struct material_textures {
    uint32_t *names; /* For each of the scene's textures. */
    uint32_t count;
    uint32_t samplers[SAMPLER_KINDS]; /* Only those in use. */
} material_textures;

/* Destroy them even if this fails. */
bool material_textures_create(const scene_materials *source, material_textures *t, problem *p);
void material_textures_destroy(material_textures *t);

/* With NULL, the map is a baked material's. */
void material_textures_bind(const material_textures *t, const asset_map *map, map_slot slot);

/* After a failure there is nothing to destroy. */
bool material_textures_upload_atlas(const lod_atlas *atlas, baked_material *made, problem *p);

#endif

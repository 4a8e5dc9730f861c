/* From other conventions' images to glTF's textures. An image without texels is one that the material lacks. Images
 * that are combined may differ in size. Each function is false without memory. */
#ifndef IMPORT_MATERIALS_TEXTURE_CONVERT_H
#define IMPORT_MATERIALS_TEXTURE_CONVERT_H

#include "import/core/asset_parts.h"

/* The colour, with the mask's own alpha if it has any, or else with its brightness for alpha. */
bool texture_with_mask(const asset_texture *color, const asset_texture *mask, asset_texture *out);

/* Two grey images as one metallic-roughness texture. */
bool texture_pack(const asset_texture *roughness, const asset_texture *metallic, asset_texture *out);

/* A normal map from a grey image of heights. One with colours is a normal map already. */
bool texture_from_bump(const asset_texture *bump, asset_texture *out);

/* A specular-glossiness material's values, all linear. */
typedef struct specular_surface {
    float diffuse[3], specular[3], glossiness;
} specular_surface;

typedef struct metallic_surface {
    float base_color[3], metallic, roughness;
} metallic_surface;

/* The surface that reflects as much light, diffusely and head on. */
metallic_surface surface_from_specular(const specular_surface *from);

/* The same for each texel, with the factors multiplied in. `slot` is the base colour or metallic-roughness. */
bool texture_from_specular(const asset_texture *diffuse, const asset_texture *specular_glossiness,
                           const specular_surface *factors, map_slot slot, asset_texture *out);

#endif

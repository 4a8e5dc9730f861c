/* Shader variants: which parts of the object shaders a draw needs, so that a material pays only for what it uses. */
#ifndef RENDER_VARIANTS_H
#define RENDER_VARIANTS_H

#include "render/scene_materials.h"

/* What a draw is for. */
typedef enum purpose {
    PURPOSE_PICTURE,
    PURPOSE_BLEND, /* The parts of blended materials that the picture leaves out. */
    PURPOSE_PAINT, /* Lit, in its instances' tints and no other colour. */
    PURPOSE_NORMALS,
    PURPOSE_BASE_COLOR,
    PURPOSE_TINT, /* Its instances' tints, exactly. */
    PURPOSE_SHADOW,
    PURPOSE_BAKE,
    PURPOSES
} purpose;

/* Each is a name that the shaders test. The first bits are the maps, by slot. */
enum {
    TRAIT_MAPS = (1 << MAP_SLOTS) - 1,
    TRAIT_MAPS_DIFFER = 1 << MAP_SLOTS,
    TRAIT_MATTE = TRAIT_MAPS_DIFFER << 1,
    TRAIT_GLOWS = TRAIT_MAPS_DIFFER << 2,
    TRAIT_UNLIT = TRAIT_MAPS_DIFFER << 3,
    TRAIT_TWO_SIDED = TRAIT_MAPS_DIFFER << 4,
    TRAIT_MASKED = TRAIT_MAPS_DIFFER << 5,
    TRAIT_TERRAIN = TRAIT_MAPS_DIFFER << 6,
    TRAIT_LEVEL = TRAIT_MAPS_DIFFER << 7,
    TRAIT_IMPOSTOR = TRAIT_MAPS_DIFFER << 8,
    TRAIT_SKINNED = TRAIT_MAPS_DIFFER << 9,
    TRAIT_BLEND_SHAPES = TRAIT_MAPS_DIFFER << 10,
    TRAITS_OF_RIGS = TRAIT_SKINNED | TRAIT_BLEND_SHAPES
};

enum {
    DRAW_VARIANTS = (LOD_DRAW_MORPH | LOD_DRAW_FADE) + 1
};

typedef struct variant {
    purpose use;
    uint32_t traits;
    uint32_t programs[DRAW_VARIANTS]; /* By a draw's flags. */
} variant;

/* Without those that make no difference to the purpose. */
uint32_t variant_traits(const scene_material *material, purpose use);

/* Whether an impostor needs no more of it than its colour and normal. */
static inline bool material_is_matte(const scene_material *material) {
    return (variant_traits(material, PURPOSE_BAKE) & (TRAIT_MATTE | TRAIT_GLOWS | TRAIT_UNLIT | 1u << MAP_OCCLUSION)) ==
           TRAIT_MATTE;
}

/* Links the programs of a variant whose purpose and traits are set. Destroy it even if this fails. */
bool variant_link(variant *v, const char *lighting, problem *p);
void variant_destroy(variant *v);

#endif

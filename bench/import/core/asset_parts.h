/* The limits of a model, and the forms that its textures and materials take. */
#ifndef IMPORT_CORE_ASSET_PARTS_H
#define IMPORT_CORE_ASSET_PARTS_H

#include <lod/lod.h>

#define ASSET_MAX_TRIANGLES 50000000u /* In each file. */
#define ASSET_MAX_LEVELS 32u
#define ASSET_MAX_MATERIALS LOD_MAX_MATERIALS
#define ASSET_NONE UINT32_MAX
#define FAR_AWAY 16 /* From the origin, in sizes of a model or a level. There, floats have lost 5 of their 24 bits. */

#define CONVERT_KTX2 "convert the model with: npx @gltf-transform/cli ktxdecompress FILE plain.glb"

typedef enum asset_up {
    ASSET_UP_Y,
    ASSET_UP_Z /* The file's (x, y, z) becomes (x, z, -y). */
} asset_up;

/* What a file says of where a level of detail takes over, in lengths. Each is 0 if it does not say. */
typedef struct stated_switch {
    float error;
    float distance;        /* From the eye. */
    float coverage_radius; /* Of MSFT_screencoverage: a ball this large would then cover all of the picture's area. */
} stated_switch;

static inline stated_switch stated_switch_scaled(stated_switch s, double by) {
    return (stated_switch){(float)(s.error * by), (float)(s.distance * by), (float)(s.coverage_radius * by)};
}

/* What `tune` leaves in a glTF file's asset.extras.lodbench. All zeros for any other file. */
typedef struct tuning_record {
    double width, height, fov, pixel_error;
    bool is_model, is_level;
} tuning_record;

typedef enum asset_wrap {
    ASSET_REPEAT,
    ASSET_CLAMP,
    ASSET_MIRROR,
    ASSET_WRAPS
} asset_wrap;

/* The first is the default, so that zeros mean trilinear filtering. */
typedef enum asset_filter {
    ASSET_LINEAR_MIPMAP_LINEAR,
    ASSET_NEAREST_MIPMAP_LINEAR,
    ASSET_LINEAR_MIPMAP_NEAREST,
    ASSET_NEAREST_MIPMAP_NEAREST,
    ASSET_LINEAR,
    ASSET_NEAREST,
    ASSET_FILTERS
} asset_filter;

typedef struct asset_sampler {
    uint8_t wrap[2];    /* Each an asset_wrap. */
    uint8_t min_filter; /* An asset_filter. */
    bool mag_nearest;
} asset_sampler;

/* Four bytes a texel, with the picture's top row first. A vertex's v is 0 at the top, as in glTF. */
typedef struct asset_texture {
    uint8_t *texels;
    uint32_t width, height;
} asset_texture;

/* glTF's textures, with its channels. No texture serves both as a colour, which is sRGB, and as data. */
typedef enum map_slot {
    MAP_BASE_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_SLOTS
} map_slot;

static inline bool map_is_color(map_slot slot) {
    return slot == MAP_BASE_COLOR || slot == MAP_EMISSIVE;
}

typedef struct asset_map {
    uint32_t texture; /* Or ASSET_NONE. */
    uint32_t uv_set;  /* 0 for a vertex's uv, and 1 for its uv1. */
    asset_sampler sampler;
    float transform[2][3]; /* Of those UVs, by rows. */
} asset_map;

#define ASSET_NO_MAP ((asset_map){.texture = ASSET_NONE, .transform = {{1, 0, 0}, {0, 1, 0}}})

typedef enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND
} alpha_mode;

/* glTF's metallic-roughness material. Its base colour, alpha included, has been multiplied into the colours of its
 * vertices. It has no padding, so that it can be hashed. */
typedef struct asset_material {
    asset_map maps[MAP_SLOTS];
    float metallic, roughness, normal_scale, occlusion_strength;
    float emissive[3];   /* Linear. */
    float opacity;       /* The alpha of that base colour. */
    float alpha_cutoff;  /* For ALPHA_MASK: pixels with less alpha are not drawn. */
    uint16_t alpha_mode; /* An alpha_mode. */
    bool double_sided, unlit;
} asset_material;

/* Opaque, one-sided, fully rough and no metal. */
static inline asset_material material_matte(void) {
    return (asset_material){.maps = {ASSET_NO_MAP, ASSET_NO_MAP, ASSET_NO_MAP, ASSET_NO_MAP, ASSET_NO_MAP},
                            .roughness = 1,
                            .normal_scale = 1,
                            .occlusion_strength = 1,
                            .opacity = 1};
}

static inline bool material_has(const asset_material *material, map_slot slot) {
    return material->maps[slot].texture != ASSET_NONE;
}

#endif

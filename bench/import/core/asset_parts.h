/* The limits of a model, and the forms that its textures and materials take. */
#ifndef IMPORT_CORE_ASSET_PARTS_H
#define IMPORT_CORE_ASSET_PARTS_H

#include <lod/lod.h>

#define ASSET_MAX_TRIANGLES 50000000u /* In each file. */
#define ASSET_MAX_LEVELS 32u
#define ASSET_MAX_MATERIALS LOD_MAX_MATERIALS
#define ASSET_NONE UINT32_MAX

typedef enum asset_up {
    ASSET_UP_Y,
    ASSET_UP_Z /* The file's (x, y, z) becomes (x, z, -y). */
} asset_up;

typedef enum asset_wrap {
    ASSET_REPEAT,
    ASSET_CLAMP,
    ASSET_MIRROR
} asset_wrap;

/* sRGB and alpha, four bytes a texel, with the picture's top row first. A vertex's v is 0 at the top, as in glTF. */
typedef struct asset_texture {
    uint8_t *texels;
    uint32_t width, height;
} asset_texture;

/* Its base colour, alpha included, has been multiplied into the colours of its vertices. */
typedef struct asset_material {
    uint32_t texture; /* Or ASSET_NONE. */
    asset_wrap wrap[2];
    float alpha_cutoff; /* Pixels with less alpha are not drawn; 0 is opaque. */
    bool two_sided;     /* The file asks for it. */
} asset_material;

#endif

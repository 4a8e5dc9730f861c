/* A material as its file gives it, before its images are read. */
#ifndef IMPORT_CORE_RAW_MATERIAL_H
#define IMPORT_CORE_RAW_MATERIAL_H

#include "import/core/asset_parts.h"

/* After the map slots: images that become part of one of those. */
enum {
    RAW_MASK = MAP_SLOTS, /* The base colour's alpha. */
    RAW_ROUGHNESS,
    RAW_METALLIC,
    RAW_BUMP, /* Heights, or a normal map under that name. */
    RAW_SPECULAR_GLOSSINESS,
    RAW_IMAGES
};

/* The map that an image goes into. */
map_slot raw_image_slot(uint32_t image);

typedef struct raw_material {
    char name[128]; /* As much as fits. */
    uint64_t name_hash;
    float color[4];
    uint32_t images[RAW_IMAGES]; /* Places in the raw mesh's images, or ASSET_NONE. */
    bool image_replaces_color;
    bool specular_workflow; /* The colour is a diffuse one, and the next two replace metallic and roughness. */
    float specular[3], glossiness;
    asset_material look; /* All but its textures. */
} raw_material;

/* Matte and white. */
raw_material raw_material_plain(void);

/* The roughness whose highlight is as wide as that of a Blinn-Phong exponent (Walter et al. 2007). */
float roughness_from_shininess(double exponent);

/* Where a vertex's uv or uv1 comes from. */
typedef struct uv_source {
    uint32_t set; /* Among the file's; ASSET_NONE for none. */
    double transform[2][3];
} uv_source;

/* Takes maps that name the file's UV sets, and leaves them naming a vertex's. The transform of each set's first map
 * moves to the vertices. False if a third set was named; its maps then use the first. */
bool raw_material_choose_uvs(raw_material *material, uv_source sources[2]);

#endif

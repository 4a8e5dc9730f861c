/* What a renderer would light at a point of a mesh: its material, with the maps looked up. */
#ifndef LOD_BAKE_SHADING_H
#define LOD_BAKE_SHADING_H

#include "mesh/model.h"

/* Places in a lod_shading. All are linear, and the normal is in model space. */
enum {
    LOD_AT_COLOR = 0,
    LOD_AT_ALPHA = 3, /* The share that is drawn. */
    LOD_AT_NORMAL,
    LOD_AT_OCCLUSION = LOD_AT_NORMAL + 3,
    LOD_AT_ROUGHNESS,
    LOD_AT_METALLIC,
    LOD_AT_EMISSIVE,
    LOD_SHADING_VALUES = LOD_AT_EMISSIVE + 3
};

typedef struct lod_shading {
    float values[LOD_SHADING_VALUES];
} lod_shading;

typedef struct lod_mesh_point {
    uint32_t triangle;
    float weights[3];
} lod_mesh_point;

/* The materials that some meshes' vertices number. */
typedef struct lod_shader {
    const lod_material *materials; /* Or NULL, for the next. */
    lod_material plain;
    float linear[256]; /* Of each sRGB byte. */
} lod_shader;

lod_shader lod_shader_create(const lod_material *materials, bool one_sided);

static inline const lod_material *lod_material_of(const lod_shader *shader, const lod_mesh *mesh, uint32_t triangle) {
    return shader->materials ? &shader->materials[mesh->vertices[mesh->indices[3 * (size_t)triangle]].material]
                             : &shader->plain;
}

uint8_t lod_encode_srgb(double linear);

/* The position, and the tangent, bitangent and normal as a shader makes them. */
typedef struct lod_tangent_frame {
    vec position, axes[3];
} lod_tangent_frame;

lod_tangent_frame lod_tangent_frame_at(const lod_mesh *mesh, const lod_mesh_point *point);

/* Maps are averaged over a square of the surface that is `footprint` wide, in model units. */
lod_shading lod_shade(const lod_shader *shader, const lod_mesh *mesh, const lod_mesh_point *point, double footprint);

#endif

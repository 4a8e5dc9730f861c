/* An atlas's material and texels. It has a map only for what varies over the model. */
#ifndef LOD_BAKE_MAPS_H
#define LOD_BAKE_MAPS_H

#include "bake/shading.h"

typedef struct lod_maps {
    lod_material material;
    uint8_t color[4]; /* Of the baked levels' vertices. */
    uint32_t count;   /* Of distinct textures. */
    bool varies[LOD_MAP_SLOTS];
    uint8_t *texels; /* Of all of them, for the caller to release. */
    uint8_t *filled; /* For each texel; within the same memory. */
    uint32_t size[2];
} lod_maps;

/* Chooses the maps and the factors for a mesh whose materials are all lit or all unlit. It has one side, and no texels
 * yet. */
lod_maps lod_maps_plan(const lod_shader *shader, const lod_mesh *mesh);

/* Once their size is set. */
lod_status lod_maps_allocate(const lod_allocator *allocator, lod_maps *maps);

/* The shading's normal is in tangent space. Threads may write different texels. */
void lod_maps_write(const lod_maps *maps, size_t texel, const lod_shading *shading);

/* Gives each texel that has not been written the values of the nearest that has, so that filtering and mipmaps bring in
 * nothing foreign. */
lod_status lod_maps_dilate(const lod_allocator *allocator, const lod_maps *maps);

#endif

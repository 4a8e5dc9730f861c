/* Holds points of a level against the nearest of the full mesh. Pictures say whether a level looks wrong, and this says
 * which of its attributes would explain that. */
#ifndef CHAINS_SURFACE_MATCH_H
#define CHAINS_SURFACE_MATCH_H

#include "mesh/bvh.h"
#include "render/scene_materials.h"

/* Start with all zeros. */
typedef struct full_surface {
    const lod_mesh *mesh;
    const asset_material *materials; /* For the levels too. */
    double radius;
    lod_pool pool;
    lod_bvh bvh;
    bool *uses; /* Each material. */
} full_surface;

/* The mesh and the materials must outlive the surface. Destroy it even if this fails. */
bool full_surface_create(const lod_mesh *mesh, const asset_material *materials, full_surface *full, problem *p);
void full_surface_destroy(full_surface *full);

/* The nearest triangle, preferring one that faces the same way and has the same material. */
uint32_t full_surface_nearest(const full_surface *full, vec point, vec normal, uint32_t material);

typedef struct surface_match {
    /* From the level to the full mesh, in its radii. What the level lacks adds nothing to them. */
    double mean_distance, high_distance; /* The second is the 95th percentile. */
    /* Shares of the level's area: */
    double inverted;        /* Its triangles face the other way, and have one side. */
    double astray_normals;  /* They follow neither the full mesh's nor their own triangles. */
    double opposed_normals; /* They point against both. */
    double faceted;         /* Its normals are its triangles', where the full mesh's are smooth and differ. */
    double moved_uvs;       /* By far more than the surface has. */
    double other_materials; /* Other factors or maps. */
    double other_colors;    /* Of vertices, with the base colour's factor. */
    uint32_t own_material, full_material; /* A pair that differs, if any does. */
} surface_match;

surface_match surface_match_measure(const full_surface *full, const lod_mesh *level);

#endif

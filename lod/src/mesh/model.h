/* A model's insides. Generated and loaded models share one scale of detail, the resolution. */
#ifndef LOD_MESH_MODEL_H
#define LOD_MESH_MODEL_H

#include "mesh/border.h"
#include "mesh/layers.h"
#include "skin/key_poses.h"

/* No method goes below a tetrahedron. */
#define LOD_MIN_TRIANGLES 4u
/* A simplifier that gets down to this many has not stalled. */
#define LOD_COARSE_ENOUGH 64u

struct lod_model {
    lod_allocator allocator;
    lod_mesh mesh;
    lod_bounds bounds, posed_bounds;          /* Of the mesh as it is, and in any pose. */
    const lod_key_poses *poses;               /* NULL without a skin. */
    lod_key_poses *own_poses;                 /* The same, unless they are another model's. */
    uint32_t material, material_count;        /* The def's, and how many the mesh uses. */
    uint32_t component_count, split_vertices; /* The second counts vertices beyond the first at each position. */
    float *chart_widths;                      /* By chart number, or NULL. */
    lod_clearance *clearances;                /* For each vertex, or NULL. */
    bool has_twins;                           /* Doubled faces. */
    bool one_sided, keeps_border, no_impostor;
    lod_border border;
    const lod_material *materials; /* By the vertices' numbers, or NULL for the default. */
    lod_material *own_materials;   /* The same, unless they are another model's. */
    lod_mesh *authored;            /* The levels after the full mesh. */
    float screen_heights[LOD_MAX_AUTHORED_LEVELS], stated_errors[LOD_MAX_AUTHORED_LEVELS];
    uint32_t authored_count;
    lod_generator generator;                 /* All zero for a loaded mesh. */
    uint32_t min_resolution, max_resolution; /* A loaded mesh has about r * r triangles at resolution r. */
    uint32_t *triangles;                     /* At each resolution, from the lowest. */
};

/* As lod_model_create for some of a model's triangles, which keep its skin, its materials and what it keeps of its
 * border. That model must outlive the part. */
lod_status lod_model_create_part(const lod_allocator *allocator, const lod_model *whole, const lod_mesh *mesh,
                                 lod_model **part);

/* Notes in the report if a simplifier that was asked to go all the way stopped early. */
void lod_report_coarsest(lod_report *report, const lod_setup *setup, uint32_t model, uint32_t triangles);

#endif

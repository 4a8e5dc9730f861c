/* A model's insides. Generated and loaded models share one scale of detail, the resolution. */
#ifndef LOD_MODEL_H
#define LOD_MODEL_H

#include "border.h"

/* No method goes below a tetrahedron. */
#define LOD_MIN_TRIANGLES 4u
/* A simplifier that gets down to this many has not stalled. */
#define LOD_COARSE_ENOUGH 64u

struct lod_model {
    lod_allocator allocator;
    lod_mesh mesh;
    lod_bounds bounds;
    uint32_t material, material_count;   /* The def's, and how many the mesh uses. */
    uint32_t part_count, split_vertices; /* The second counts vertices beyond the first at each position. */
    float *chart_widths;                 /* By chart number, or NULL. */
    bool one_sided, keeps_border;
    lod_border border;
    lod_mesh *authored; /* The levels after the full mesh. */
    float screen_heights[LOD_MAX_AUTHORED_LEVELS];
    uint32_t authored_count;
    lod_generator generator;                 /* All zero for a loaded mesh. */
    uint32_t min_resolution, max_resolution; /* A loaded mesh has about r * r triangles at resolution r. */
    uint32_t *triangles;                     /* At each resolution, from the lowest. */
};

/* Generates the model again, or simplifies it again, ready to draw. */
lod_status lod_model_remesh(const lod_model *model, const lod_allocator *allocator, uint32_t resolution,
                            float normal_weight, lod_mesh *mesh);

#endif

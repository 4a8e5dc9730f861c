/* From a user's file to the library's model. */
#ifndef WORLD_LOADED_MODELS_H
#define WORLD_LOADED_MODELS_H

#include "render/scene_materials.h"
#include "world/shared_borders.h"

/* Moves and scales every level, and leaves the asset's origin at 0. The point `origin`, in the file's coordinates, goes
 * to 0. With NULL that is the middle of the underside of the full mesh's box. A size above 0 is the longest side that
 * the box then gets. `offset` receives what must still be added to each position: it is kept apart while floats would
 * lose detail by it. The box is that of the rest pose. False without memory. */
bool loaded_place(asset *a, const double *origin, double size, double offset[3]);

/* Refuses "screen_heights" that do not fit the levels. */
bool loaded_check_heights(const scene_file *file, const asset *a, problem *p);

/* The bounding sphere's diameter over the box's longest side. */
float loaded_sphere_over_box(const asset *a);

/* Start with all zeros for a model on its own. */
typedef struct model_options {
    uint32_t first_material;
    const float *screen_heights; /* Or NULL. */
    bool heights_of_box;         /* As in scene_file. */
    point_set shared_border;
    bool no_impostor;
    const scene_materials *materials; /* With the asset's from first_material on; or NULL if nothing will be baked. */
} model_options;

/* The levels after the first become the model's authored ones. */
bool loaded_model(const asset *a, const model_options *options, lod_model **model, problem *p);

/* Of everything in the asset that can be seen. */
uint64_t loaded_hash(const asset *a);
uint64_t loaded_hash_textures(uint64_t hash, const asset_texture *textures, size_t count);

#endif

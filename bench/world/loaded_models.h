/* From a user's file to the library's model. */
#ifndef WORLD_LOADED_MODELS_H
#define WORLD_LOADED_MODELS_H

#include "import/asset.h"

/* Moves and scales every level, and leaves the asset's origin at 0. The point `origin`, in the file's coordinates, goes
 * to 0. With NULL that is the middle of the underside of the full mesh's box. A size above 0 is the longest side that
 * the box then gets. `offset` receives what must still be added to each position: it is kept apart while floats would
 * lose detail by it. */
void loaded_place(asset *a, const double *origin, double size, double offset[3]);

/* The levels after the first become the model's authored ones, with these screen heights if they are not NULL. */
bool loaded_model(const asset *a, uint32_t first_material, const float *screen_heights, lod_model **model, problem *p);

/* Of everything in the asset that can be seen. */
uint64_t loaded_hash(const asset *a);

#endif

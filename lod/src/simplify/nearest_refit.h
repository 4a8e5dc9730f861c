/* Refits a mesh whose simplifier did not say what became of each vertex. */
#ifndef LOD_SIMPLIFY_NEAREST_REFIT_H
#define LOD_SIMPLIFY_NEAREST_REFIT_H

#include "mesh/model.h"

/* As lod_refit, to the model's full mesh. Positions stay in a model with layers, since a fit could change their order.
 */
lod_status lod_refit_by_nearness(const lod_allocator *allocator, const lod_model *model, lod_mesh *mesh);

#endif

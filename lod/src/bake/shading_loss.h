/* How much of the full mesh's shading a plain level has lost, which is all that a bake could give back. */
#ifndef LOD_BAKE_SHADING_LOSS_H
#define LOD_BAKE_SHADING_LOSS_H

#include "bake/projection.h"

/* The mean, over the level's area, of the change in its unit normal plus that in its linear colour. The projector's
 * `level` is not read. `footprint` is the width of a sample, in model units. */
lod_status lod_shading_loss(const lod_allocator *allocator, lod_projector projector, const lod_mesh *level,
                            double footprint, double *loss);

#endif

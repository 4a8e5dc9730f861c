/* The error after every step of a progressive mesh. The greatest distance jumps with single collapses, so
 * no curve through a few measured steps follows it; but one collapse changes one fan, and only that fan needs measuring
 * again. Appearance counts too, but not the order of layers, which is not local. */
#ifndef LOD_ERROR_HAUSDORFF_INCREMENTAL_H
#define LOD_ERROR_HAUSDORFF_INCREMENTAL_H

#include "error/hausdorff.h"
#include "mesh/progressive_mesh.h"

/* Sets errors[0] to errors[last_step]: the running maximum, in model units. */
lod_status lod_hausdorff_per_step(const lod_progressive *progressive, const lod_hausdorff *hausdorff, float *errors);

#endif

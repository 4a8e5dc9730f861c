/* The part of the error of appearance that counts which of two layers is in front. */
#ifndef LOD_ERROR_LAYERING_H
#define LOD_ERROR_LAYERING_H

#include "error/looks.h"
#include "mesh/surface.h"

/* Returns the greater of `worst` and the error of a sample whose layers have changed places. Where the surface is only
 * a part of the model, `rest` is the full mesh; otherwise it is NULL. */
double lod_layering_error(const lod_looks *looks, uint32_t look, const lod_surface *surface, const lod_surface *rest,
                          double worst);

#endif

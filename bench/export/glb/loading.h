/* Makes a GLB of any model file, or refuses it and names what would be lost. */
#ifndef EXPORT_GLB_LOADING_H
#define EXPORT_GLB_LOADING_H

#include "export/glb/glb.h"
#include "import/core/raw_mesh.h"

/* Both take a new raw mesh for export, with the file's path. Destroy the GLB even if they fail. */

/* Embeds a glTF file's buffers and images, and unpacks its compressed geometry, which not every engine reads. An image
 * that is missing keeps its URI, and the context counts it. */
bool glb_from_gltf(raw_mesh *d, glb *file);

/* Converts any other format. Of a chain it takes the finest level, and counts the triangles of the rest. */
bool glb_from_other(raw_mesh *d, asset_up up, glb *file, uint64_t *dropped_triangles);

#endif

/* Replaces a file's Draco primitives by plain ones. */
#ifndef EXPORT_GLB_DRACO_H
#define EXPORT_GLB_DRACO_H

#include "export/glb/glb.h"
#include "import/gltf/gltf.h"

/* `g` is open on the same JSON. Refuses an attribute that assimp does not give back. */
bool glb_unpack_draco(gltf *g, glb *file);

#endif

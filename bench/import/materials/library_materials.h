/* Between an asset's materials and the library's, which it bakes from and to. */
#ifndef IMPORT_MATERIALS_LIBRARY_MATERIALS_H
#define IMPORT_MATERIALS_LIBRARY_MATERIALS_H

#include "import/core/asset_parts.h"

/* It points to the texels of `textures`, which the material's maps number. */
lod_material material_for_library(const asset_material *material, const asset_texture *textures);

/* Its factors and modes alone. The caller gives it its textures. */
asset_material material_from_library(const lod_material *material);

#endif

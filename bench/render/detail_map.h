#ifndef RENDER_DETAIL_MAP_H
#define RENDER_DETAIL_MAP_H

#include "import/asset.h"

/* A normal map of rough rock that tiles. Red and green are the slopes along u and v, about 128. The caller frees the
 * texels, which are NULL without memory. */
asset_texture detail_map_create(void);

#endif

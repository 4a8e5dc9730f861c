/* Decodes textures with stb_image and libwebp, in a child process because they are not safe on damaged files. */
#ifndef IMPORT_MATERIALS_TEXTURE_FILE_H
#define IMPORT_MATERIALS_TEXTURE_FILE_H

#include "import/core/asset_parts.h"
#include "platform/files.h"

#define TEXTURE_MAX_SIDE 16384
#define TEXTURE_MAX_FILE_BYTES 1000000000u

/* Refuses more than `max_texels`. The caller frees the texels. The message does not name the file. */
bool texture_decode(const file_data *data, double max_texels, asset_texture *texture, problem *p);

#endif

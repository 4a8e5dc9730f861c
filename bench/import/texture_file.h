/* Decodes textures with stb_image, in a child process because it is not safe on damaged files. */
#ifndef IMPORT_TEXTURE_FILE_H
#define IMPORT_TEXTURE_FILE_H

#include "import/asset.h"
#include "platform/files.h"

#define TEXTURE_MAX_SIDE 16384
#define TEXTURE_MAX_FILE_BYTES 1000000000u

/* Refuses more than `max_texels`. The caller frees the texels. The message does not name the file. */
bool texture_decode(const file_data *data, double max_texels, asset_texture *texture, problem *p);

/* Sets the texture's alpha from the mask's own alpha if it has any, or else from its brightness. They may differ in
 * size. */
void texture_apply_mask(asset_texture *texture, const asset_texture *mask);

#endif

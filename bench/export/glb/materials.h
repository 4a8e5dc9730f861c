/* Writing images and materials into a GLB. */
#ifndef EXPORT_GLB_MATERIALS_H
#define EXPORT_GLB_MATERIALS_H

#include "export/glb/glb.h"

/* For the kinds of image that glTF or an extension of it allows; otherwise NULL. */
const char *glb_image_type(const file_data *bytes);

/* Both give an image its data, in place of any URI. The first takes bytes of such a kind, and the second makes a PNG.
 */
void glb_embed_bytes(glb *file, json_t *picture, file_data bytes);
void glb_embed_texels(glb *file, json_t *picture, const asset_texture *texture);

/* The material's textures are places among the file's images, and the colour is linear. Returns its number. */
uint32_t glb_add_material(glb *file, const char *name, const asset_material *material, const float color[4]);

/* The same for a bake, with its images. */
uint32_t glb_add_atlas(glb *file, const char *name, const lod_atlas *atlas);

#endif

/* Mipmaps for alpha-tested textures. Plain averaging thins out what passes the test, until distant leaves vanish. */
#ifndef RENDER_GL_MIPMAPS_H
#define RENDER_GL_MIPMAPS_H

#include "import/asset.h"

#define MIPMAPS_MOST 32u

typedef struct mipmaps {
    asset_texture levels[MIPMAPS_MOST];
    uint32_t count;
    bool srgb;
} mipmaps;

/* How many levels there are while the longer side keeps enough texels to hold a share of coverage. */
uint32_t mipmaps_count(uint32_t width, uint32_t height);

/* Averages a copy of the texture, in linear light if it is sRGB, and weighted by the alpha of `mask`, which may be the
 * same texture. Where that is 0, texels take the values around them, so that filtering brings in no stray colour.
 * Destroy them even if this fails. */
bool mipmaps_create(const asset_texture *texture, const asset_texture *mask, bool srgb, uint32_t count, mipmaps *m);
void mipmaps_destroy(mipmaps *m);

/* The share of a texture whose alpha, filtered bilinearly, is at least the cutoff. */
double texture_coverage(const asset_texture *texture, float cutoff);

/* Scales its alpha to give it this coverage, as nearly as can be (Castano 2010). */
void texture_set_coverage(asset_texture *texture, float cutoff, double coverage);

/* A new OpenGL texture. Adds its size to *bytes. */
uint32_t mipmaps_upload(const mipmaps *m, int64_t *bytes);

#endif

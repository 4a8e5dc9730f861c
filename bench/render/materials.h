/* What a draw's material number stands for, and the OpenGL programs and textures that draw it. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "import/asset.h"

/* Materials refer to textures by their places here. */
typedef struct palette {
    asset_material *materials;
    asset_texture *textures;
    uint32_t material_count, texture_count;
} palette;

enum {
    DRAW_VARIANTS = (LOD_DRAW_MORPH | LOD_DRAW_FADE) + 1,
    MATERIAL_STYLES = 8, /* Two-sided, textured and masked, each or not. */
    WRAP_MODES = ASSET_MIRROR + 1
};

typedef struct materials {
    const palette *palette;
    uint32_t programs[MATERIAL_STYLES][DRAW_VARIANTS]; /* Only for the styles in use. */
    uint32_t samplers[WRAP_MODES][WRAP_MODES];
    uint32_t *textures;
} materials;

/* The palette must outlive them. Destroy them even if this fails. */
bool materials_create(const palette *source, materials *m, problem *p);
void materials_destroy(materials *m);

/* Sets the program, texture and culling for a draw. */
void materials_bind(const materials *m, const lod_draw *draw);

#endif

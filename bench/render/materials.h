/* The OpenGL programs and textures that draw a palette's materials. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "render/scene_palette.h"

enum {
    DRAW_VARIANTS = (LOD_DRAW_MORPH | LOD_DRAW_FADE) + 1,
    MATERIAL_STYLES = 9, /* Two-sided, textured and masked, each or not; and terrain. */
    WRAP_MODES = ASSET_MIRROR + 1
};

typedef struct materials {
    const scene_palette *palette;
    bool in_space;
    uint32_t programs[MATERIAL_STYLES][DRAW_VARIANTS]; /* Only for the styles in use. */
    uint32_t samplers[WRAP_MODES][WRAP_MODES];
    uint32_t *textures;
} materials;

/* The palette must outlive them. Destroy them even if this fails. */
bool materials_create(const scene_palette *source, bool in_space, materials *m, problem *p);
void materials_destroy(materials *m);

/* Sets the program, texture and culling for a draw. */
void materials_bind(const materials *m, const lod_draw *draw);

#endif

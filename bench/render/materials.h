/* The OpenGL programs and textures that draw a palette's materials. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "render/scene_palette.h"

enum {
    DRAW_VARIANTS = (LOD_DRAW_MORPH | LOD_DRAW_FADE) + 1,
    MATERIAL_STYLES = 18, /* Two-sided, textured and masked, each or not; terrain; and paint, of one side or two. */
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

/* Makes the programs for `painted`. */
bool materials_allow_paint(materials *m, problem *p);

/* Sets the program, texture and culling for a draw. One that is painted has its instances' tints and no other colour.
 */
void materials_bind(const materials *m, const lod_draw *draw, bool painted);

#endif

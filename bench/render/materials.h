/* The OpenGL programs and textures that draw a scene's materials. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "render/gl/geometry_buffers.h"
#include "render/scene_materials.h"

enum {
    DRAW_VARIANTS = (LOD_DRAW_MORPH | LOD_DRAW_FADE) + 1,
    MATERIAL_STYLES = 64, /* A bit for each of six traits. */
    WRAP_MODES = ASSET_MIRROR + 1
};

/* What a draw is for. */
typedef enum purpose {
    PURPOSE_PICTURE,
    PURPOSE_PAINT, /* In its instances' tints and no other colour. */
    PURPOSE_SHADOW,
    PURPOSE_BAKE,
    PURPOSES
} purpose;

/* Uniforms that the caller sets, as in the shaders. */
enum {
    CASCADE_LOCATION = 11,
    SPHERE_LOCATION = 12,
    VIEW_LOCATION = 14
};

typedef struct materials {
    const scene_materials *scene_materials;
    char lighting[96]; /* The defines that say how the scene is lit. */
    bool allowed[PURPOSES];
    uint32_t programs[PURPOSES][MATERIAL_STYLES][DRAW_VARIANTS]; /* Only for the styles in use. */
    uint32_t samplers[WRAP_MODES][WRAP_MODES];
    uint32_t *textures;
} materials;

/* Ready for the picture, and for any shadows. The scene's materials must outlive them. Destroy them even if this fails.
 */
bool materials_create(const scene_materials *source, const environment *e, bool shadows, materials *m, problem *p);
void materials_destroy(materials *m);

/* Makes the programs for another purpose. With baking come those that draw impostors. */
bool materials_allow(materials *m, purpose use, problem *p);

/* Sets the program, textures and culling for a draw of the buffers'. */
void materials_bind(const materials *m, const geometry_buffers *s, const lod_draw *draw, purpose use);

#endif

/* The OpenGL state that draws each of a scene's materials. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "render/gl/geometry_buffers.h"
#include "render/material_textures.h"
#include "render/variants.h"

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
    LIST(variant) variants;
    uint32_t (*variant_of)[PURPOSES];        /* Places among those, for each material, */
    uint32_t impostor_variants[PURPOSES][2]; /* and for an impostor that is not matte and one that is. */
    LIST(scene_material) baked_kinds;        /* One for each set of traits that baked materials have had. */
    material_textures textures;
} materials;

/* Ready for the picture, and for any shadows. The scene's materials must outlive them. Destroy them even if this fails.
 */
bool materials_create(const scene_materials *source, const environment *e, bool shadows, materials *m, problem *p);
void materials_destroy(materials *m);

/* Makes the programs for another purpose. With baking come those that draw impostors. */
bool materials_allow(materials *m, purpose use, problem *p);

/* Makes the programs for a baked material, for every purpose that is or will be allowed. */
bool materials_allow_baked(materials *m, const baked_material *baked, problem *p);

/* Whether the purpose has anything of the draw's to draw. */
bool materials_draw_for(const materials *m, const lod_draw *draw, purpose use);

/* What the last draw of a pass left bound, so that the driver is not told again. Start with all zeros. */
typedef struct material_binding {
    uint32_t program;
    bool two_sided;
    const void *surface; /* The material or the impostor. */
} material_binding;

/* Sets the program, textures and culling for such a draw of the buffers'. */
void materials_bind(const materials *m, const geometry_buffers *s, const lod_draw *draw, purpose use,
                    material_binding *bound);

/* Its TRAIT_ bits. */
uint32_t materials_traits(const materials *m, const geometry_buffers *s, const lod_draw *draw, purpose use);

#endif

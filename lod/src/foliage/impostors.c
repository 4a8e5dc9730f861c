#include "foliage/impostors.h"

#include "mesh/model.h"

lod_status lod_impostor_bake(const lod_setup *setup, const double *options, uint32_t model, lod_impostor_level *level) {
    *level = (lod_impostor_level){0};
    if (options[LOD_IMPOSTOR_SWITCH] == 0 || setup->models[model]->no_impostor)
        return LOD_OK;
    lod_impostor wanted = {model, (uint32_t)options[LOD_IMPOSTOR_VIEWS], (uint32_t)options[LOD_IMPOSTOR_TEXELS]};
    lod_status status =
        setup->baker.bake ? setup->baker.bake(setup->baker.user, &wanted, &level->geometry) : LOD_INVALID;
    if (status == LOD_OK)
        level->error = 2 * setup->models[model]->bounds.radius / (float)wanted.texels;
    return status;
}

void lod_impostor_retire(const lod_setup *setup, const lod_impostor_level *level) {
    if (level->error > 0)
        setup->sink.retire(setup->sink.user, level->geometry);
}

lod_draw lod_impostor_draw(const lod_model *model, const lod_impostor_level *level) {
    return (lod_draw){.geometry = level->geometry,
                      .index_count = LOD_IMPOSTOR_INDICES,
                      .material = model->material,
                      .flags = LOD_DRAW_IMPOSTOR};
}

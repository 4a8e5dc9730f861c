/* Bakes octahedral impostors: a model's surface and depth from a grid of directions, with its own materials. */
#ifndef RENDER_IMPOSTOR_BAKER_H
#define RENDER_IMPOSTOR_BAKER_H

#include "render/renderer.h"

#define IMPOSTOR_FAULT "it asked for an impostor of no model, or with fewer than 2 views, or over 16,384 texels a side"

/* Whether a method's request makes sense. The model of one that does may be looked up. */
static inline bool impostor_is_valid(const lod_impostor *wanted, uint32_t model_count) {
    return wanted->model < model_count && wanted->views >= 2 && wanted->texels >= 1 &&
           (uint64_t)wanted->views * wanted->texels <= 16384;
}

/* Adds the impostor to the geometry buffers, whose meter also sees the scratch memory. */
bool impostor_bake(renderer *r, const lod_model *model, const lod_impostor *wanted, geometry_buffers *into,
                   uint32_t *handle, problem *p);

#endif

/* Bakes octahedral impostors: a model's colour, normal and depth from a grid of directions, with its own materials. */
#ifndef RENDER_BAKER_H
#define RENDER_BAKER_H

#include "render/renderer.h"

/* Adds the impostor to the store, whose meter also sees the scratch memory. */
bool baker_bake(renderer *r, const lod_model *model, const lod_impostor *wanted, store *into, uint32_t *handle,
                problem *p);

#endif

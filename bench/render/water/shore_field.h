/* The way from any place on the water to the nearest shore: the line along which some full mesh crosses its level. */
#ifndef RENDER_WATER_SHORE_FIELD_H
#define RENDER_WATER_SHORE_FIELD_H

#include "scene/layout.h"

/* A grid over the water's rectangle, row by row towards +z. */
typedef struct shore_field {
    uint32_t cells[2];
    double corner[2], cell[2];
    float (*ways)[2]; /* From each cell's middle to the shore. Infinite if there is none in the rectangle. */
} shore_field;

/* Destroy the field even if this fails. */
bool shore_field_create(const water *w, const layout *objects, const lod_model *const *models, shore_field *field,
                        problem *p);
void shore_field_destroy(shore_field *field);

#endif

/* Checks what a method hands over, for every method alike, so that a plug-in pays for nothing that the others do not.
 */
#ifndef STAGE_VALIDATE_DRAWS_H
#define STAGE_VALIDATE_DRAWS_H

#include "base/problem.h"
#include "render/gl/geometry_buffers.h"

/* That a list can be read, and that its ranges of instances and its objects are within bounds. */
bool validate_instances(const lod_draw_list *list, uint32_t object_count, problem *p);

/* That its draws can be drawn. */
bool validate_draws(const lod_draw_list *list, const geometry_buffers *s, uint32_t material_count, problem *p);

#endif

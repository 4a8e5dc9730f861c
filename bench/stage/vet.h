/* Checks what a method hands over, for every method alike, so that a plug-in pays for nothing that the others do not.
 */
#ifndef STAGE_VET_H
#define STAGE_VET_H

#include "base/problem.h"
#include "render/store.h"

/* A method's status. The store knows more of what it did wrong than the status does. */
bool vet_status(const store *s, lod_status status, const lod_error *error, problem *p);

/* That a list can be read, and that its ranges of instances and its objects are within bounds. */
bool vet_instances(const lod_draw_list *list, uint32_t object_count, problem *p);

/* That its draws can be drawn. */
bool vet_draws(const lod_draw_list *list, const store *s, uint32_t material_count, problem *p);

#endif

/* Fits a scene to its level or its --model: the spacing of its copies, and its route. */
#ifndef WORLD_FITTING_H
#define WORLD_FITTING_H

#include "world/world.h"

/* What a baseline derived, for a check to use again. */
typedef struct stored_fitting {
    const json_t *derived; /* Or NULL. */
    const char *scene_name, *path;
} stored_fitting;

/* `s` is the world's scene. The stored values are used if they are for a scene of the same name, with content of
 * much the same size and place. */
bool fitting_apply(world *w, scene *s, const stored_fitting *stored, problem *p);

#endif

/* What lodbench works out for a level or a --model, and a result stores: a JSON object with any of a scene's "area" and
 * "camera", and the "radius" of a level's contents. */
#ifndef SCENE_DERIVED_H
#define SCENE_DERIVED_H

#include "scene/scene.h"

#define DERIVED_MAX_RADIUS 1e5 /* A route's far views must stay within a scene's coordinates. */

/* Takes the reference, even if it fails. `name` is for messages. Call it once at most. */
bool scene_apply_derived(scene *s, json_t *derived, const char *name, problem *p);

#endif

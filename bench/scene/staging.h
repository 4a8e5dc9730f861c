/* What a scene file says of where things stand and where the camera goes, apart from what they are made of. */
#ifndef SCENE_STAGING_H
#define SCENE_STAGING_H

#include "scene/scene.h"

/* The order of keys and the spelling of numbers make no difference. */
uint64_t scene_staging_hash(const scene *s);

#endif

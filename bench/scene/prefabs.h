#ifndef SCENE_PREFABS_H
#define SCENE_PREFABS_H

#include "scene/scene.h"

/* Reads "prefabs", "landmarks" and "placements", and counts their objects. The meshes must have been read. */
bool prefabs_read(const reader *root, scene *s);

#endif

#ifndef SCENE_MESHES_H
#define SCENE_MESHES_H

#include "scene/scene.h"

/* Reads "meshes" and "model_replaces". No model file is opened, but each must be there. */
bool meshes_read(const reader *root, scene *s);
void meshes_destroy(scene *s);

#endif

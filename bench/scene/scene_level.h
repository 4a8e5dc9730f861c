/* A scene's "level": a glTF or FBX file whose nodes are the scene's objects. */
#ifndef SCENE_SCENE_LEVEL_H
#define SCENE_SCENE_LEVEL_H

#include "scene/scene.h"

/* Reads the key, and opens no file. */
bool scene_level_read(const reader *root, scene_level *level);

/* Once the rest of the scene has been read: loads the level, adds its meshes, and takes its route from an animated
 * camera, unless the scene has one and no camera is named. `owner` is as in asset_def. */
bool scene_level_load(scene *s, const char *owner, const level_choice *choice, problem *p);

void scene_level_destroy(scene_level *level);

#endif

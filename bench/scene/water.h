/* A scene's level water. */
#ifndef SCENE_WATER_H
#define SCENE_WATER_H

#include "base/json.h"

/* It holds only floats, so that its bytes can be hashed. */
typedef struct water {
    float present; /* 1 if the scene has any. */
    float level;
} water;

bool water_read(const reader *root, water *w);

#endif

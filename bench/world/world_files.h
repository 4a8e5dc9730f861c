/* A world's meshes that come from files: its models, its --model and its level. All are loaded before any becomes a
 * model, since each must know where its border meets another's. */
#ifndef WORLD_WORLD_FILES_H
#define WORLD_WORLD_FILES_H

#include "world/world.h"

/* Makes their models and materials. The world's arrays must be there. */
bool world_files_load(const world_def *def, world *w, problem *p);

#endif

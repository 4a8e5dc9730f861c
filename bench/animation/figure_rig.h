/* The generated figure's skeleton and its one clip, "walk". */
#ifndef ANIMATION_FIGURE_RIG_H
#define ANIMATION_FIGURE_RIG_H

#include "animation/rig.h"

/* NULL without memory. */
rig *figure_rig_create(void);

#endif

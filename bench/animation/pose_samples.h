/* The poses that the library is given: every key of every clip, and moments between them. */
#ifndef ANIMATION_POSE_SAMPLES_H
#define ANIMATION_POSE_SAMPLES_H

#include "animation/rig.h"

/* Makes the rig's skin with its poses. It points into the rig. False without memory; destroy it even then. */
bool pose_samples_create(const rig *r, lod_skin *skin);
void pose_samples_destroy(lod_skin *skin);

#endif

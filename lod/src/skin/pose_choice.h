/* Chooses the few poses that stand for all. What harms a simplified mesh is how far neighbouring joints have turned and
 * moved against each other, and how far blend shapes have gone. The worst of that is at the extremes, so each pose is
 * the one furthest from those before it (farthest-point sampling), starting from the bind pose. */
#ifndef LOD_SKIN_POSE_CHOICE_H
#define LOD_SKIN_POSE_CHOICE_H

#include "core/memory.h"

#define LOD_MAX_KEY_POSES 96u

/* Chooses at least one, and stops once every other is close to one of them. */
lod_status lod_choose_poses(const lod_allocator *allocator, const lod_skin *skin, const lod_mesh *mesh,
                            uint32_t chosen[LOD_MAX_KEY_POSES], uint32_t *count);

#endif

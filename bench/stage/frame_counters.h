/* Figures of the frame that a stage selected last. */
#ifndef STAGE_FRAME_COUNTERS_H
#define STAGE_FRAME_COUNTERS_H

#include "stage/stage.h"

/* For the camera, and for all of the shadow maps. */
uint64_t stage_triangles(const stage *s);
uint64_t stage_shadow_triangles(const stage *s);

/* Whether it lacks a cell, or has detail that a worker has yet to replace. */
bool stage_is_late(const stage *s);

/* Adds the frame to a hash. */
uint64_t stage_hash(const stage *s, uint64_t hash);

#endif

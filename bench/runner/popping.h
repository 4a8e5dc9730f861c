/* Popping: the change that LOD alone causes between one frame and the next. */
#ifndef RUNNER_POPPING_H
#define RUNNER_POPPING_H

#include "platform/interrupt.h"
#include "stage/stage.h"

/* Sets `pop` and `pop_max` from this many stretches of consecutive frames, at the scene's own step. It enlarges the
 * stage's buffers, so it comes after timing. */
bool popping_measure(stage *s, uint32_t stretches, const interrupt *stop, method_quality *quality, problem *p);

#endif

/* Popping: the change that LOD alone causes between one frame and the next. */
#ifndef RUN_MEASURE_POPPING_H
#define RUN_MEASURE_POPPING_H

#include "platform/interrupt.h"
#include "stage/stage.h"

/* Sets `pop` and `pop_max` from this many stretches of consecutive frames, at the scene's own step. It enlarges the
 * stage's buffers, so it comes after timing. */
bool popping_measure(stage *s, uint32_t stretches, const interrupt *stop, image_quality *quality, problem *p);

#endif

/* Popping: the change that LOD alone makes to a picture. A frame is drawn with its own detail and with the detail of
 * the frame before, from one camera. */
#ifndef RUN_MEASURE_POPPING_H
#define RUN_MEASURE_POPPING_H

#include "platform/interrupt.h"
#include "stage/stage.h"

typedef struct popping_def {
    uint32_t stretches; /* Of a few frames each, at the scene's own speed. */
    uint32_t samples;
    const interrupt *interrupt;
} popping_def;

typedef struct popping {
    double mean, max; /* Of the worst frames' worst patches. */
    uint32_t frames;  /* In that mean. */
} popping;

/* It leaves the renderer set to judge. */
bool popping_measure(stage *s, const popping_def *def, popping *found, problem *p);

#endif

#ifndef RUN_MEASURE_COUNTERS_H
#define RUN_MEASURE_COUNTERS_H

#include "platform/interrupt.h"
#include "stage/stage.h"

/* Counts the work of a few frames that are spread along the route, and takes it to the mean of a lap's samples. */
bool counters_measure(stage *s, const sample *lap, const interrupt *stop, work_counters *counters, problem *p);

#endif

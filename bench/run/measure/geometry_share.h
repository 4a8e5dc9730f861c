#ifndef RUN_MEASURE_GEOMETRY_SHARE_H
#define RUN_MEASURE_GEOMETRY_SHARE_H

#include "stage/stage.h"

/* Estimates the share of a frame's drawing that does not depend on its pixels, which is the most that less detail could
 * save. It draws a few frames at full size and, with the same triangles, at a quarter of the pixels. */
bool geometry_share_estimate(stage *s, double *share, problem *p);

#endif

/* Counts a frame's work on the CPU, and paints it. */
#ifndef WORK_WORK_COUNT_H
#define WORK_WORK_COUNT_H

#include "render/renderer.h"
#include "results/work.h"

/* Adds the frame's work to `sum`. */
bool work_count(const renderer *r, const drawing *d, frame_work *sum, problem *p);

typedef enum work_view {
    VIEW_TRIANGLE_SIZE,
    VIEW_QUAD_OVERDRAW
} work_view;

/* Makes a picture of the renderer's size. */
bool work_paint(const renderer *r, const drawing *d, work_view shown, image *picture, problem *p);

/* What that picture's colours mean, as a phrase. */
const char *work_legend(work_view shown);

#endif

/* Splits a frame's time between the CPU, geometry and pixels. */
#ifndef RUN_MEASURE_BOTTLENECK_H
#define RUN_MEASURE_BOTTLENECK_H

#include "stage/stage.h"

/* Draws the frame until a GPU's clocks are up: for the first time, or after it has stood idle. */
void bottleneck_warm_up(renderer *r, const drawing *d, bool first);

/* Seconds that the GPU takes over a frame, by a timer query. A software renderer's are by the clock. */
double bottleneck_time_drawing(renderer *r, const drawing *d);

/* Seconds that the CPU takes to submit a frame, with the driver's work: the frame's time with one triangle in each draw
 * and almost no pixels. */
double bottleneck_time_submitting(renderer *r, const drawing *d);

/* Seconds a frame. */
typedef struct frame_split {
    double cpu; /* LOD work and submitting. */
    double geometry, pixels;
    bool overlaps;   /* The CPU works while the GPU draws. */
    double commands; /* What the GPU takes with neither. Without overlap it is a part of the CPU's time. */
} frame_split;

/* It draws a few frames at full size, at a quarter of the pixels, and as bottleneck_time_submitting does. With
 * `lod_seconds` NaN it times the LOD work too. */
bool bottleneck_split(stage *s, double lod_seconds, frame_split *split, problem *p);

/* What the CPU's time is held against. */
double frame_split_drawing(const frame_split *split);

/* "cpu", "geometry" or "pixels". */
const char *frame_split_bound(const frame_split *split);

/* Of the frame's time: the most that less detail could save. */
double frame_split_geometry_share(const frame_split *split);

#endif

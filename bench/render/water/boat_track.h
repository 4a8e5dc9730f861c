/* A boat's loop: a Catmull-Rom spline through its path, measured so that the boat keeps one speed. */
#ifndef RENDER_WATER_BOAT_TRACK_H
#define RENDER_WATER_BOAT_TRACK_H

#include "scene/parts/water.h"

#define BOAT_TRACK_STEPS 32u /* In each span between two points. */

typedef struct boat_track {
    const water_path *path; /* Must outlive the track. */
    uint32_t steps;
    double distances[WATER_MAX_POINTS * BOAT_TRACK_STEPS + 1]; /* From the first point. */
} boat_track;

/* Along x and z. */
typedef struct boat_pose {
    double place[2];
    float heading[2]; /* Unit length. */
} boat_pose;

void boat_track_measure(const water_path *path, boat_track *track);

/* Any distance will do: a negative one lies in the rounds before the start. */
boat_pose boat_track_at(const boat_track *track, double distance);

#endif

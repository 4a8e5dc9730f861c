#include "render/water/boat_track.h"

#include <math.h>

static void spline_at(const water_path *path, double steps, double place[2]) {
    uint32_t count = (uint32_t)path->count, span = (uint32_t)(steps / BOAT_TRACK_STEPS);
    double t = steps / BOAT_TRACK_STEPS - span, u = 1 - t;
    const double weights[4] = {-t * u * u / 2, 1 + t * t * (3 * t - 5) / 2, 1 + u * u * (3 * u - 5) / 2,
                               -u * t * t / 2};
    place[0] = place[1] = 0;
    for (uint32_t i = 0; i < 4; i++)
        for (int axis = 0; axis < 2; axis++)
            place[axis] += weights[i] * path->points[(span + count + i - 1) % count][axis];
}

void boat_track_measure(const water_path *path, boat_track *track) {
    track->path = path;
    track->steps = (uint32_t)path->count * BOAT_TRACK_STEPS;
    track->distances[0] = 0;
    for (uint32_t i = 0; i < track->steps; i++) {
        double from[2], to[2];
        spline_at(path, i, from);
        spline_at(path, i + 1, to);
        track->distances[i + 1] = track->distances[i] + hypot(to[0] - from[0], to[1] - from[1]);
    }
}

boat_pose boat_track_at(const boat_track *track, double distance) {
    const double *marks = track->distances;
    double round = fmax(marks[track->steps], 1e-30);
    distance = fmod(distance, round) + (distance < 0 ? round : 0);
    uint32_t low = 0, high = track->steps;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(marks[middle] <= distance ? &low : &high) = middle;
    }
    double steps = low + fmin((distance - marks[low]) / fmax(marks[high] - marks[low], 1e-30), 1), ahead[2];
    boat_pose pose;
    spline_at(track->path, steps, pose.place);
    spline_at(track->path, steps + 0.01, ahead);
    double angle = atan2(ahead[1] - pose.place[1], ahead[0] - pose.place[0]);
    pose.heading[0] = (float)cos(angle);
    pose.heading[1] = (float)sin(angle);
    return pose;
}

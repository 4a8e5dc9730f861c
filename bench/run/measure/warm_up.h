/* Draws uncounted frames, so that shaders are compiled and a GPU's clocks are up. */
#ifndef RUN_MEASURE_WARM_UP_H
#define RUN_MEASURE_WARM_UP_H

#include "base/problem.h"

#define WARM_UP_ROUTE_FRAMES 30u

/* Draws a round of frames, one of each method. With `advances` they are the next of the route, and else the last again.
 */
typedef bool round_drawer(void *user, bool advances, problem *p);

typedef struct warm_up_rule {
    uint32_t route_frames; /* First these, */
    double window;         /* and then one frame over and over, in windows of so many seconds, */
    double agreement;      /* until the mean times of two differ by less than this share. */
    double least_seconds, most_seconds;
} warm_up_rule;

typedef struct warm_up_outcome {
    uint32_t rounds;
    bool settled;
} warm_up_outcome;

/* For the start of a run, and for a GPU that has stood idle. */
warm_up_rule warm_up_first(bool software);
warm_up_rule warm_up_again(void);

/* `now` gives nanoseconds. */
typedef struct warm_up_def {
    warm_up_rule rule;
    round_drawer *draw;
    int64_t (*now)(void *user);
    void *user;
} warm_up_def;

/* The real one. */
int64_t warm_up_clock(void *unused);

bool warm_up_run(const warm_up_def *def, warm_up_outcome *outcome, problem *p);

#endif

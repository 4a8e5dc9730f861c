#include "run/measure/warm_up.h"

#include <math.h>

#include "platform/clock.h"

int64_t warm_up_clock(void *unused) {
    (void)unused;
    return clock_ns();
}

/* A GPU takes a second or two to raise its clocks. A CPU takes milliseconds. */
warm_up_rule warm_up_first(bool software) {
    return software ? (warm_up_rule){WARM_UP_ROUTE_FRAMES, 0.05, 0.05, 0, 2}
                    : (warm_up_rule){WARM_UP_ROUTE_FRAMES, 0.25, 0.01, 1.5, 10};
}

warm_up_rule warm_up_again(void) {
    return (warm_up_rule){0, 0.1, 0.01, 0, 1};
}

bool warm_up_run(const warm_up_def *def, warm_up_outcome *outcome, problem *p) {
    const warm_up_rule *rule = &def->rule;
    const int64_t start = def->now(def->user);
    double seconds = 0, last = INFINITY;
    *outcome = (warm_up_outcome){0};
    for (; outcome->rounds < rule->route_frames && seconds < rule->most_seconds; outcome->rounds++) {
        if (!def->draw(def->user, true, p))
            return false;
        seconds = (double)(def->now(def->user) - start) / 1e9;
    }
    while (!outcome->settled && seconds < rule->most_seconds) {
        const double from = seconds;
        uint32_t rounds = 0;
        for (; seconds < from + rule->window; rounds++, outcome->rounds++) {
            if (!def->draw(def->user, false, p))
                return false;
            seconds = (double)(def->now(def->user) - start) / 1e9;
        }
        const double mean = (seconds - from) / rounds;
        outcome->settled = seconds >= rule->least_seconds && fabs(mean - last) < rule->agreement * mean;
        last = mean;
    }
    return true;
}

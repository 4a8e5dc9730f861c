#include "run/measure/geometry_share.h"

#include <math.h>

#include "platform/clock.h"

#define BUDGET_SECONDS 1.0

enum {
    FRAMES = 7, /* Visited in steps of three, so that the first few are spread along the route. */
    REPEATS = 3 /* The fastest is the one that the machine disturbed least. */
};

static double time_draw(stage *s, uint32_t divisor) {
    renderer_shrink(s->def.renderer, divisor);
    int64_t start = clock_ns();
    stage_draw(s);
    renderer_wait(s->def.renderer, 0);
    return clock_seconds_since(start);
}

bool geometry_share_estimate(stage *s, double *share, problem *p) {
    int64_t start = clock_ns();
    double whole = 0, quarter = 0;
    for (uint32_t i = 0; i < FRAMES && clock_seconds_since(start) < BUDGET_SECONDS; i++) {
        if (!stage_rewind(s, p) || !stage_select(s, (uint32_t)((3 * i + 1) % FRAMES * (uint64_t)s->frames / FRAMES), p))
            return false;
        double best[2] = {INFINITY, INFINITY};
        for (int repeat = 0; repeat < REPEATS && (repeat == 0 || best[1] < BUDGET_SECONDS / 4); repeat++) {
            best[0] = fmin(best[0], time_draw(s, 2));
            best[1] = fmin(best[1], time_draw(s, 1));
        }
        quarter += best[0];
        whole += best[1];
    }
    /* whole = geometry + pixels, and quarter = geometry + pixels / 4. */
    *share = fmin(fmax((4 * quarter - whole) / (3 * whole), 0), 1);
    return true;
}

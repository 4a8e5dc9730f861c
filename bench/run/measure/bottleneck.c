#include "run/measure/bottleneck.h"

#include <math.h>

#include <glad/gl.h>

#include "platform/clock.h"
#include "run/measure/warm_up.h"

#define BUDGET_SECONDS 1.0

enum {
    FRAMES = 7,  /* Visited in steps of three, so that the first few are spread along the route. */
    REPEATS = 3, /* The fastest is the one that the machine disturbed least. */
    TINY = 64,   /* A divisor that leaves almost no pixels. */
    IN_A_ROW = 8 /* Frames that share the wait for the last. */
};

typedef struct repeated_frame {
    renderer *renderer;
    const drawing *frame;
} repeated_frame;

static bool draw_again(void *user, bool advances, problem *p) {
    (void)advances;
    (void)p;
    const repeated_frame *own = user;
    renderer_draw(own->renderer, own->frame);
    return true;
}

void bottleneck_warm_up(renderer *r, const drawing *d, bool first) {
    if (!r->def.context->software)
        warm_up_run(&(warm_up_def){first ? warm_up_first(false) : warm_up_again(), draw_again, warm_up_clock,
                                   &(repeated_frame){r, d}},
                    &(warm_up_outcome){0}, NULL);
}

double bottleneck_time_drawing(renderer *r, const drawing *d) {
    renderer_wait(r, 0);
    if (r->def.context->software) { /* llvmpipe's queries leave out the vertices, which the calling thread shades. */
        const int64_t start = clock_ns();
        renderer_draw(r, d);
        renderer_wait(r, 0);
        return clock_seconds_since(start);
    }
    GLuint query;
    GLuint64 ns = 0;
    glGenQueries(1, &query);
    renderer_draw(r, d); /* The GPU is busy with this while the timed frame is submitted. */
    glBeginQuery(GL_TIME_ELAPSED, query);
    renderer_draw(r, d);
    glEndQuery(GL_TIME_ELAPSED);
    glFlush();
    renderer_wait(r, 0);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &ns);
    glDeleteQueries(1, &query);
    return (double)ns / 1e9;
}

static void strip(renderer *r, bool stripped) {
    r->one_triangle = stripped;
    renderer_shrink(r, stripped ? TINY : 1);
}

double bottleneck_time_submitting(renderer *r, const drawing *d) {
    const int frames = r->def.context->software ? 1 : IN_A_ROW;
    renderer_wait(r, 0);
    strip(r, true);
    const int64_t start = clock_ns();
    for (int i = 0; i < frames; i++)
        renderer_draw(r, d);
    renderer_wait(r, 0);
    const double seconds = clock_seconds_since(start) / frames;
    strip(r, false);
    return seconds;
}

typedef struct probe_times {
    double whole, quarter;
    double stripped; /* Of drawing: what the GPU spends on commands, or in waiting for them. */
    double submit;
} probe_times;

static probe_times probe(renderer *r, const drawing *d) {
    probe_times best = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int repeat = 0; repeat < REPEATS && (repeat == 0 || best.whole < BUDGET_SECONDS / 4); repeat++) {
        renderer_shrink(r, 2);
        best.quarter = fmin(best.quarter, bottleneck_time_drawing(r, d));
        best.submit = fmin(best.submit, bottleneck_time_submitting(r, d));
        strip(r, true);
        best.stripped = r->def.context->software ? best.submit : fmin(best.stripped, bottleneck_time_drawing(r, d));
        strip(r, false);
        best.whole = fmin(best.whole, bottleneck_time_drawing(r, d));
    }
    return best;
}

bool bottleneck_split(stage *s, double lod_seconds, frame_split *split, problem *p) {
    renderer *r = s->def.renderer;
    int64_t start = clock_ns();
    const bool kept_frames = r->keeps_frames;
    probe_times sum = {0};
    double count = 0, selecting = 0;
    for (uint32_t i = 0; i < FRAMES && clock_seconds_since(start) < BUDGET_SECONDS; i++) {
        const uint32_t frame = (uint32_t)((3 * i + 1) % FRAMES * (uint64_t)s->frames / FRAMES);
        if (!stage_rewind(s, p) || !stage_select(s, frame, p))
            return false;
        const int64_t before = clock_ns(); /* The second time, nothing is left to load. */
        if (isnan(lod_seconds) && !stage_select(s, frame, p))
            return false;
        count++;
        selecting += clock_seconds_since(before);
        const drawing d = stage_drawing(s);
        r->keeps_frames = true;
        if (i == 0) {
            bottleneck_warm_up(r, &d, false);
            start = clock_ns();
        }
        const probe_times own = probe(r, &d);
        r->keeps_frames = kept_frames;
        sum = (probe_times){sum.whole + own.whole, sum.quarter + own.quarter, sum.stripped + own.stripped,
                            sum.submit + own.submit};
    }
    /* whole = stripped + geometry + pixels, and quarter = stripped + geometry + pixels / 4. */
    const double both = fmax(sum.whole - sum.stripped, 0),
                 pixels = fmin(fmax((sum.whole - sum.quarter) * 4 / 3, 0), both);
    *split = (frame_split){(isnan(lod_seconds) ? selecting / count : lod_seconds) + sum.submit / count,
                           (both - pixels) / count, pixels / count, !r->def.context->software, sum.stripped / count};
    return true;
}

double frame_split_drawing(const frame_split *s) {
    return s->geometry + s->pixels + (s->overlaps ? s->commands : 0);
}

const char *frame_split_bound(const frame_split *s) {
    const double drawing_seconds = s->overlaps ? frame_split_drawing(s) : fmax(s->geometry, s->pixels);
    return s->cpu >= drawing_seconds ? "cpu" : s->geometry > s->pixels ? "geometry" : "pixels";
}

double frame_split_geometry_share(const frame_split *s) {
    const double both = frame_split_drawing(s), frame = s->overlaps ? fmax(s->cpu, both) : s->cpu + both;
    return frame > 0 ? s->geometry / frame : 0;
}

#include "run/growth.h"

#include "run/measure/bottleneck.h"

#define ENOUGH 2.0     /* Drawing's time over the CPU's: with less, the frames at the ends of the route would not be. */
#define LEAST_GAIN 1.1 /* In that, for more copies to be worth having. */
#define MOST_CPU 0.05  /* Seconds a frame. */
#define MOST_OBJECTS 2e6
enum {
    PATIENCE = 3 /* Doublings without a gain. At first the pixels may be all that there is to draw. */
};

static bool lay_out(session *s, const run_config *asked, uint32_t copies, problem *p) {
    run_config config = *asked;
    config.settings.copies = copies;
    return session_read(s, &config, p) && session_open(s, p) && session_build(s, p);
}

/* Of the method that comes nearest to being limited by the CPU. */
static bool find_margin(session *s, double *margin, double *cpu, problem *p) {
    *margin = INFINITY;
    *cpu = 0;
    for (uint32_t m = 0; m < s->stage_count; m++) {
        frame_split split;
        if (!bottleneck_split(&s->stages[m], NAN, &split, p))
            return false;
        *margin = lesser(*margin, frame_split_drawing(&split) / split.cpu);
        *cpu = greater(*cpu, split.cpu);
    }
    return true;
}

bool session_grow(session *s, const run_config *asked, problem *p) {
    const uint32_t first = s->config.settings.copies;
    uint32_t copies = first, best = first;
    double margin, cpu;
    if (!session_build(s, p) || !find_margin(s, &margin, &cpu, p))
        return false;
    /* More copies of a streamed scene only make its route longer. */
    for (double best_margin = margin; s->scene.cells.permanent && margin < ENOUGH && cpu < MOST_CPU &&
                                      copies >> PATIENCE < best && 2 * (double)s->world.object_count <= MOST_OBJECTS &&
                                      2 * copies <= SETTINGS_MAX_COPIES;) {
        inform("Trying %s copies...", text_count(copies *= 2).text);
        if (!lay_out(s, asked, copies, p) || !find_margin(s, &margin, &cpu, p))
            return false;
        if (margin > LEAST_GAIN * best_margin || margin >= ENOUGH) {
            best_margin = margin;
            best = copies;
        }
    }
    s->growth = margin >= ENOUGH ? GROWTH_ENOUGH : s->scene.cells.permanent ? GROWTH_STALLED : GROWTH_STREAMED;
    return best == copies || lay_out(s, asked, best, p);
}

#include "run/measure/laps.h"

#include <math.h>

#include "platform/clock.h"
#include "platform/machine.h"
#include "results/summarize.h"
#include "run/measure/progress.h"
#include "run/measure/timing.h"
#include "run/measure/turn_order.h"
#include "run/measure/warm_up.h"

#define DEFAULT_LAPS 3u
#define DEFAULT_SECONDS 5.0
#define DEFAULT_BUDGET 60.0 /* Or the fastest method's five seconds could cost hours of the slowest's. */
#define MAX_LAPS 1000000.0
#define LONG_LAP 10.0     /* Seconds. With shorter laps a verdict waits for the third, which gives steady figures. */
#define IDLE_SECONDS 0.02 /* After so long a GPU may lower its clocks. */
#define GPU_SAVE_NS 5000000000 /* Between saves, since each leaves it idle. */
#define PROBE_SECONDS 1.0      /* For each method. */

/* Methods that take turns within a lap. One with a worker is alone, or that would work on through the others' frames.
 */
typedef struct group {
    uint32_t methods[RESULT_MAX_METHODS];
    uint32_t count;
} group;

typedef struct lap_state {
    laps_def def;
    group groups[RESULT_MAX_METHODS];
    uint32_t group_count;
    progress progress;
    uint32_t expected_laps;
    double seconds[RESULT_MAX_METHODS]; /* Measured so far. */
    uint32_t warm_frame;
    int64_t next_save_ns;
    bool save_failed;
} lap_state;

lap_rule lap_rule_from(uint32_t laps, double duration) {
    if (!laps && duration <= 0)
        return (lap_rule){DEFAULT_LAPS, DEFAULT_SECONDS, DEFAULT_BUDGET};
    return (lap_rule){laps ? laps : 1, duration, 0};
}

uint32_t lap_rule_laps(const lap_rule *rule, double fastest_seconds, double total_seconds) {
    double laps = ceil(rule->seconds / fastest_seconds);
    if (rule->budget > 0)
        laps = fmin(laps, ceil(rule->budget / total_seconds));
    return (uint32_t)fmin(fmax(laps, rule->laps), MAX_LAPS);
}

static bool may_go_on(const lap_state *r, problem *p) {
    const context *window = r->def.stages[0].def.renderer->def.context;
    if (context_closed(window))
        interrupt_request(r->def.interrupt);
    r->def.measured->was_minimised |= context_minimised(window);
    return interrupt_check(r->def.interrupt, p);
}

/* Sets the laps expected from the seconds that each method took for `laps` of them, and returns their sum per lap. */
static double expect_laps(lap_state *r, const double *seconds, double laps) {
    double fastest = INFINITY, total = 0;
    for (uint32_t m = 0; m < r->def.measured->method_count; m++) {
        fastest = fmin(fastest, seconds[m] / laps);
        total += seconds[m] / laps;
    }
    r->expected_laps = r->def.measured->sequential
                           ? (uint32_t)fmin(fmax(r->def.seconds / total, 2), PAIRED_MAX_SEQUENTIAL_LAPS)
                           : lap_rule_laps(&r->def.rule, fastest, total);
    return total;
}

/* A method's mean frame time, from a few frames spread along the route. Drivers compile shaders when they first draw
 * with them, so the first probe counts only if it is the only one. */
static bool probe(const lap_state *r, stage *s, double *mean_seconds, problem *p) {
    static const double places[] = {0, 0.5, 0.25, 0.75, 0.125, 0.625, 0.375, 0.875, 0};
    uint32_t frames = r->def.measured->lap_frames;
    int64_t start = clock_ns();
    double sum = 0;
    for (uint32_t i = 0; i < COUNT_OF(places) && (i == 0 || clock_seconds_since(start) < PROBE_SECONDS + 2 * (i == 1));
         i++) {
        uint32_t frame = (uint32_t)(places[i] * frames);
        sample timed;
        turn t = {s, 1, (frame + 1) % frames, 1, &timed, &(uint64_t){0}, false, false};
        if (!may_go_on(r, p) || !stage_select(s, frame, p) || !timing_take_turn(&t, p))
            return false;
        sum = (i > 1 ? sum : 0) + (double)timed.frame_ns / 1e9;
        *mean_seconds = sum / fmax(i, 1);
    }
    return true;
}

static bool estimate(lap_state *r, problem *p) {
    const measurements *all = r->def.measured;
    double seconds[RESULT_MAX_METHODS] = {0};
    uint32_t slowest = 0;
    for (uint32_t m = 0; m < all->method_count; m++) {
        if (!probe(r, &r->def.stages[m], &seconds[m], p))
            return false;
        slowest = seconds[m] > seconds[slowest] ? m : slowest;
    }
    double lap_seconds = expect_laps(r, seconds, 1.0 / all->lap_frames);
    double total = lap_seconds * (r->expected_laps +
                                  (r->def.warmup == SETTINGS_TIMED_WARMUP ? 0.0 : r->def.warmup) / all->lap_frames);
    if (all->sequential)
        inform("Timing laps of %s frames until the verdict is settled: at most about %s.",
               text_count(all->lap_frames).text, text_duration(total).text);
    else
        inform("Timing %u lap%s of %s frames: estimated time %s.", r->expected_laps, r->expected_laps == 1 ? "" : "s",
               text_count(all->lap_frames).text, text_duration(total).text);
    if (total > 900)
        inform("%s takes %.0f ms a frame. Ctrl-C saves what has been measured; --frames, --laps and --warmup shorten "
               "the run.",
               all->methods[slowest].known.label, 1000 * seconds[slowest]);
    return true;
}

static bool rewind_all(const lap_state *r, problem *p) {
    for (uint32_t m = 0; m < r->def.measured->method_count; m++)
        if (!stage_rewind(&r->def.stages[m], p))
            return false;
    return true;
}

static bool is_software(const lap_state *r) {
    return r->def.stages->def.renderer->def.context->software;
}

/* A frame that is drawn again stays in flight, as in a lap, so that a GPU is under the same load. */
static bool draw_round(void *user, bool advances, problem *p) {
    lap_state *r = user;
    const measurements *all = r->def.measured;
    for (uint32_t m = 0; m < all->method_count; m++) {
        stage *s = &r->def.stages[m];
        turn t = {s, 1, r->warm_frame % all->lap_frames, 1, &(sample){0}, &(uint64_t){0}, false, false};
        if (!may_go_on(r, p) || (advances && !timing_take_turn(&t, p)))
            return false;
        if (!advances)
            stage_draw(s);
        renderer_wait(s->def.renderer, r->def.in_flight - 1);
    }
    r->warm_frame += advances;
    return true;
}

static bool warm_up(lap_state *r, problem *p) {
    const bool is_timed = r->def.warmup == SETTINGS_TIMED_WARMUP;
    warm_up_outcome outcome = {r->def.warmup, true};
    bool ok = rewind_all(r, p) &&
              (!is_timed ||
               warm_up_run(&(warm_up_def){warm_up_first(is_software(r)), draw_round, warm_up_clock, r}, &outcome, p));
    for (uint32_t i = 0; ok && !is_timed && i < r->def.warmup; i++)
        ok = draw_round(r, true, p);
    r->def.measured->known.timed_warmup = is_timed ? outcome.rounds : 0;
    if (ok && !outcome.settled && !is_software(r))
        notes_add(
            r->def.measured->notes,
            "The frame time had not settled when the warm-up ended, so the GPU's clocks may still have been changing.");
    return ok && context_check(p);
}

static bool warm_up_if_idle(lap_state *r, int64_t idle_since, problem *p) {
    return is_software(r) || !r->def.warmup || clock_seconds_since(idle_since) < IDLE_SECONDS ||
           warm_up_run(&(warm_up_def){warm_up_again(), draw_round, warm_up_clock, r}, &(warm_up_outcome){0}, p);
}

static void form_groups(lap_state *r) {
    group *shared = NULL;
    for (uint32_t m = 0; m < r->def.measured->method_count; m++) {
        bool alone = r->def.stages[m].report.uses_worker;
        group *g = alone || !shared ? &r->groups[r->group_count++] : shared;
        g->methods[g->count++] = m;
        shared = alone ? shared : g;
    }
}

/* Each of the group's methods draws the same few frames. */
static bool run_round(lap_state *r, const group *g, uint32_t lap, turn frames, uint64_t *hashes, problem *p) {
    measurements *all = r->def.measured;
    /* Each lap starts one round further on, so that a frame is not always drawn in the same order. */
    uint64_t round = (uint64_t)lap + frames.first_frame / timing_turn_frames(frames.in_flight);
    for (uint32_t place = 0; place < g->count; place++) {
        uint32_t m = g->methods[turn_order(g->count, round, place)];
        method_measurements *measured = &all->methods[m];
        frames.stage = &r->def.stages[m];
        frames.samples = measured->samples + (size_t)lap * all->lap_frames + frames.first_frame;
        frames.hash = &hashes[m];
        frames.follows_own = measured->known.uses_worker && frames.first_frame > 0;
        frames.precedes_own = measured->known.uses_worker && frames.first_frame + frames.frame_count < all->lap_frames;
        if (!may_go_on(r, p) || !timing_take_turn(&frames, p))
            return false;
        for (uint32_t i = 0; i < frames.frame_count; i++)
            r->seconds[m] += (double)frames.samples[i].frame_ns / 1e9;
        measured->known.memory_bytes = fmax(measured->known.memory_bytes, (double)frames.stage->meter.peak);
    }
    return true;
}

static bool start_group(lap_state *r, const group *g, uint32_t lap, problem *p) {
    for (const uint32_t *m = g->methods; m < g->methods + g->count; m++) {
        stage *s = &r->def.stages[*m];
        s->timed = true;
        if (!stage_rewind(s, p))
            return false;
        /* The probes jumped along the route, and they and the rewind may have held more than any frame does. */
        meter_take_peak(&s->meter);
        if (lap == 0)
            r->def.measured->methods[*m].known.memory_bytes = (double)s->meter.bytes;
    }
    return true;
}

/* Frames join the result once every method has drawn them, which is during the lap's last group. */
static bool run_group(lap_state *r, uint32_t lap, uint32_t place, uint64_t *hashes, problem *p) {
    measurements *all = r->def.measured;
    const group *g = &r->groups[turn_order(r->group_count, lap, place)];
    uint32_t step = timing_turn_frames(r->def.in_flight);
    bool ok = start_group(r, g, lap, p);
    for (uint32_t first = 0; ok && first < all->lap_frames; first += step) {
        turn frames = {.in_flight = r->def.in_flight,
                       .first_frame = first,
                       .frame_count = all->lap_frames - first < step ? all->lap_frames - first : step};
        ok = run_round(r, g, lap, frames, hashes, p);
        all->frame_count += ok && place + 1 == r->group_count ? frames.frame_count : 0;
        double share = (double)(first + frames.frame_count) / all->lap_frames;
        progress_update(&r->progress, lap + (place + share) / r->group_count, r->expected_laps);
    }
    for (const uint32_t *m = g->methods; m < g->methods + g->count; m++) {
        stage_drain(&r->def.stages[*m]);
        r->def.stages[*m].timed = false;
    }
    return ok;
}

static bool run_lap(lap_state *r, uint32_t lap, problem *p) {
    measurements *all = r->def.measured;
    uint64_t hashes[RESULT_MAX_METHODS] = {0};
    if (!measurements_reserve_lap(all, p))
        return false;
    for (uint32_t place = 0; place < r->group_count; place++)
        if (!run_group(r, lap, place, hashes, p))
            return false;
    for (uint32_t m = 0; m < all->method_count; m++) {
        if (lap == 0)
            all->methods[m].work_hash = hashes[m];
        all->methods[m].laps_differ |= hashes[m] != all->methods[m].work_hash;
    }
    return context_check(p);
}

/* A full disk does not stop the run: the table is still worth having, and there may be room by the end. */
static void save_lap(lap_state *r) {
    int64_t start = clock_ns();
    if (start < r->next_save_ns)
        return;
    problem failure;
    summary so_far;
    bool saved = summarize(r->def.measured, &so_far, &failure) &&
                 result_folder_save(r->def.folder, r->def.measured, &so_far, &failure);
    summary_destroy(&so_far);
    /* Laps that are shorter than a save are saved several at a time, or saving would be most of the run. */
    r->next_save_ns = 2 * clock_ns() - start + (is_software(r) ? 0 : GPU_SAVE_NS);
    if (saved || r->save_failed)
        return;
    progress_clear(&r->progress);
    inform("warning: %s; measuring goes on", failure.message);
    r->save_failed = true;
}

static void note_short_methods(const lap_state *r) {
    const measurements *all = r->def.measured;
    for (uint32_t m = 0; m < all->method_count; m++)
        if (r->seconds[m] < r->def.rule.seconds)
            notes_add(all->notes,
                      "%s was measured for only %s, to keep the run short; --duration sets a time for every method.",
                      all->methods[m].known.label, text_duration(r->seconds[m]).text);
}

static void note_other_processes(measurements *all, cpu_times before) {
    cpu_times after = machine_cpu_times();
    double total = after.total - before.total;
    if (total < 1) /* The kernel counts in hundredths of a second. */
        return;
    all->known.other_cpu_share = fmax(0, (after.others - before.others) / total);
    if (all->known.other_cpu_share > RESULT_BUSY_SHARE)
        notes_add(all->notes,
                  "Other processes took %.0f%% of the CPU during the laps. Ratios suffer less than rates and "
                  "lows; stop them, or add laps.",
                  100 * all->known.other_cpu_share);
}

/* Ends the laps at this one if there is a verdict. More of them would not help a method that is late. */
static bool look_for_verdict(lap_state *r, uint32_t laps, double lap_seconds, problem *p) {
    if (!paired_is_look(laps) || (laps < RESULT_STEADY_LAPS && lap_seconds < LONG_LAP))
        return true;
    summary so_far;
    bool ok = summarize(r->def.measured, &so_far, p);
    if (ok) {
        paired_ratio ratio = summary_verdict(&so_far)->ratio;
        double limit = r->def.slowdown_limit;
        if (ratio.late || (paired_verdict(ratio) != VERDICT_UNCLEAR && (limit < ratio.low || limit >= ratio.high)))
            r->expected_laps = laps;
    }
    summary_destroy(&so_far);
    return ok;
}

bool laps_run(const laps_def *def, problem *p) {
    lap_state r = {.def = *def};
    form_groups(&r);
    bool ok = estimate(&r, p) && warm_up(&r, p);
    r.progress = progress_start();
    cpu_times before = machine_cpu_times();
    for (uint32_t lap = 0; ok && lap < r.expected_laps; lap++) {
        ok = run_lap(&r, lap, p);
        if (ok) {
            const int64_t end = clock_ns();
            double lap_seconds = expect_laps(&r, r.seconds, lap + 1);
            ok = !def->measured->sequential || look_for_verdict(&r, lap + 1, lap_seconds, p);
            save_lap(&r);
            ok = ok && (lap + 1 >= r.expected_laps || warm_up_if_idle(&r, end, p));
        }
    }
    progress_clear(&r.progress);
    if (ok && !def->measured->sequential)
        note_short_methods(&r);
    note_other_processes(def->measured, before);
    if (def->measured->was_minimised)
        notes_add(def->measured->notes, "The window was minimised during the run. It was still drawn at --size, "
                                        "but a driver may then skip or delay showing it.");
    return ok;
}

#include "run/measure/equal_quality.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"
#include "run/measure/bottleneck.h"
#include "run/measure/timing.h"

#define MIN_PIXEL_ERROR 0.001
#define CLOSE_ENOUGH 0.01 /* The search aims closer than it must, so that the leeway favours neither side. */
#define SLOPE_STEP 1.4    /* Slopes are taken over this factor in the pixel error. */
#define LEAST_SLOPE 0.2   /* Of FLIP against the pixel error, both as logarithms. Less is chance. */
#define LEAST_SHARE 0.25  /* Of geometry in the frame. Its estimate is rough, and must not make the margin vanish. */
#define SMALL_MARGIN 0.01 /* It leaves room for timing noise within `same`. */

enum {
    MAX_TRIES = 14,
    PILOT_FRAMES = 40
};

typedef struct searcher {
    quality_pass *pass;
    stage *candidate, *baseline;
    double *target, *best, *tried; /* Each frame's FLIP. */
} searcher;

typedef struct attempt {
    double pixel_error, flip;
} attempt;

static double mean_of(const searcher *s, const double *flips) {
    double sum = 0;
    for (uint32_t i = 0; i < s->pass->frame_count; i++)
        sum += flips[i];
    return sum / s->pass->frame_count;
}

static bool try_error(const searcher *s, attempt *a, problem *p) {
    s->candidate->pixel_error = (float)a->pixel_error;
    bool ok = image_quality_flips(s->pass, s->candidate, s->tried, p);
    a->flip = mean_of(s, s->tried);
    return ok;
}

/* From the nearest attempts with too little error and too much, whose pixel_error is negative until there is one. FLIP
 * goes roughly as a power of the pixel error. */
static double next_pixel_error(attempt under, attempt over, double target) {
    double next;
    if (over.pixel_error < 0)
        next = fmax(under.pixel_error, MIN_PIXEL_ERROR) * fmin(fmax(pow(target / under.flip, 2), 1.02), 8);
    else if (under.pixel_error <= 0)
        next = over.pixel_error * fmax(fmin(pow(target / over.flip, 2), 0.98), 0.125);
    else
        next = under.pixel_error * pow(over.pixel_error / under.pixel_error,
                                       fmin(fmax(log(target / under.flip) / log(over.flip / under.flip), 0.1), 0.9));
    char digits[32];
    snprintf(digits, sizeof digits, "%.3g", fmin(next, SETTINGS_MAX_PIXEL_ERROR));
    return next >= MIN_PIXEL_ERROR ? strtod(digits, NULL) : 0;
}

/* From the match's pixel error. */
static bool search(const searcher *s, match *found, problem *p) {
    attempt under = {-1, 0}, over = {-1, 0}, best = {found->pixel_error, INFINITY}, next = best;
    bool ok = image_quality_flips(s->pass, s->baseline, s->target, p);
    double target = mean_of(s, s->target);
    for (int tries = 0; ok && target > 0 && tries < MAX_TRIES; tries++) {
        ok = try_error(s, &next, p);
        if (fabs(next.flip - target) < fabs(best.flip - target)) {
            best = next;
            memcpy(s->best, s->tried, s->pass->frame_count * sizeof *s->best);
        }
        *(next.flip < target ? &under : &over) = next;
        next.pixel_error = next_pixel_error(under, over, target);
        if (fabs(best.flip - target) <= CLOSE_ENOUGH * target || next.pixel_error == under.pixel_error ||
            next.pixel_error == over.pixel_error)
            break;
    }
    *found = (match){best.pixel_error, {best.flip, target}, 0, 0};
    return ok;
}

static bool count_triangles(const searcher *s, double pixel_error, double *mean, problem *p) {
    s->candidate->pixel_error = (float)pixel_error;
    return image_quality_triangles(s->pass, s->candidate, mean, p);
}

/* How the candidate's frame time changes with its FLIP, both as logarithms, without the sign. */
static bool find_slope(const searcher *s, const match *found, double *slope, problem *p) {
    attempt coarser = {SLOPE_STEP * found->pixel_error, 0};
    double triangles;
    frame_split split;
    s->candidate->pixel_error = (float)found->pixel_error;
    if (!bottleneck_split(s->candidate, 0, &split, p) || !try_error(s, &coarser, p) ||
        !count_triangles(s, coarser.pixel_error, &triangles, p))
        return false;
    *slope = fmax(frame_split_geometry_share(&split), LEAST_SHARE) *
             fabs(log(fmax(found->triangles, 1) / fmax(triangles, 1))) /
             fmax(log(coarser.flip / found->flips[0]), LEAST_SLOPE * log(SLOPE_STEP));
    return true;
}

/* The least difference in time that a few frames show for sure, as a logarithm. */
static bool find_least_effect(const searcher *s, const match *found, double *effect, problem *p) {
    stage *const stages[2] = {s->candidate, s->baseline};
    double times[2][PILOT_FRAMES];
    s->candidate->pixel_error = (float)found->pixel_error;
    for (uint32_t i = 0; i < 2 * PILOT_FRAMES; i++) {
        uint32_t index = i / 2, side = (i + index) % 2,
                 frame = (uint32_t)((uint64_t)index * s->candidate->frames / PILOT_FRAMES);
        sample timed;
        if (!interrupt_check(s->pass->interrupt, p) || (index == 0 && !stage_rewind(stages[side], p)) ||
            (frame > stages[side]->next_frame && !stage_seek(stages[side], frame - 1, p)) ||
            !timing_take_turn(&(turn){stages[side], 1, frame, 1, &timed, &(uint64_t){0}, false, false}, p))
            return false;
        times[side][index] = (double)timed.frame_ns;
    }
    paired_ratio r;
    if (!paired_compare(&(paired_times){times[0], times[1], PILOT_FRAMES, PILOT_FRAMES, false}, &r))
        return FAIL_MEMORY(p);
    *effect = fmax(log(r.low), -log(r.high));
    return true;
}

static bool has_room_to_triple(const quality_pass *pass) {
    const renderer_def *target = &pass->reference->def.renderer->def;
    return pass->frame_count < pass->reference->frames &&
           3.0 * pass->frame_count * target->width * target->height * sizeof(pixel) <= REFERENCES_MAX_BYTES;
}

static bool settle(const searcher *s, double seconds, match *found, problem *p) {
    quality_pass *pass = s->pass;
    double slope = NAN, effect = NAN;
    for (int64_t start = clock_ns();;) {
        if (!search(s, found, p) || !count_triangles(s, found->pixel_error, &found->triangles, p))
            return false;
        if (!(fabs(found->flips[0] - found->flips[1]) <= RESULT_MATCH_SHARE * found->flips[1]))
            return true;
        double doubt = paired_sample_margin(s->best, s->target, pass->frame_count, pass->reference->frames);
        if (doubt > 0 && isnan(slope) && !find_slope(s, found, &slope, p))
            return false;
        found->margin = doubt > 0 ? slope * doubt : 0;
        if (found->margin <= SMALL_MARGIN || 4 * clock_seconds_since(start) > seconds || !has_room_to_triple(pass))
            return true;
        if (isnan(effect) && !find_least_effect(s, found, &effect, p))
            return false;
        if (found->margin < effect)
            return true;
        pass->frame_count =
            3 * pass->frame_count < pass->reference->frames ? 3 * pass->frame_count : pass->reference->frames;
        inform("The match is uncertain by %.1f%% in time, so it is made again on %u frames...", 100 * found->margin,
               pass->frame_count);
    }
}

bool equal_quality_find(quality_pass *pass, stage *candidate, stage *baseline, double seconds, match *found,
                        problem *p) {
    size_t frames = pass->reference->frames;
    double *flips = calloc(frames, 3 * sizeof *flips), own = candidate->def.spec->common[SPEC_PIXEL_ERROR];
    *found = (match){.pixel_error = own};
    bool ok = flips ? settle(&(searcher){pass, candidate, baseline, flips, flips + frames, flips + 2 * frames}, seconds,
                             found, p)
                    : FAIL_MEMORY(p);
    candidate->pixel_error = (float)own;
    free(flips);
    return ok;
}

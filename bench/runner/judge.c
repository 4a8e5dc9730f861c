#include "runner/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/files.h"
#include "platform/machine.h"
#include "quality/flip.h"

#define MIN_PIXEL_ERROR 0.001
#define CLOSE_ENOUGH 0.01 /* The search aims closer than it must, so that the leeway favours neither side. */

enum {
    MAX_TRIES = 14
};

/* A method's worst frame so far. */
typedef struct exhibit {
    image picture, reference;
} exhibit;

/* The middles of equal stretches of the lap. */
static uint32_t judged_frame(const judge *j, uint32_t index) {
    return (uint32_t)((2 * (uint64_t)index + 1) * j->reference->frames / (2 * (uint64_t)j->frame_count));
}

static bool photograph(const judge *j, stage *s, uint32_t index, image *picture, problem *p) {
    if (!interrupt_check(j->interrupt, p) || (index == 0 && !stage_rewind(s, p)) ||
        !stage_seek(s, judged_frame(j, index), p))
        return false;
    renderer *r = s->def.renderer;
    r->marks_objects = true;
    stage_draw(s);
    bool ok = renderer_read(r, picture, p);
    r->marks_objects = false;
    return ok;
}

/* Indices must go up from 0. */
static const image *find_reference(judge *j, uint32_t index, problem *p) {
    if (!j->references)
        j->references = calloc(j->frame_count, sizeof *j->references);
    if (!j->references) {
        problem_set(p, STATUS_MACHINE, "out of memory");
        return NULL;
    }
    image *slot = &j->references[j->keeps_references ? index : 0];
    if (j->keeps_references && slot->pixels)
        return slot;
    int64_t start = clock_ns();
    if (!photograph(j, j->reference, index, slot, p))
        return NULL;
    j->covered_pixels = (index ? j->covered_pixels : 0) + j->reference->def.renderer->covered_pixels;
    double seconds = clock_seconds_since(start) * j->frame_count;
    if (index == 0 && seconds > 20)
        inform("Drawing %u reference frames under full: estimated time %s. --quality-frames sets how many.",
               j->frame_count, text_duration(seconds).text);
    return slot;
}

/* Against the reference that was found last. Leaves the stage's own frame in `picture`. */
static bool score_frame(const judge *j, stage *s, uint32_t index, image *picture, double *flip, problem *p) {
    const image *reference = &j->references[j->keeps_references ? index : 0];
    flip_score score;
    if (!photograph(j, s, index, picture, p) ||
        !flip_compare(&(flip_def){reference, picture, NULL, machine_parallel()}, &score, p))
        return false;
    *flip = score.mean;
    return true;
}

static bool keep_exhibit(exhibit *e, image *picture, const image *reference, problem *p) {
    if (!e->reference.pixels && !image_create(reference->width, reference->height, &e->reference, p))
        return false;
    memcpy(e->reference.pixels, reference->pixels, (size_t)reference->width * reference->height * sizeof(pixel));
    image spare = e->picture;
    e->picture = *picture;
    *picture = spare;
    return true;
}

static bool save_exhibit(const exhibit *e, const char *folder, const char *stem, problem *p) {
    static const char *const endings[] = RESULT_IMAGE_ENDINGS;
    image map = {0};
    const image *pictures[] = {&e->picture, &e->reference, &map};
    bool ok = flip_compare(&(flip_def){&e->reference, &e->picture, &map, machine_parallel()}, &(flip_score){0}, p);
    for (size_t i = 0; ok && i < COUNT_OF(pictures); i++) {
        char name[128], path[PATH_SIZE];
        snprintf(name, sizeof name, "%s%s", stem, endings[i]);
        ok = path_join(path, folder, name, p) && image_save_png(path, pictures[i], p);
    }
    image_destroy(&map);
    return ok;
}

static bool score_methods(judge *j, stage *stages, result *r, exhibit *exhibits, problem *p) {
    image picture = {0};
    bool ok = true;
    for (uint32_t index = 0; ok && index < j->frame_count; index++) {
        const image *reference = find_reference(j, index, p);
        ok = reference != NULL;
        for (uint32_t m = 0; ok && m < r->method_count; m++) {
            method_quality *q = &r->methods[m].quality;
            double flip = 0;
            ok = score_frame(j, &stages[m], index, &picture, &flip, p);
            q->flip_mean += flip / j->frame_count;
            q->coverage += (double)stages[m].def.renderer->covered_pixels;
            if (ok && (index == 0 || flip > q->flip_max)) {
                q->flip_max = flip;
                q->worst_frame = judged_frame(j, index);
                ok = keep_exhibit(&exhibits[m], &picture, reference, p);
            }
        }
    }
    for (method_result *m = r->methods; m < r->methods + r->method_count; m++)
        m->quality.coverage = j->covered_pixels ? m->quality.coverage / (double)j->covered_pixels : 1;
    image_destroy(&picture);
    return ok;
}

bool judge_methods(judge *j, stage *stages, result *r, const char *folder, problem *p) {
    exhibit exhibits[RESULT_MAX_METHODS] = {0};
    bool ok = score_methods(j, stages, r, exhibits, p);
    for (uint32_t m = 0; m < r->method_count; m++) {
        method_quality *q = &r->methods[m].quality;
        snprintf(q->image_stem, sizeof q->image_stem, "worst-%u-%s", m + 1, r->methods[m].name);
        problem failure;
        if (ok && !save_exhibit(&exhibits[m], folder, q->image_stem, &failure)) {
            inform("warning: %s", failure.message);
            q->image_stem[0] = '\0';
        }
        image_destroy(&exhibits[m].picture);
        image_destroy(&exhibits[m].reference);
    }
    return ok;
}

static bool mean_flip(judge *j, stage *s, double *mean, problem *p) {
    image picture = {0};
    bool ok = true;
    *mean = 0;
    for (uint32_t index = 0; ok && index < j->frame_count; index++) {
        const image *reference = find_reference(j, index, p);
        double flip = 0;
        ok = reference && score_frame(j, s, index, &picture, &flip, p);
        *mean += flip / j->frame_count;
    }
    image_destroy(&picture);
    return ok;
}

typedef struct attempt {
    double pixel_error, flip;
} attempt;

/* From the nearest attempts with too little error and too much, whose pixel_error is negative until there is one. FLIP
 * goes roughly as a power of the pixel error. */
static double next_pixel_error(attempt under, attempt over, double target) {
    double next;
    if (over.pixel_error < 0)
        next = fmax(under.pixel_error, MIN_PIXEL_ERROR) * fmin(fmax(pow(target / under.flip, 2), 1.05), 8);
    else if (under.pixel_error <= 0)
        next = over.pixel_error * fmax(fmin(pow(target / over.flip, 2), 0.95), 0.125);
    else
        next = under.pixel_error * pow(over.pixel_error / under.pixel_error,
                                       fmin(fmax(log(target / under.flip) / log(over.flip / under.flip), 0.2), 0.8));
    char digits[32];
    snprintf(digits, sizeof digits, "%.3g", fmin(next, SPEC_MAX_PIXEL_ERROR));
    return next >= MIN_PIXEL_ERROR ? strtod(digits, NULL) : 0;
}

bool judge_match(judge *j, stage *candidate, stage *baseline, match *found, problem *p) {
    double target, own = candidate->def.spec->common[SPEC_PIXEL_ERROR];
    attempt under = {-1, 0}, over = {-1, 0}, best = {own, INFINITY}, next = best;
    bool ok = mean_flip(j, baseline, &target, p);
    for (int tries = 0; ok && target > 0 && tries < MAX_TRIES; tries++) {
        candidate->pixel_error = (float)next.pixel_error;
        ok = mean_flip(j, candidate, &next.flip, p);
        if (fabs(next.flip - target) < fabs(best.flip - target))
            best = next;
        *(next.flip < target ? &under : &over) = next;
        next.pixel_error = next_pixel_error(under, over, target);
        if (fabs(best.flip - target) <= CLOSE_ENOUGH * target || next.pixel_error == under.pixel_error ||
            next.pixel_error == over.pixel_error)
            break;
    }
    candidate->pixel_error = (float)own;
    *found = (match){best.pixel_error, {best.flip, target}};
    return ok;
}

void judge_destroy(judge *j) {
    for (uint32_t i = 0; j->references && i < j->frame_count; i++)
        image_destroy(&j->references[i]);
    free(j->references);
    j->references = NULL;
}

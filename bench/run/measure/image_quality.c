#include "run/measure/image_quality.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "quality/flip.h"
#include "run/measure/popping.h"

#define MIN_PIXEL_ERROR 0.001
#define CLOSE_ENOUGH 0.01 /* The search aims closer than it must, so that the leeway favours neither side. */

enum {
    MAX_TRIES = 14
};

/* A method's worst frame so far. */
typedef struct worst_frame {
    image picture, reference;
} worst_frame;

/* The middles of equal stretches of the lap. */
static uint32_t measured_frame(const quality_pass *pass, uint32_t index) {
    return (uint32_t)((2 * (uint64_t)index + 1) * pass->reference->frames / (2 * (uint64_t)pass->frame_count));
}

static bool render_frame(const quality_pass *pass, stage *s, uint32_t index, image *picture, problem *p) {
    if (!interrupt_check(pass->interrupt, p) || (index == 0 && !stage_rewind(s, p)) ||
        !stage_seek(s, measured_frame(pass, index), p))
        return false;
    renderer *r = s->def.renderer;
    r->marks_objects = true;
    stage_draw(s);
    bool ok = renderer_read(r, picture, p);
    r->marks_objects = false;
    return ok;
}

/* Indices must go up from 0. */
static const image *find_reference(quality_pass *pass, uint32_t index, problem *p) {
    if (!pass->references)
        pass->references = calloc(pass->frame_count, sizeof *pass->references);
    if (!pass->references) {
        problem_set(p, STATUS_MACHINE, "out of memory");
        return NULL;
    }
    image *slot = &pass->references[pass->keeps_references ? index : 0];
    if (pass->keeps_references && slot->pixels)
        return slot;
    int64_t start = clock_ns();
    if (!render_frame(pass, pass->reference, index, slot, p))
        return NULL;
    pass->covered_pixels = (index ? pass->covered_pixels : 0) + pass->reference->def.renderer->covered_pixels;
    double seconds = clock_seconds_since(start) * pass->frame_count;
    if (index == 0 && seconds > 20)
        inform("Drawing %u reference frames under full: estimated time %s. --quality-frames sets how many.",
               pass->frame_count, text_duration(seconds).text);
    return slot;
}

/* Against the reference that was found last. Leaves the stage's own frame in `picture`. */
static bool score_frame(const quality_pass *pass, stage *s, uint32_t index, image *picture, double *flip, problem *p) {
    const image *reference = &pass->references[pass->keeps_references ? index : 0];
    const mesh_errors *e = &pass->mesh_errors;
    flip_score score;
    if (e->errors)
        memset(e->errors, 0, (size_t)reference->width * reference->height * sizeof *e->errors);
    if (!render_frame(pass, s, index, picture, p) ||
        !flip_compare(&(flip_def){reference, picture, NULL, machine_parallel(), e->errors}, &score, p))
        return false;
    *flip = score.mean;
    return true;
}

static bool keep_worst_frame(worst_frame *e, image *picture, const image *reference, problem *p) {
    if (!e->reference.pixels && !image_create(reference->width, reference->height, &e->reference, p))
        return false;
    memcpy(e->reference.pixels, reference->pixels, (size_t)reference->width * reference->height * sizeof(pixel));
    image spare = e->picture;
    e->picture = *picture;
    *picture = spare;
    return true;
}

static bool save_worst_frame(const worst_frame *e, const char *folder, const picture_names *names, problem *p) {
    image map = {0};
    const image *pictures[] = {&e->picture, &e->reference, &map};
    const char *const files[] = {names->method, names->reference, names->flip};
    bool ok =
        flip_compare(&(flip_def){&e->reference, &e->picture, &map, machine_parallel(), NULL}, &(flip_score){0}, p);
    char path[PATH_SIZE];
    for (size_t i = 0; ok && i < COUNT_OF(pictures); i++)
        ok = path_join(path, folder, files[i], p) && image_save_png(path, pictures[i], p);
    image_destroy(&map);
    return ok;
}

/* A search may have left the reference's stage at any frame. */
static bool draw_reference_meshes(quality_pass *pass, uint32_t index, problem *p) {
    return !pass->mesh_errors.sums || (stage_select(pass->reference, measured_frame(pass, index), p) &&
                                       mesh_picture_draw(pass->reference, &pass->mesh_errors.reference, p));
}

static bool share_out_error(mesh_errors *e, stage *s, uint32_t method, const image *reference, const image *picture,
                            problem *p) {
    if (!mesh_picture_draw(s, &e->own, p))
        return false;
    mesh_errors_add(e, method, reference, picture);
    return true;
}

static bool score_methods(quality_pass *pass, stage *stages, uint32_t count, image_quality *found,
                          worst_frame *worst_frames, problem *p) {
    image picture = {0};
    bool ok = true;
    for (uint32_t index = 0; ok && index < pass->frame_count; index++) {
        const image *reference = find_reference(pass, index, p);
        ok = reference && draw_reference_meshes(pass, index, p);
        for (uint32_t m = 0; ok && m < count; m++) {
            image_quality *q = &found[m];
            double flip = 0;
            ok = score_frame(pass, &stages[m], index, &picture, &flip, p);
            q->flip_mean += flip / pass->frame_count;
            q->coverage += (double)stages[m].def.renderer->covered_pixels;
            ok = ok && (flip == 0 || !pass->mesh_errors.sums ||
                        share_out_error(&pass->mesh_errors, &stages[m], m, reference, &picture, p));
            if (ok && (index == 0 || flip > q->flip_max)) {
                q->flip_max = flip;
                q->worst_frame = measured_frame(pass, index);
                ok = keep_worst_frame(&worst_frames[m], &picture, reference, p);
            }
        }
    }
    for (image_quality *q = found; q < found + count; q++)
        q->coverage = pass->covered_pixels ? q->coverage / (double)pass->covered_pixels : 1;
    image_destroy(&picture);
    return ok;
}

bool image_quality_measure(quality_pass *pass, stage *stages, measurements *all, const char *folder, problem *p) {
    worst_frame worst_frames[RESULT_MAX_METHODS] = {0};
    image_quality found[RESULT_MAX_METHODS] = {0};
    bool ok = score_methods(pass, stages, all->method_count, found, worst_frames, p);
    for (uint32_t m = 0; m < all->method_count; m++) {
        const char *name = all->methods[m].known.name;
        schema_memory *memory = &all->known.memory;
        picture_names names = {schema_keep(memory, json_sprintf("worst-%u-%s.png", m + 1, name)),
                               schema_keep(memory, json_sprintf("worst-%u-%s-reference.png", m + 1, name)),
                               schema_keep(memory, json_sprintf("worst-%u-%s-flip.png", m + 1, name))};
        problem failure;
        if (ok && save_worst_frame(&worst_frames[m], folder, &names, &failure))
            found[m].images = names;
        else if (ok)
            inform("warning: %s", failure.message);
        image_destroy(&worst_frames[m].picture);
        image_destroy(&worst_frames[m].reference);
    }
    for (uint32_t m = 0; ok && m < all->method_count; m++)
        ok = popping_measure(&stages[m], pass->stretches, pass->interrupt, &found[m], p);
    for (uint32_t m = 0; ok && m < all->method_count; m++)
        all->methods[m].known.quality = found[m];
    return ok;
}

static bool mean_flip(quality_pass *pass, stage *s, double *mean, problem *p) {
    image picture = {0};
    bool ok = true;
    *mean = 0;
    for (uint32_t index = 0; ok && index < pass->frame_count; index++) {
        const image *reference = find_reference(pass, index, p);
        double flip = 0;
        ok = reference && score_frame(pass, s, index, &picture, &flip, p);
        *mean += flip / pass->frame_count;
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
    snprintf(digits, sizeof digits, "%.3g", fmin(next, SETTINGS_MAX_PIXEL_ERROR));
    return next >= MIN_PIXEL_ERROR ? strtod(digits, NULL) : 0;
}

bool image_quality_match(quality_pass *pass, stage *candidate, stage *baseline, match *found, problem *p) {
    double target, own = candidate->def.spec->common[SPEC_PIXEL_ERROR];
    attempt under = {-1, 0}, over = {-1, 0}, best = {own, INFINITY}, next = best;
    bool ok = mean_flip(pass, baseline, &target, p);
    for (int tries = 0; ok && target > 0 && tries < MAX_TRIES; tries++) {
        candidate->pixel_error = (float)next.pixel_error;
        ok = mean_flip(pass, candidate, &next.flip, p);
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

void image_quality_destroy(quality_pass *pass) {
    for (uint32_t i = 0; pass->references && i < pass->frame_count; i++)
        image_destroy(&pass->references[i]);
    mesh_errors_destroy(&pass->mesh_errors);
    free(pass->references);
    pass->references = NULL;
}

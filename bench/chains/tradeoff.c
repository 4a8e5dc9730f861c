#include "chains/tradeoff.h"

#include "platform/machine.h"
#include "quality/flip.h"

#define NEAREST_GAP 0.25
#define LEAST_DIAMETER 8.0 /* Pixels, at one of error. */
#define HIDING_GAP 25.0    /* Copies stand evenly on the ground, and beyond this they mostly hide each other. */
#define STEP 2.5
#define PIXELS_IN_A_STEP 120000.0 /* Smaller pictures get more views, up to so many pixels. */
enum {
    RINGS_IN_AN_OCTAVE = 8,
    HALVINGS = 6
};

field field_create(const viewing *v) {
    const double furthest = 2 * viewing_focal_length(v) / (LEAST_DIAMETER * sqrt(greater(v->pixel_error, 1)));
    field f = {.count = (uint32_t)lesser(RINGS_IN_AN_OCTAVE * log2(greater(furthest, 4) / NEAREST_GAP), MAX_RINGS)};
    double copies = 0, pixels = 0;
    for (uint32_t i = 0; i < f.count; i++) {
        ring *own = &f.rings[i];
        own->gap = NEAREST_GAP * exp2((i + 0.5) / RINGS_IN_AN_OCTAVE);
        copies += own->copies = own->gap * (1 + own->gap) / (1 + pow(own->gap / HIDING_GAP, 2));
        pixels += own->pixels = own->copies / pow(1 + own->gap, 2);
    }
    for (ring *own = f.rings; own < f.rings + f.count; own++)
        *own = (ring){own->gap, own->copies / copies, own->pixels / pixels};
    return f;
}

void tradeoff_reference_destroy(tradeoff_reference *reference) {
    for (uint32_t i = 0; i < TRADEOFF_STEPS * TRADEOFF_VIEWS; i++)
        image_destroy(&reference->pictures[i / TRADEOFF_VIEWS][i % TRADEOFF_VIEWS]);
}

static bool measure_step(tradeoff_reference *reference, const exhibit *e, uint32_t step, double *flip, problem *p) {
    turntable *t = reference->table;
    const double distance = 1 + pow(STEP, step), side = turntable_view_at(t, distance, 0, false).side;
    const uint32_t views = (uint32_t)clamp(PIXELS_IN_A_STEP / (side * side), 2, TRADEOFF_VIEWS);
    image own = {0};
    double sum = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < views; i++) {
        const turntable_view view = turntable_view_at(t, distance, step * (TRADEOFF_VIEWS + 1) + i, false);
        image *full = &reference->pictures[step][i];
        double covered = 0;
        flip_score score = {0};
        ok = (full->pixels || turntable_draw(t, reference->full, &view, full, &covered, p)) &&
             turntable_draw(t, e, &view, &own, NULL, p) &&
             flip_compare(&(flip_def){full, &own, NULL, machine_parallel(), NULL}, &score, p);
        reference->covered[step] += covered;
        sum += score.mean * side * side;
    }
    image_destroy(&own);
    /* A view may show little of the model, or miss it. */
    *flip = sum / greater(reference->covered[step], 0.02 * views * side * side);
    return ok;
}

bool tradeoff_level_flip(tradeoff_reference *reference, judged_level *level, double gap, double *flip, problem *p) {
    const double place = clamp(log(gap) / log(STEP), 0, TRADEOFF_STEPS - 1);
    *flip = 0;
    for (uint32_t step = (uint32_t)place; level->exhibit && step < place + 1; step++) {
        double own = level->flips[step] - 1;
        if (own < 0 && !measure_step(reference, level->exhibit, step, &own, p))
            return false;
        level->flips[step] = own + 1;
        *flip += (level->flips[step] - 1) * (1 - fabs(place - step));
    }
    return true;
}

bool tradeoff_measure(tradeoff_reference *reference, judged_chain c, tradeoff_point *point, problem *p) {
    const viewing *v = &reference->table->viewing;
    const field f = field_create(v);
    *point = (tradeoff_point){.pixel_error = point->pixel_error};
    for (const ring *at = f.rings; at < f.rings + f.count; at++) {
        judged_level *drawn = c.levels;
        for (judged_level *own = c.levels; own < c.levels + c.count; own++)
            if (own->error * viewing_focal_length(v) <= at->gap * point->pixel_error &&
                own->triangles < drawn->triangles)
                drawn = own;
        double flip;
        if (!tradeoff_level_flip(reference, drawn, at->gap, &flip, p))
            return false;
        point->triangles += at->copies * drawn->triangles;
        point->flip += at->pixels * flip;
    }
    return true;
}

/* It starts from the viewing's own error, since the further from that, the more pictures it needs. */
bool tradeoff_match(tradeoff_reference *reference, judged_chain c, double flip, range pixel_errors,
                    tradeoff_point *point, problem *p) {
    *point = (tradeoff_point){.pixel_error =
                                  clamp(reference->table->viewing.pixel_error, pixel_errors.min, pixel_errors.max)};
    if (!tradeoff_measure(reference, c, point, p))
        return false;
    const bool rises = point->flip <= flip;
    tradeoff_point other = *point;
    while ((other.flip <= flip) == rises) {
        *point = other;
        other.pixel_error = clamp(point->pixel_error * (rises ? 2 : 0.5), pixel_errors.min, pixel_errors.max);
        if (other.pixel_error == point->pixel_error || !tradeoff_measure(reference, c, &other, p))
            return other.pixel_error == point->pixel_error;
    }
    tradeoff_point within = rises ? *point : other, beyond = rises ? other : *point;
    for (int i = 0; i < HALVINGS; i++) {
        tradeoff_point middle = {.pixel_error = sqrt(within.pixel_error * beyond.pixel_error)};
        if (!tradeoff_measure(reference, c, &middle, p))
            return false;
        *(middle.flip <= flip ? &within : &beyond) = middle;
    }
    *point = within;
    return true;
}

#include "chains/tradeoff.h"

#include "platform/machine.h"
#include "quality/flip.h"

#define NEAREST_GAP 0.25
#define LEAST_DIAMETER 8.0 /* Pixels, for each one of error. */
#define STEP 1.4142135623730951
#define PIXELS_IN_A_STEP 60000.0 /* Smaller pictures get more views, up to so many pixels. */
enum {
    SLICES = 8, /* Of a step, each with its own level, so that the figures change smoothly with the pixel error. */
    HALVINGS = 6
};

gap_range tradeoff_range(const viewing *v) {
    const double furthest = 2 * viewing_focal_length(v) / (LEAST_DIAMETER * sqrt(greater(v->pixel_error, 1)));
    return (gap_range){NEAREST_GAP, clamp(furthest, 4, NEAREST_GAP * pow(STEP, TRADEOFF_STEPS - 1))};
}

void tradeoff_reference_destroy(tradeoff_reference *reference) {
    for (uint32_t i = 0; i < TRADEOFF_STEPS * TRADEOFF_VIEWS; i++)
        image_destroy(&reference->pictures[i / TRADEOFF_VIEWS][i % TRADEOFF_VIEWS]);
}

static bool measure_step(tradeoff_reference *reference, const exhibit *e, uint32_t step, double *flip, problem *p) {
    turntable *t = reference->table;
    const double distance = 1 + NEAREST_GAP * pow(STEP, step + 0.5),
                 side = turntable_view_at(t, distance, 0, false).side;
    const uint32_t views = (uint32_t)clamp(PIXELS_IN_A_STEP / (side * side), 1, TRADEOFF_VIEWS);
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
    const uint32_t step = (uint32_t)clamp(log(gap / NEAREST_GAP) / log(STEP), 0, TRADEOFF_STEPS - 1);
    *flip = greater(level->flips[step] - 1, 0);
    if (!level->exhibit || level->flips[step] > 0)
        return true;
    const bool ok = measure_step(reference, level->exhibit, step, flip, p);
    level->flips[step] = *flip + 1;
    return ok;
}

/* A slice holds copies in proportion to its ring's area, and each covers pixels in inverse proportion to the square of
 * its distance. */
bool tradeoff_measure(tradeoff_reference *reference, judged_chain *c, tradeoff_point *point, problem *p) {
    const viewing *v = &reference->table->viewing;
    const gap_range gaps = tradeoff_range(v);
    const uint32_t slices = (uint32_t)(SLICES * log(gaps.furthest / gaps.nearest) / log(STEP));
    double copies = 0, pixels = 0, triangles = 0, flips = 0;
    for (uint32_t slice = 0; slice < slices; slice++) {
        const double gap = gaps.nearest * pow(STEP, (slice + 0.5) / SLICES), distance = 1 + gap;
        judged_level *drawn = c->levels;
        for (judged_level *own = c->levels; own < c->levels + c->count; own++)
            if (own->error * viewing_focal_length(v) <= gap * point->pixel_error && own->triangles < drawn->triangles)
                drawn = own;
        double flip;
        if (!tradeoff_level_flip(reference, drawn, gap, &flip, p))
            return false;
        copies += gap * distance;
        triangles += gap * distance * drawn->triangles;
        pixels += gap / distance;
        flips += gap / distance * flip;
    }
    point->triangles = triangles / copies;
    point->flip = flips / pixels;
    return true;
}

/* It starts from the viewing's own error, since the further from that, the more pictures it needs. */
bool tradeoff_match(tradeoff_reference *reference, judged_chain *c, double flip, range pixel_errors,
                    tradeoff_point *point, problem *p) {
    *point = (tradeoff_point){.pixel_error =
                                  clamp(reference->table->viewing.pixel_error, pixel_errors.min, pixel_errors.max)};
    if (!tradeoff_measure(reference, c, point, p))
        return false;
    const bool rises = point->flip <= flip;
    tradeoff_point other = *point;
    while ((other.flip <= flip) == rises) {
        *point = other;
        other.pixel_error = clamp(point->pixel_error * (rises ? STEP : 1 / STEP), pixel_errors.min, pixel_errors.max);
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

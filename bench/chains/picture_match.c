#include "chains/picture_match.h"

#include "base/srgb.h"

enum {
    VIEWS = 6,
    MARGIN = 10 /* Of 255. For a normal, that is under 5 degrees. */
};

static bool draw_pair(const picture_match_def *def, turntable_view view, purpose shown, image pair[2], problem *p) {
    view.shown = shown;
    return turntable_draw(def->table, def->pair[0], &view, &pair[0], NULL, p) &&
           turntable_draw(def->table, def->pair[1], &view, &pair[1], NULL, p);
}

static void destroy_pair(image pair[2]) {
    image_destroy(&pair[0]);
    image_destroy(&pair[1]);
}

static double covered_at(const image *mask, size_t at) {
    return srgb_to_linear((float)mask->pixels[at].rgb[1] / 255);
}

bool coverage_match_measure(const picture_match_def *def, coverage_match *match, problem *p) {
    *match = (coverage_match){0};
    image masks[2] = {{0}};
    double most_lost = -INFINITY;
    bool ok = true;
    for (uint32_t i = 0; ok && i < VIEWS; i++) {
        const turntable_view view = turntable_view_at(def->table, def->distance, i, true);
        const size_t side = view.side;
        double covered[2] = {0, 0};
        ok = draw_pair(def, view, PURPOSE_TINT, masks, p);
        for (size_t at = 0; ok && at + side < side * side; at++) {
            const double own = covered_at(masks, at);
            covered[0] += own;
            covered[1] += covered_at(&masks[1], at);
            match->outline += hypot(covered_at(masks, at + 1) - own, covered_at(masks, at + side) - own);
        }
        match->view = covered[0] - covered[1] > most_lost ? view : match->view;
        most_lost = greater(most_lost, covered[0] - covered[1]);
        match->covered[0] += covered[0];
        match->covered[1] += covered[1];
    }
    destroy_pair(masks);
    return ok;
}

/* Whether a pixel of one picture lies outside the range that the other has round it, in some channel. */
static bool lacks_match(const image *own, const image *other, size_t at, size_t reach) {
    const size_t side = own->width, x = at % side, y = at / side;
    int above[3] = {255, 255, 255}, below[3] = {255, 255, 255}; /* By how much it is above all of those, and below. */
    for (size_t row = y > reach ? y - reach : 0; row <= y + reach && row < side; row++) {
        for (size_t column = x > reach ? x - reach : 0; column <= x + reach && column < side; column++) {
            for (int i = 0; i < 3; i++) {
                const int difference = own->pixels[at].rgb[i] - other->pixels[row * side + column].rgb[i];
                above[i] = difference < above[i] ? difference : above[i];
                below[i] = -difference < below[i] ? -difference : below[i];
            }
        }
    }
    bool lacks = false;
    for (int i = 0; i < 3; i++)
        lacks = lacks || above[i] > MARGIN || below[i] > MARGIN;
    return lacks;
}

/* Both ways, since a level may lack detail as well as add it. */
static bool is_wrong(const image pair[2], size_t at, size_t reach) {
    return lacks_match(&pair[0], &pair[1], at, reach) || lacks_match(&pair[1], &pair[0], at, reach);
}

bool picture_match_measure(const picture_match_def *def, purpose shown, picture_match *match, problem *p) {
    *match = (picture_match){0};
    image masks[2] = {{0}}, pictures[2] = {{0}};
    double compared = 0, most = -1;
    bool ok = true;
    for (uint32_t i = 0; ok && i < VIEWS; i++) {
        const turntable_view view = turntable_view_at(def->table, def->distance, i, true);
        double wrong = 0;
        ok = draw_pair(def, view, PURPOSE_TINT, masks, p) && draw_pair(def, view, shown, pictures, p);
        for (size_t at = 0; ok && at < (size_t)view.side * view.side; at++) {
            const bool counts = masks[0].pixels[at].rgb[1] == 255 && masks[1].pixels[at].rgb[1] == 255;
            compared += counts;
            wrong += counts && is_wrong(pictures, at, def->reach);
        }
        match->view = wrong > most ? view : match->view;
        most = greater(most, wrong);
        match->wrong += wrong;
    }
    match->wrong /= greater(compared, 50); /* A few pixels prove nothing. */
    destroy_pair(masks);
    destroy_pair(pictures);
    return ok;
}

bool picture_match_count(const picture_match_def *def, const turntable_view *view, double radius, double *wrong,
                         problem *p) {
    image pictures[2] = {{0}};
    const bool ok = draw_pair(def, *view, view->shown, pictures, p);
    *wrong = 0;
    for (size_t y = 0; ok && y < view->side; y++)
        for (size_t x = 0; x < view->side; x++)
            *wrong += hypot((double)x + 0.5 - view->side / 2.0, (double)y + 0.5 - view->side / 2.0) <= radius &&
                      is_wrong(pictures, y * view->side + x, def->reach);
    destroy_pair(pictures);
    return ok;
}

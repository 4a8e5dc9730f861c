#include "chains/faults.h"

#include <stdarg.h>

#include "chains/picture_match.h"

#define SMALL_SAVING 0.9 /* Of the triangles of the level before. */
#define EARLY 2.0        /* Times the pixel error. */
#define WHOLE_VIEW 256.0 /* Pixels across the model, in a picture of all of it. */
#define LEAST_WRONG_PIXELS 6

static const struct {
    const char *name, *remedy;
} kinds[FAULT_KINDS] = {{"unreadable", "Export the file again, or fetch it whole."},
                        {"missing-file", "Add the file, or mend its path."},
                        {"out-of-order", "Number the levels from the most triangles to the fewest."},
                        {"small-saving", "Delete the level, or simplify it further."},
                        {"dominated", "Delete the level, or make it again."},
                        {"shifted", "Give it the pivot and the transform of LOD0."},
                        {"scaled", "Export it in the units of LOD0, with the same scale."},
                        {"joints", "Bind it to the skeleton of LOD0, and transfer the weights and morph targets."},
                        {"normals", "Transfer the normals of LOD0, and face the triangles outwards."},
                        {"material", "Give it the materials and vertex colours of LOD0, or bake them."},
                        {"uvs", "Simplify it with its UVs and their seams kept, or transfer those of LOD0."},
                        {"holes", "Close the holes, or weld the mesh before simplifying it."},
                        {"coverage", "Put the missing parts back, or widen those that are left."},
                        {"early-switch", "Switch further away, or give the level more triangles."}};

const char *fault_name(fault_kind kind) {
    return kinds[kind].name;
}

const char *fault_remedy(fault_kind kind) {
    return kinds[kind].remedy;
}

void fault_list_destroy(fault_list *faults) {
    for (size_t i = 0; i < faults->count; i++)
        image_destroy(&faults->items[i].picture);
    free(faults->items);
    *faults = (fault_list){0};
}

bool fault_add(const fault_site *site, fault_kind kind, const char *format, ...) {
    if (!LIST_ADD(*site->faults, ((fault){.kind = kind, .level = site->level})))
        return FAIL_MEMORY(site->problem);
    fault *added = &site->faults->items[site->faults->count - 1];
    va_list values;
    va_start(values, format);
    vsnprintf(added->message, sizeof added->message, format, values);
    va_end(values);
    const exhibit *own[2] = {site->chain->exhibits, &site->chain->exhibits[site->level]};
    return turntable_compare(site->chain->table, site->pair ? site->pair : own, &site->view, &added->picture,
                             site->problem);
}

static fault_site site_of(examined_chain *c, uint32_t level, fault_list *faults, problem *p) {
    const double distance = hypot(2 * viewing_focal_length(&c->table->viewing) / WHOLE_VIEW, 1);
    return (fault_site){c, level, NULL, turntable_view_at(c->table, distance, 0, false), faults, p};
}

/* The distance may come from surfaces that cannot be seen, so the pictures must bear it out. */
static bool find_early_switch(fault_site site) {
    examined_chain *c = site.chain;
    const viewing *v = &c->table->viewing;
    const double distance = c->switches[site.level],
                 pixels = c->distances[site.level] * viewing_focal_length(v) / distance;
    if (distance == 0 || pixels <= EARLY * v->pixel_error)
        return true;
    const picture_match_def def = {
        c->table, {c->exhibits, &c->exhibits[site.level]}, 0, (uint32_t)lesser(ceil(v->pixel_error), 8)};
    double wrong = INFINITY; /* The pictures are at rest, and so cannot speak for a pose. */
    for (uint32_t i = 0; c->distances[site.level] < EARLY * c->distances_at_rest[site.level] && i < 6; i++) {
        turntable_view view = turntable_view_at(c->table, greater(distance, TURNTABLE_NEAREST), i, true);
        /* Of a model that is larger than the picture, look at the outline. */
        view.target = view.side == TURNTABLE_MAX_SIDE && i % 2 ? vec_scale(vec_cross(view.from, (vec){0, 1, 0}), 0.75)
                                                               : view.target;
        if (!picture_match_count(&def, &view, view.side, &wrong, site.problem))
            return false;
        if (wrong >= LEAST_WRONG_PIXELS)
            break;
    }
    site.view = turntable_view_whole(c->table, distance, v->height);
    const double units = c->frame.radius * c->source->scale;
    return wrong < LEAST_WRONG_PIXELS ||
           fault_add(
               &site, FAULT_EARLY_SWITCH,
               "It takes over at a distance of %.3g, where it is %.3g pixels off. It is within %g px from %.3g on.",
               distance * units, pixels, v->pixel_error, (1 + viewing_gap(v, c->distances[site.level])) * units);
}

bool faults_of_level(examined_chain *c, uint32_t level, fault_list *faults, problem *p) {
    assert(level > 0 && level < c->judged.count);
    const fault_site site = site_of(c, level, faults, p);
    const surface_match surface = surface_match_measure(&c->surface, &c->at_rest[level]);
    const size_t before = faults->count;
    if (!faults_of_placement(&site, &surface) || faults->count > before)
        return faults->count > before && faults->items[before].picture.pixels;
    return faults_of_joints(&site) && faults_of_holes(&site, &surface) && faults_of_appearance(&site, &surface) &&
           (faults->count > before || find_early_switch(site));
}

static bool find_better_level(const fault_site *site) {
    examined_chain *c = site->chain;
    judged_level *own = &c->levels[site->level];
    const double gap = greater(examined_chain_switch(c, site->level) - 1, 1);
    for (judged_level *other = c->levels + 1; other < c->levels + c->judged.count; other++) {
        double flips[2];
        if (other->triangles >= own->triangles || other->error >= own->error)
            continue;
        if (!tradeoff_level_flip(&c->reference, own, gap, &flips[0], site->problem) ||
            !tradeoff_level_flip(&c->reference, other, gap, &flips[1], site->problem))
            return false;
        if (flips[1] <= flips[0])
            return fault_add(site, FAULT_DOMINATED,
                             "LOD%td has fewer triangles (%s against %s), less error and no more FLIP.",
                             other - c->levels, text_count(other->triangles).text, text_count(own->triangles).text);
    }
    return true;
}

bool faults_of_chain(examined_chain *c, fault_list *faults, problem *p) {
    bool ok = true;
    for (uint32_t level = 1; ok && level < c->judged.count; level++) {
        const fault_site site = site_of(c, level, faults, p);
        const double own = c->levels[level].triangles, finer = c->levels[level - 1].triangles;
        const size_t before = faults->count;
        if (own > finer)
            ok = fault_add(&site, FAULT_OUT_OF_ORDER, "It has %s triangles, and LOD%u only %s.", text_count(own).text,
                           level - 1, text_count(finer).text);
        else if (own > SMALL_SAVING * finer)
            ok = fault_add(&site, FAULT_SMALL_SAVING, "It saves only %.2g%% of the %s triangles of LOD%u.",
                           100 - 100 * own / finer, text_count(finer).text, level - 1);
        /* Against a full mesh that is not the finest, all else would be found too. */
        ok = ok && (own > c->levels->triangles || faults_of_level(c, level, faults, p)) &&
             (faults->count > before || find_better_level(&site));
    }
    return ok;
}

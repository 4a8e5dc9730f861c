/* The faults of a level's look. Each needs both a cause on its surface and an effect in its pictures. */
#include "chains/faults.h"

#include "chains/picture_match.h"

#define LEAST_DIAMETER 48.0 /* Pixels: levels that take over when smaller are judged at this, with more reach. */
#define MOST_DIAMETER 256.0
#define LOST_COVERAGE 0.2
#define UNSTATED_SWITCH                                                                                                \
    2.0 /* Times the least distance that its shape allows: its maker may have allowed for paint.                       \
         */
/* Shares of the surface. */
#define SOME 0.05
#define MUCH 0.4
#define MOST 0.7
/* Shares of the pixels. A coarse level's shading is a little off anyway. */
#define WRONG_COLOR 0.05
#define WRONG_SHADING 0.1

typedef struct inspection {
    fault_site site;
    picture_match_def def;
    picture_match matches[PURPOSES];
    bool measured[PURPOSES], failed;
    double wrong; /* In the last that was over its limit. */
} inspection;

static bool looks_wrong(inspection *in, purpose shown) {
    picture_match *match = &in->matches[shown];
    in->failed =
        in->failed || (!in->measured[shown] && !picture_match_measure(&in->def, shown, match, in->site.problem));
    in->measured[shown] = true;
    if (in->failed || match->wrong < (shown == PURPOSE_BASE_COLOR ? WRONG_COLOR : WRONG_SHADING))
        return false;
    in->site.view = match->view;
    in->wrong = 100 * match->wrong;
    return true;
}

/* `share` of the surface has the cause. */
static bool shows_in_pictures(inspection *in, double share) {
    return (share >= SOME && looks_wrong(in, PURPOSE_BASE_COLOR)) ||
           (share >= MUCH && (looks_wrong(in, PURPOSE_PICTURE) || looks_wrong(in, PURPOSE_NORMALS)));
}

static short_text describe_difference(const asset_material *own, const asset_material *full) {
    static const char *const maps[MAP_SLOTS] = {"base colour", "metallic-roughness", "normal", "occlusion", "emissive"};
    short_text said;
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++) {
        if (own->maps[slot].texture != full->maps[slot].texture) {
            snprintf(said.text, sizeof said.text, "%s %s map", !material_has(own, slot) ? "no" : "another", maps[slot]);
            return said;
        }
    }
    const bool glows_alike = vec_distance2(vec_load(own->emissive), vec_load(full->emissive)) == 0;
    snprintf(said.text, sizeof said.text, "%s",
             !glows_alike                          ? "another emissive colour"
             : own->alpha_mode != full->alpha_mode ? "another alpha mode"
                                                   : "other factors or samplers");
    return said;
}

static bool find_wrong_look(inspection *in, const surface_match *s) {
    const fault_site *site = &in->site;
    const asset_material *all = site->chain->source->asset.materials;
    if (s->inverted >= MOST || (s->inverted >= SOME && looks_wrong(in, PURPOSE_NORMALS)))
        return fault_add(site, FAULT_NORMALS, "It is inside out: %.0f%% of its surface faces the other way.",
                         100 * s->inverted);
    if ((s->astray_normals >= MOST || s->opposed_normals >= MUCH / 2) && looks_wrong(in, PURPOSE_NORMALS))
        return fault_add(
            site, FAULT_NORMALS,
            "Its normals follow neither those of LOD0 nor its own triangles, and %.0f%% of its pixels show it.",
            in->wrong);
    if (shows_in_pictures(in, s->other_materials))
        return fault_add(site, FAULT_MATERIAL, "Its material has %s, and %.0f%% of its pixels show it.",
                         describe_difference(&all[s->own_material], &all[s->full_material]).text, in->wrong);
    if (shows_in_pictures(in, s->other_colors))
        return fault_add(site, FAULT_MATERIAL,
                         "Its base colour or vertex colours differ, and %.0f%% of its pixels show it.", in->wrong);
    if (shows_in_pictures(in, s->moved_uvs))
        return fault_add(site, FAULT_UVS,
                         "Its textures have moved on %.0f%% of its surface, and %.0f%% of its pixels show it.",
                         100 * s->moved_uvs, in->wrong);
    if (s->faceted >= MUCH && looks_wrong(in, PURPOSE_NORMALS))
        return fault_add(site, FAULT_NORMALS,
                         "It is shaded flat where LOD0 is smooth, and %.0f%% of its pixels show it.", in->wrong);
    return !in->failed;
}

/* A coarse level's triangles cut corners, and so draw its outline in by about their mean distance. */
static bool find_lost_coverage(inspection *in, const surface_match *surface) {
    coverage_match match;
    if (!coverage_match_measure(&in->def, &match, in->site.problem))
        return false;
    const double sag = surface->mean_distance * viewing_focal_length(&in->def.table->viewing) / in->def.distance;
    in->site.view = match.view;
    return match.covered[0] - match.covered[1] <= LOST_COVERAGE * match.covered[0] + sag * match.outline ||
           fault_add(&in->site, FAULT_COVERAGE, "It covers only %.0f%% of the pixels that LOD0 does.",
                     100 * match.covered[1] / match.covered[0]);
}

/* It is judged where it takes over, unless it would then be off by more than the pixel error. */
bool faults_of_appearance(const fault_site *site, const surface_match *surface) {
    examined_chain *c = site->chain;
    const viewing *v = &c->table->viewing;
    const double focal = viewing_focal_length(v), allowed = c->switches[site->level] > 0 ? 1 : UNSTATED_SWITCH,
                 due = greater(c->switches[site->level], allowed * viewing_gap(v, surface->high_distance)),
                 distance = greater(clamp(due, 2 * focal / MOST_DIAMETER, 2 * focal / LEAST_DIAMETER), 2);
    const uint32_t reach = (uint32_t)clamp(round(v->pixel_error * due / distance), 1, 8);
    inspection in = {*site, {c->table, {c->exhibits, &c->exhibits[site->level]}, distance, reach}, .failed = false};
    const size_t before = site->faults->count;
    return find_wrong_look(&in, surface) && (site->faults->count > before || find_lost_coverage(&in, surface));
}

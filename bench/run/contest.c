#include "run/contest.h"

#include <string.h>

#include "run/measure/equal_quality.h"

#define SEARCH_SHARE 0.6 /* Of the budget: the most that a surer match may take. */
#define CONTROL "dlod"

static bool is_method(const method_spec *spec, const char *name) {
    return spec->def.method == lod_method_find(name);
}

static bool is_continuous(const method_spec *spec) {
    return is_method(spec, "collapse") || is_method(spec, "cluster") || is_method(spec, "remesh");
}

static bool has_own_simplifier(const method_spec *spec) {
    return is_method(spec, "collapse") || is_method(spec, "cluster") || spec_has_source(spec, "best") ||
           spec_has_source(spec, "collapse");
}

/* The first option that both have and that differs, other than the spacing of levels and the pixel error; or NULL. */
static const char *find_other_difference(const method_spec *specs) {
    static const char *const names[] = {"normal-weight", "preserve-area", "impostor",
                                        "handicap",      "cull-below",    "stream"};
    json_t *a = spec_options_to_json(&specs[0]), *b = spec_options_to_json(&specs[1]);
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(names); i++)
        if (json_object_get(a, names[i]) && json_object_get(b, names[i]) &&
            !json_equal(json_object_get(a, names[i]), json_object_get(b, names[i])))
            found = names[i];
    json_decref(a);
    json_decref(b);
    return found;
}

/* Matches a discrete chain from the continuous method's simplifier to the same quality, and splits the difference in
 * triangles into the step to that chain and the step from it. */
static bool split_difference(session *s, quality_pass *pass, uint32_t continuous, const match *found, json_t **cause,
                             problem *p) {
    stage *baseline = &s->stages[RESULT_BASELINE], *control = calloc(1, sizeof *control);
    method_spec spec;
    match chain = {0};
    double triangles[2] = {found->triangles};
    inform("Matching %s too, to tell the simplifier from continuity...", CONTROL);
    bool ok = (control || FAIL_MEMORY(p)) && spec_parse(CONTROL, s->config.settings.pixel_error, &spec, p) &&
              session_build_stage(s, &spec, control, p) && stage_attach(control, s->config.settings.frames, p) &&
              equal_quality_find(pass, control, baseline, 0, &chain, p) &&
              image_quality_triangles(pass, baseline, &triangles[RESULT_BASELINE], p);
    if (control)
        stage_destroy(control);
    free(control);
    if (!ok || fabs(chain.flips[0] - chain.flips[1]) > RESULT_MATCH_SHARE * chain.flips[1])
        return ok;
    double by_simplifier = chain.triangles / triangles[!continuous],
           by_continuity = triangles[continuous] / chain.triangles;
    *cause = json_sprintf(
        "In triangles, the difference is mostly %s: in the judged frames, a discrete chain from the simplifier of %s "
        "draws "
        "%.2f× the "
        "triangles of %s, and continuity then %.2f× those.",
        fabs(log(by_simplifier)) > fabs(log(by_continuity)) ? "the simplifier's, not continuity's" : "continuity's",
        s->specs.specs[continuous].label, by_simplifier, s->specs.specs[!continuous].label, by_continuity);
    return true;
}

/* Only for a bake, or a continuous method against dlod. `found` is NULL unless they have been matched. */
static bool explain(session *s, quality_pass *pass, const match *found, measurements *all, problem *p) {
    const method_spec *specs = s->specs.specs;
    const bool bakes[2] = {spec_is_on(&specs[0], "bake"), spec_is_on(&specs[1], "bake")};
    if (bakes[0] != bakes[1] && s->stages[bakes[1]].report.baked_texels) {
        all->cause = schema_keep(
            &all->known.memory,
            json_sprintf("Only %s has baked maps, which trade triangles for texture memory and costlier pixels.",
                         specs[bakes[1]].label));
        return true;
    }
    uint32_t continuous = is_continuous(&specs[RESULT_CANDIDATE]) ? RESULT_CANDIDATE : RESULT_BASELINE;
    if (!is_continuous(&specs[continuous]) || !is_method(&specs[!continuous], "dlod"))
        return true;
    json_t *cause = NULL;
    const char *option = find_other_difference(specs);
    if (option)
        cause = json_sprintf("They also differ in %s, so a difference need not come from continuity or the simplifier.",
                             option);
    else if (has_own_simplifier(&specs[continuous]) && has_own_simplifier(&specs[!continuous]))
        cause = json_sprintf("Both use the same simplifier, so any difference comes from %s.",
                             is_method(&specs[continuous], "cluster") ? "simplifying and drawing in clusters"
                                                                      : "continuity");
    else if (found && has_own_simplifier(&specs[continuous]) &&
             !split_difference(s, pass, continuous, found, &cause, p))
        return false;
    all->cause = schema_keep(&all->known.memory,
                             cause ? cause
                                   : json_string("Their meshes are made in different ways, so a difference may come "
                                                 "from the simplifier and not from continuity."));
    return true;
}

bool contest_prepare(session *s, quality_pass *pass, measurements *all, problem *p) {
    const run_config *config = &s->config;
    if (config->contest != CONTEST_MATCH || !config->settings.quality || config->settings.policy != LOD_POLICY_ERROR)
        return explain(s, pass, NULL, all, p);
    const method_spec *candidate = &s->specs.specs[RESULT_CANDIDATE];
    inform("Searching for the pixel error at which %s looks as good as %s...", candidate->label,
           s->specs.specs[RESULT_BASELINE].label);
    match found = {0};
    all->searched = true;
    pass->reference = session_reference(s, p);
    double seconds = all->sequential && !config->settings.flip_frames ? SEARCH_SHARE * config->budget : 0;
    if (!pass->reference ||
        !equal_quality_find(pass, &s->stages[RESULT_CANDIDATE], &s->stages[RESULT_BASELINE], seconds, &found, p))
        return false;
    memcpy(all->search_flips, found.flips, sizeof found.flips);
    all->match_margin = found.margin;
    bool matched = found.flips[1] > 0 && fabs(found.flips[0] - found.flips[1]) <= RESULT_MATCH_SHARE * found.flips[1];
    return explain(s, pass, matched ? &found : NULL, all, p) &&
           (found.flips[1] == 0 ||
            (spec_list_add_at(&s->specs, candidate, found.pixel_error, p) && session_build(s, p)));
}

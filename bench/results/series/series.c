#include "results/series/series.h"

#include <assert.h>
#include <string.h>

static bool same_settings(const run_settings *a, const run_settings *b, varied_setting setting, bool frames_follow) {
    return strcmp(a->scene, b->scene) == 0 &&
           strcmp(a->model ? a->model_hash : "", b->model ? b->model_hash : "") == 0 &&
           (setting == VARIED_COPIES || a->copies == b->copies) &&
           (setting == VARIED_PIXEL_ERROR || a->pixel_error == b->pixel_error) &&
           (frames_follow || a->frames == b->frames) && memcmp(a->size, b->size, sizeof a->size) == 0 &&
           a->policy == b->policy && a->window == b->window && a->in_flight == b->in_flight &&
           a->instancing == b->instancing && a->seed == b->seed && a->quality_frames == b->quality_frames &&
           a->samples == b->samples && a->shadows == b->shadows && a->shadow_size == b->shadow_size &&
           a->upload_budget == b->upload_budget;
}

static bool same_series(const saved_result *first, const saved_result *second, varied_setting setting) {
    const summary *a = &first->summary, *b = &second->summary;
    /* A longer journey has more frames, at the same speed. */
    return same_settings(&a->settings, &b->settings, setting, setting == VARIED_COPIES && a->scene.streams) &&
           summary_same_machine(a, b) && strcmp(a->scene.source_hash, b->scene.source_hash) == 0 &&
           strcmp(a->build.source_hash, b->build.source_hash) == 0 &&
           strcmp(a->build.meshoptimizer, b->build.meshoptimizer) == 0 && saved_has_frames(first) &&
           saved_has_frames(second);
}

double series_value(const saved_result *r, varied_setting setting) {
    assert(setting != VARIED_NOTHING);
    return setting == VARIED_COPIES ? r->summary.settings.copies : r->summary.settings.pixel_error;
}

/* Gathers the series that `first` starts. It stays empty if an earlier result starts it. False without memory. */
static bool gather(const saved_results *set, const saved_result *first, varied_setting setting, series *s) {
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        if (!same_series(first, r, setting))
            continue;
        if (r < first)
            break;
        size_t place = s->count++;
        for (; place > 0 && series_value(s->runs[place - 1], setting) > series_value(r, setting); place--)
            s->runs[place] = s->runs[place - 1];
        s->runs[place] = r;
        if (!methods_merge(&s->methods, &r->summary.methods))
            return false;
    }
    return true;
}

bool series_each(const saved_results *set, varied_setting setting, series_visitor *visit, void *context, problem *p) {
    const saved_result **runs = calloc(set->count + 1, sizeof(const saved_result *));
    bool ok = runs || FAIL_MEMORY(p);
    unsigned number = 0;
    for (size_t first = 0; ok && first < set->count; first++) {
        series s = {.runs = runs};
        ok = gather(set, &set->items[first], setting, &s) || FAIL_MEMORY(p);
        if (ok && s.count > 1 && series_value(runs[0], setting) < series_value(runs[s.count - 1], setting))
            ok = visit(context, &s, ++number, p);
        free(s.methods.items);
    }
    free(runs);
    return ok;
}

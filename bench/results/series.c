#include "results/series.h"

#include <stdlib.h>
#include <string.h>

size_t methods_find(const json_t *methods, const char *label) {
    size_t index = 0;
    while (index < json_array_size(methods) &&
           strcmp(json_text_at(json_array_get(methods, index), "label"), label) != 0)
        index++;
    return index;
}

bool saved_has_frames(const saved_result *r) {
    for (size_t m = 0; m < json_array_size(json_at(r->json, "methods")); m++)
        if (!r->times.counts[m])
            return false;
    return true;
}

static bool same_series(const saved_result *a, const saved_result *b, const char *setting) {
    static const char *const keys[] = {
        "scene",     "model_hash", "copies", "width",  "height",         "policy",  "pixel_error", "window",
        "in_flight", "instancing", "seed",   "frames", "quality_frames", "shadows", "shadow_size", "upload_budget"};
    /* A longer journey has more frames, at the same speed. */
    bool frames_follow = strcmp(setting, "copies") == 0 && json_is_true(json_at(a->json, "scene.streams"));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(keys[i], setting) != 0 && !(frames_follow && strcmp(keys[i], "frames") == 0) &&
            !json_agree(json_at(a->json, "settings"), json_at(b->json, "settings"), keys[i]))
            return false;
    return json_agree(a->json, b->json, "machine") && json_agree(a->json, b->json, "scene.source_hash") &&
           json_agree(a->json, b->json, "build.source_hash") && json_agree(a->json, b->json, "build.meshoptimizer") &&
           saved_has_frames(a) && saved_has_frames(b);
}

static double value_of(const saved_result *r, const char *setting) {
    return json_number_at(json_at(r->json, "settings"), setting);
}

/* Gathers the series that `first` starts. It stays empty if an earlier result starts it. */
static void gather(const saved_results *set, const saved_result *first, const char *setting, series *s) {
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        if (!same_series(first, r, setting))
            continue;
        if (r < first)
            return;
        size_t place = s->count++, index;
        for (; place > 0 && value_of(s->runs[place - 1], setting) > value_of(r, setting); place--)
            s->runs[place] = s->runs[place - 1];
        s->runs[place] = r;
        json_t *method;
        json_array_foreach (json_at(r->json, "methods"), index, method)
            if (methods_find(s->methods, json_text_at(method, "label")) == json_array_size(s->methods))
                json_array_append(s->methods, method);
    }
}

bool series_each(const saved_results *set, const char *setting, series_visitor *visit, void *context, problem *p) {
    const saved_result **runs = calloc(set->count + 1, sizeof(const saved_result *));
    bool ok = runs || FAIL_MEMORY(p);
    unsigned number = 0;
    for (size_t first = 0; ok && first < set->count; first++) {
        series s = {runs, 0, json_array()};
        gather(set, &set->items[first], setting, &s);
        if (s.count > 1 && value_of(runs[0], setting) < value_of(runs[s.count - 1], setting))
            ok = visit(context, &s, ++number, p);
        json_decref(s.methods);
    }
    free(runs);
    return ok;
}

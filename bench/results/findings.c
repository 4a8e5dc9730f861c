#include "results/findings.h"

#include <math.h>
#include <stdlib.h>

#include "stats/frame_stats.h"

#define HITCH_FACTOR 1.5 /* A hitch takes this many times as long as the frames around it, in its best lap. */

enum {
    MOST_LAPS_ADVISED = 200,
    HITCH_REACH = 5 /* Frames either side. */
};

static double typical_near(const double *ms, size_t count, size_t frame) {
    double near[2 * HITCH_REACH + 1];
    size_t found = 0;
    for (size_t i = frame > HITCH_REACH ? frame - HITCH_REACH : 0; i < count && i <= frame + HITCH_REACH; i++)
        near[found++] = ms[i];
    stats_sort(near, found);
    return near[found / 2];
}

json_t *findings_hitches(const result *r, const method_result *m) {
    size_t frames = r->lap_frames, laps = r->frame_count / frames;
    double *best = calloc(2 * frames, sizeof *best), *medians = best + frames, *ms = result_frame_ms(r, m);
    json_t *hitches = best && ms && (laps < 2 || stats_frame_medians(ms, frames, laps, medians)) ? json_array() : NULL;
    for (size_t i = 0; hitches && i < laps * frames; i++)
        best[i % frames] = i < frames ? ms[i] : fmin(best[i % frames], ms[i]);
    for (size_t frame = 0; hitches && laps >= 2 && frame < frames; frame++) {
        double typical = typical_near(medians, frames, frame);
        if (best[frame] > HITCH_FACTOR * typical)
            json_array_append_new(hitches,
                                  json_pack("{sI sf sf sf sI}", "frame", (json_int_t)frame, "ms", medians[frame],
                                            "typical_ms", typical, "lod_ms", (double)m->samples[frame].lod_ns / 1e6,
                                            "upload_bytes", (json_int_t)m->samples[frame].upload_bytes));
    }
    free(best);
    free(ms);
    return hitches;
}

static bool is_late(const result *r, uint32_t method) {
    double late = 0;
    for (size_t i = 0; i < r->frame_count; i++)
        late += r->methods[method].samples[i].late;
    return late > RESULT_LATE_SHARE * (double)r->frame_count;
}

static bool find_ratio(const result *r, uint32_t candidate, uint32_t baseline, paired_ratio *ratio) {
    double *a = result_frame_ms(r, &r->methods[candidate]), *b = result_frame_ms(r, &r->methods[baseline]);
    bool by_laps = r->methods[candidate].uses_worker || r->methods[baseline].uses_worker;
    bool ok = a && b && paired_compare(&(paired_times){a, b, r->frame_count, r->lap_frames, by_laps}, ratio);
    ratio->late = is_late(r, candidate) || is_late(r, baseline);
    free(a);
    free(b);
    return ok;
}

json_t *findings_time_ratio(const result *r, const method_result *m) {
    uint32_t own = (uint32_t)(m - r->methods), other = r->compared ? RESULT_BASELINE : 0;
    paired_ratio ratio;
    if (own == other || r->frame_count < PAIRED_MIN_FRAMES || !find_ratio(r, own, other, &ratio))
        return NULL;
    return json_pack("{ss sf s[ff] sb}", "over", r->methods[other].label, "ratio", ratio.ratio, "ci95", ratio.low,
                     ratio.high, "late", ratio.late);
}

void findings_terms(const json_t *comparison, char *text, size_t size) {
    const json_t *matched = json_at(comparison, "matched");
    snprintf(text, size, "%s",
             !matched                ? "As configured"
             : json_is_true(matched) ? "At equal image quality"
                                     : "Equal image quality was not reached; at the nearest");
    if (matched)
        text_append(text, size, " (%s at %g px)", json_text_at(comparison, "candidate"),
                    json_number_at(comparison, "pixel_error"));
}

/* "0.52× the popping", or words where the baseline has none to divide by. */
static void append_factor(char *text, size_t size, double own, double baseline, const char *noun) {
    if (baseline > 0 || own == 0)
        text_append(text, size, "%.2f× the %s", baseline > 0 ? own / baseline : 1, noun);
    else
        text_append(text, size, "%s of %.3g against none", noun, own);
}

static void write_sentence(const json_t *const methods[3], paired_ratio r, char *text, size_t size) {
    const json_t *named = methods[0], *baseline = methods[1], *timed = methods[2];
    double triangles = json_number_at(baseline, "triangles.mean");
    double saved = triangles > 0 ? 1 - json_number_at(timed, "triangles.mean") / triangles : 0;
    snprintf(text, size, "%s takes %.3f× the frame time of %s (%.3f to %.3f), draws %.0f%% %s triangles",
             json_text_at(named, "label"), r.ratio, json_text_at(baseline, "label"), r.low, r.high, fabs(100 * saved),
             saved >= 0 ? "fewer" : "more");
    if (!json_at(timed, "quality") || !json_at(baseline, "quality"))
        return;
    text_append(text, size, ", with ");
    append_factor(text, size, json_number_at(timed, "quality.flip_mean"), json_number_at(baseline, "quality.flip_mean"),
                  "image error");
    text_append(text, size, " and ");
    append_factor(text, size, json_number_at(timed, "quality.pop"), json_number_at(baseline, "quality.pop"), "popping");
}

static json_t *advise(const result *r, paired_ratio ratio) {
    if (ratio.late)
        return json_string("A method was late in over 5% of its frames, so they did not draw the same. Raise --frames, "
                           "or use stream=sync.");
    size_t laps = r->frame_count / r->lap_frames;
    /* The interval narrows with the root of the laps. Within 1% either way, every ratio has a verdict. */
    double wanted = ceil(fmax((double)laps, 1) * pow((ratio.high - ratio.low) / 2 / PAIRED_LEAST_EFFECT, 2));
    if (laps >= 2 && wanted > MOST_LAPS_ADVISED)
        return json_string(
            "The noise is too large for more laps to settle it. Try a quieter machine, or more --frames.");
    return json_sprintf("The noise is as large as the difference. Try --laps %.0f, or a quieter machine.",
                        laps < 2 ? RESULT_STEADY_LAPS : fmax(wanted, (double)laps + 1));
}

static json_t *comparison_to_json(const result *r, const json_t *methods, uint32_t timed) {
    paired_ratio ratio;
    if (!find_ratio(r, timed, RESULT_BASELINE, &ratio))
        return NULL;
    const json_t *const entries[3] = {json_array_get(methods, RESULT_CANDIDATE),
                                      json_array_get(methods, RESULT_BASELINE), json_array_get(methods, timed)};
    char sentence[1024];
    write_sentence(entries, ratio, sentence, sizeof sentence);
    verdict v = paired_verdict(ratio);
    return json_pack("{ss ss sf sf s[ff] sb ss ss so*}", "candidate", r->methods[RESULT_CANDIDATE].label, "baseline",
                     r->methods[RESULT_BASELINE].label, "pixel_error", r->methods[timed].pixel_error, "ratio",
                     ratio.ratio, "ci95", ratio.low, ratio.high, "late", ratio.late, "verdict", verdict_name(v),
                     "sentence", sentence, "advice", v == VERDICT_UNCLEAR ? advise(r, ratio) : NULL);
}

bool findings_add_comparisons(const result *r, json_t *result_json) {
    const json_t *methods = json_at(result_json, "methods");
    if (json_object_set_new(result_json, "comparison", comparison_to_json(r, methods, RESULT_CANDIDATE)) != 0)
        return false;
    if (r->method_count <= RESULT_MATCHED)
        return true;
    json_t *matched = comparison_to_json(r, methods, RESULT_MATCHED);
    double own = r->searched ? r->search_flips[0] : r->methods[RESULT_MATCHED].quality.flip_mean;
    double baseline = r->searched ? r->search_flips[1] : r->methods[RESULT_BASELINE].quality.flip_mean;
    bool known = r->searched || r->methods[RESULT_MATCHED].quality.judged;
    json_object_set_new(matched, "matched",
                        json_boolean(known && fabs(own - baseline) <= RESULT_MATCH_SHARE * baseline));
    json_object_set_new(matched, "looks_worse", json_boolean(known && own > (1 + RESULT_MATCH_SHARE) * baseline));
    return json_object_set_new(result_json, "comparison_matched", matched) == 0;
}

const json_t *findings_headline(const json_t *result_json) {
    const json_t *matched = json_at(result_json, "comparison_matched");
    return matched ? matched : json_at(result_json, "comparison");
}

paired_ratio findings_ratio_from_json(const json_t *comparison) {
    const json_t *interval = json_at(comparison, "ci95");
    return (paired_ratio){json_number_at(comparison, "ratio"), json_number_value(json_array_get(interval, 0)),
                          json_number_value(json_array_get(interval, 1)), json_is_true(json_at(comparison, "late"))};
}

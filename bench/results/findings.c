#include "results/findings.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "results/headline.h"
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

bool findings_hitches(const measurements *all, const method_measurements *m, hitch_list *hitches,
                      schema_memory *memory) {
    size_t frames = all->lap_frames, laps = all->frame_count / frames;
    *hitches = (hitch_list){0};
    if (laps < 2)
        return true;
    double *best = calloc(2 * frames, sizeof *best), *ms = measurements_frame_ms(all, m);
    hitches->items = schema_allocate(memory, frames, sizeof *hitches->items);
    bool ok = best && ms && hitches->items && stats_frame_medians(ms, frames, laps, best + frames);
    for (size_t i = 0; ok && i < laps * frames; i++)
        best[i % frames] = i < frames ? ms[i] : fmin(best[i % frames], ms[i]);
    for (size_t frame = 0; ok && frame < frames; frame++) {
        const double *medians = best + frames, typical = typical_near(medians, frames, frame);
        if (best[frame] > HITCH_FACTOR * typical)
            hitches->items[hitches->count++] =
                (hitch){(double)frame, medians[frame], typical, (double)m->samples[frame].lod_ns / 1e6,
                        (double)m->samples[frame].upload_bytes};
    }
    free(best);
    free(ms);
    return ok;
}

static bool find_ratio(const measurements *all, const method_list *methods, uint32_t own, uint32_t other) {
    method_summary *m = &methods->items[own];
    const method_summary *over = &methods->items[other];
    double *a = measurements_frame_ms(all, &all->methods[own]), *b = measurements_frame_ms(all, &all->methods[other]);
    paired_times times = {a, b, all->frame_count, all->lap_frames, m->uses_worker || over->uses_worker};
    bool ok = a && b && paired_compare(&times, &m->time_ratio.ratio);
    m->time_ratio.ratio = all->sequential ? paired_repeated(m->time_ratio.ratio) : m->time_ratio.ratio;
    m->time_ratio.over = over->label;
    m->time_ratio.ratio.late = fmax(m->late_share, over->late_share) > RESULT_LATE_SHARE;
    free(a);
    free(b);
    return ok;
}

/* "0.52× the popping", or words where the baseline has none to divide by. */
static void append_factor(char *text, size_t size, double own, double baseline, const char *noun) {
    if (baseline > 0 || own == 0)
        text_append(text, size, "%.2f× the %s", baseline > 0 ? own / baseline : 1, noun);
    else
        text_append(text, size, "%s of %.3g against none", noun, own);
}

static json_t *write_sentence(const summary *s, const method_summary *timed, paired_ratio r) {
    const method_summary *methods = s->methods.items, *baseline = &methods[RESULT_BASELINE];
    double saved = baseline->triangles.mean > 0 ? 1 - timed->triangles.mean / baseline->triangles.mean : 0;
    char text[1024];
    snprintf(text, sizeof text, "%s takes %.3f× the frame time of %s (%.3f to %.3f), draws %.0f%% %s triangles",
             methods[RESULT_CANDIDATE].label, r.ratio, baseline->label, r.low, r.high, fabs(100 * saved),
             saved >= 0 ? "fewer" : "more");
    if (method_has_quality(timed) && method_has_quality(baseline)) {
        text_append(text, sizeof text, ", with ");
        append_factor(text, sizeof text, timed->quality.flip_mean, baseline->quality.flip_mean, "image error");
        text_append(text, sizeof text, " and ");
        append_factor(text, sizeof text, timed->quality.pop, baseline->quality.pop, "popping");
    }
    if (summary_limit(s))
        text_append(text, sizeof text, "; but %s", summary_limit(s));
    return json_printable(text);
}

static json_t *advise(const measurements *all, paired_ratio ratio, double match_margin) {
    size_t laps = all->frame_count / all->lap_frames;
    const run_settings *settings = &all->known.settings;
    if (ratio.late)
        return json_string("A method was late in over 5% of its frames, so they did not draw the same. Raise --frames, "
                           "or use stream=sync.");
    uint32_t judged = settings->flip_frames ? settings->flip_frames : settings->quality_frames;
    if (match_margin > log(ratio.high / ratio.ratio) && judged < all->lap_frames)
        return json_sprintf("The match rests on too few frames. Try --flip-frames %u.",
                            3 * judged < all->lap_frames ? 3 * judged : all->lap_frames);
    if (all->sequential && all->known.complete && laps < PAIRED_MAX_SEQUENTIAL_LAPS)
        return json_string("The budget ran out first. Try a larger --budget, or a quieter machine.");
    /* The interval narrows with the root of the laps. Within 1% either way, every ratio has a verdict. */
    double wanted = ceil(fmax((double)laps, 1) * pow((ratio.high - ratio.low) / 2 / PAIRED_LEAST_EFFECT, 2));
    if (laps >= 2 && wanted > MOST_LAPS_ADVISED)
        return json_string(
            "The noise is too large for more laps to settle it. Try a quieter machine, or more --frames.");
    return json_sprintf("The noise is as large as the difference. Try --laps %.0f, or a quieter machine.",
                        laps < 2 ? RESULT_STEADY_LAPS : fmax(wanted, (double)laps + 1));
}

static comparison compare(const measurements *all, summary *s, uint32_t place, double match_margin) {
    const method_summary *methods = s->methods.items, *timed = &methods[place];
    paired_ratio ratio = paired_widened(timed->time_ratio.ratio, match_margin);
    verdict v = paired_verdict(ratio);
    return (comparison){.candidate = methods[RESULT_CANDIDATE].label,
                        .baseline = methods[RESULT_BASELINE].label,
                        .pixel_error = timed->pixel_error,
                        .ratio = ratio,
                        .verdict = verdict_name(v),
                        .sentence = schema_keep(&s->memory, write_sentence(s, timed, ratio)),
                        .advice = v == VERDICT_UNCLEAR
                                      ? schema_keep(&s->memory, advise(all, timed->time_ratio.ratio, match_margin))
                                      : NULL,
                        .match_margin = match_margin};
}

static void compare_matched(const measurements *all, summary *s) {
    /* Both are NaN where nothing was measured, and then neither holds. */
    double own = all->searched ? all->search_flips[0] : s->methods.items[RESULT_MATCHED].quality.flip_mean;
    double baseline = all->searched ? all->search_flips[1] : s->methods.items[RESULT_BASELINE].quality.flip_mean;
    s->comparison_matched = compare(all, s, RESULT_MATCHED, all->searched ? all->match_margin : NAN);
    s->comparison_matched.matched = fabs(own - baseline) <= RESULT_MATCH_SHARE * baseline;
    s->comparison_matched.looks_worse = own > (1 + RESULT_MATCH_SHARE) * baseline;
}

bool findings_compare(const measurements *all, summary *s) {
    assert(all->frame_count >= PAIRED_MIN_FRAMES && (!all->compared || all->method_count > RESULT_BASELINE));
    uint32_t other = all->compared ? RESULT_BASELINE : 0;
    for (uint32_t m = 0; m < all->method_count; m++)
        if (m != other && !find_ratio(all, &s->methods, m, other))
            return false;
    if (!all->compared)
        return true;
    s->comparison = compare(all, s, RESULT_CANDIDATE, NAN);
    if (all->method_count > RESULT_MATCHED)
        compare_matched(all, s);
    comparison *last = all->method_count > RESULT_MATCHED ? &s->comparison_matched : &s->comparison;
    last->cause = all->cause;
    last->ship = headline_choose(s).method->label;
    return true;
}

#include "results/headline.h"

#include <assert.h>

#include "base/text.h"

#define FAR_LESS_POPPING                                                                                               \
    0.5 /* Popping rests on few frames, so only such a share of another's is a reason to choose.                       \
         */

/* Its frame time over the first method's. */
static paired_ratio time_of(const method_summary *m) {
    return m->time_ratio.over ? m->time_ratio.ratio : (paired_ratio){1, 1, 1, false};
}

static bool is_faster(const method_summary *a, const method_summary *b) {
    paired_ratio x = time_of(a), y = time_of(b);
    return x.high < y.low && x.ratio <= (1 - PAIRED_LEAST_EFFECT) * y.ratio;
}

/* False where the image error was not measured. */
static bool looks_better(const method_summary *a, const method_summary *b) {
    return (1 + RESULT_MATCH_SHARE) * a->quality.flip_mean < b->quality.flip_mean;
}

static bool beats(const method_summary *a, const method_summary *b) {
    bool as_fast = !is_faster(b, a) && time_of(a).ratio <= (1 + PAIRED_SAME_SHARE) * time_of(b).ratio;
    return as_fast && !looks_better(b, a) && (is_faster(a, b) || looks_better(a, b));
}

static const method_summary *find_least(const method_list *methods, figure_id figure) {
    const method_summary *least = methods->items;
    for (const method_summary *m = methods->items; m < methods->items + methods->count; m++)
        least = method_figure(m, figure) < method_figure(least, figure) ? m : least;
    return least;
}

static void append_errors(const method_summary *own, const method_summary *other, char *text, size_t size) {
    if (other->quality.flip_mean > 0)
        text_append(text, size, "%.2f× the image error", own->quality.flip_mean / other->quality.flip_mean);
    else
        text_append(text, size, "an image error of %.5f against none", own->quality.flip_mean);
}

static void name_winner(const summary *s, char *text, size_t size) {
    const method_list *methods = &s->methods;
    assert(methods->count > 1);
    const method_summary *quickest = find_least(methods, FIGURE(ms.frame)),
                         *truest = find_least(methods, FIGURE(quality.flip_mean));
    text[0] = '\0';
    if (!method_has_quality(quickest)) {
        text_append(text, size, "No winner, since the image error was not measured.");
        return;
    }
    for (const method_summary *own = methods->items; own < methods->items + methods->count; own++) {
        if (time_of(own).late) {
            text_append(text, size, "No winner, since a method was late in too many frames.");
            return;
        }
    }
    for (const method_summary *own = methods->items; own < methods->items + methods->count; own++) {
        size_t beaten = 0;
        for (const method_summary *other = methods->items; other < methods->items + methods->count; other++)
            beaten += beats(own, other);
        if (beaten + 1 == methods->count) {
            text_append(text, size, "%s wins: no other method here is faster or looks better.", own->label);
            return;
        }
    }
    if (!looks_better(truest, quickest)) {
        text_append(text, size, "No winner: this run cannot tell %s from the next best in time or in image error.",
                    quickest->label);
        return;
    }
    text_append(text, size, "No winner, but a trade: %s takes %.2f× the frame time of %s, with ", quickest->label,
                quickest->ms.frame / truest->ms.frame, truest->label);
    append_errors(quickest, truest, text, size);
    text_append(text, size, ".");
}

void headline_of_run(const summary *s, char *text, size_t size) {
    name_winner(s, text, size);
    if (summary_limit(s))
        text_append(text, size, " But %s.", summary_limit(s));
}

static void append_memory(const method_summary *own, const method_summary *other, choice *made) {
    if (own->memory_bytes > 1.1 * other->memory_bytes)
        text_append(made->reason, sizeof made->reason, ", but needs %.1f× the memory",
                    own->memory_bytes / other->memory_bytes);
}

static bool pops_far_less(const method_summary *a, const method_summary *b) {
    return a->quality.pop < FAR_LESS_POPPING * b->quality.pop;
}

static choice choose_faster(const method_summary *faster, const method_summary *slower, double ratio) {
    choice made = {faster, ""};
    if (looks_better(slower, faster)) {
        text_append(made.reason, sizeof made.reason, "it saves %.0f%% of the frame time, if you accept ",
                    100 * (1 - ratio));
        append_errors(faster, slower, made.reason, sizeof made.reason);
        return made;
    }
    text_append(made.reason, sizeof made.reason, "it saves %.0f%% of the frame time%s", 100 * (1 - ratio),
                method_has_quality(faster) ? " and looks as good" : ", though its image error was not measured");
    if (pops_far_less(slower, faster))
        text_append(made.reason, sizeof made.reason, ", unless its popping shows in your game");
    append_memory(faster, slower, &made);
    return made;
}

choice headline_choose(const summary *s) {
    const comparison *c = summary_verdict(s);
    assert(c);
    const method_summary *baseline = &s->methods.items[RESULT_BASELINE],
                         *candidate = &s->methods.items[c == &s->comparison ? RESULT_CANDIDATE : RESULT_MATCHED];
    verdict v = paired_verdict(c->ratio);
    if (v == VERDICT_FASTER)
        return choose_faster(candidate, baseline, c->ratio.ratio);
    if (v == VERDICT_SLOWER)
        return choose_faster(baseline, candidate, 1 / c->ratio.ratio);
    /* An uncertain match takes nothing from a candidate that is faster as it was given, and looks as good. */
    const method_summary *given = &s->methods.items[RESULT_CANDIDATE];
    if (v == VERDICT_UNCLEAR && s->comparison.candidate && paired_verdict(s->comparison.ratio) == VERDICT_FASTER &&
        !looks_better(baseline, given))
        return choose_faster(given, baseline, s->comparison.ratio.ratio);
    if (v == VERDICT_UNCLEAR)
        return (choice){baseline, "no gain from the other has been shown yet"};
    if (!method_has_quality(baseline))
        return (choice){baseline, "the other is no faster"};
    if (looks_better(baseline, candidate) || !(looks_better(candidate, baseline) || pops_far_less(candidate, baseline)))
        return (choice){baseline, "the other is no faster, and looks no better"};
    choice made = {candidate, ""};
    text_append(made.reason, sizeof made.reason, "it is as fast and %s",
                looks_better(candidate, baseline) ? "looks better" : "pops far less");
    append_memory(candidate, baseline, &made);
    return made;
}

#include "results/regression.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "io/notes.h"

static const char *const tolerance_names[TOLERANCE_COUNT] = {"triangles", "shadows",  "uploads", "memory",    "draws",
                                                             "instances", "vertices", "quads",   "fragments", "flip",
                                                             "pop",       "coverage", "time"};

static const struct {
    figure_id id;
    const char *key, *noun;
} figures[TOLERANCE_TIME] = {{FIGURE(triangles.mean), "triangles.mean", "triangles"},
                             {FIGURE(shadow_triangles.mean), "shadow_triangles.mean", "shadow triangles"},
                             {FIGURE(upload_bytes), "upload_bytes", "uploads"},
                             {FIGURE(memory_bytes), "memory_bytes", "memory"},
                             {FIGURE(counters.work.of[WORK_DRAWS]), "counters.draws", "draws"},
                             {FIGURE(counters.work.of[WORK_INSTANCES]), "counters.instances", "instances"},
                             {FIGURE(counters.work.of[WORK_VERTICES]), "counters.vertices", "vertices"},
                             {FIGURE(counters.work.of[WORK_QUADS]), "counters.quads", "quads"},
                             {FIGURE(counters.work.of[WORK_FRAGMENTS]), "counters.fragments", "fragments"},

                             {FIGURE(quality.flip_mean), "quality.flip_mean", "FLIP"},
                             {FIGURE(quality.pop), "quality.pop", "popping"},
                             {FIGURE(quality.coverage), "quality.coverage", "coverage"}};

static bool is_counter(size_t figure) {
    return figure >= TOLERANCE_DRAWS && figure <= TOLERANCE_FRAGMENTS;
}

static bool parse_tolerance(char *item, tolerances *t, problem *p) {
    char *equals = strchr(item, '=');
    uint32_t first = 0;
    if (equals) {
        *equals = '\0';
        if (!name_choose(item, tolerance_names, TOLERANCE_COUNT, "tolerance", &first, p))
            return false;
    }
    double percent;
    if (!range_parse((range){0, 1e6, false}, equals ? equals + 1 : item, "a --tolerance, in percent,", &percent, p))
        return false;
    for (uint32_t i = first; i < (equals ? first + 1 : TOLERANCE_TIME); i++)
        t->percent[i] = equals || !is_counter(i) ? percent : t->percent[i];
    t->named[first] |= equals != NULL;
    return true;
}

bool tolerances_parse(const char *text, tolerances *t, problem *p) {
    *t = (tolerances){.percent = {1, 1, 5, 5, -1, -1, -1, -1, -1, 5, 10, 1, -1}};
    char item[TEXT_ITEM_SIZE];
    for (size_t i = 0; text && text_list_item(text, i, item); i++)
        if (!parse_tolerance(item, t, p))
            return false;
    return true;
}

static bool has_time_ratio(const summary *s) {
    return s->methods.count > 1 && s->methods.items->frames >= PAIRED_MIN_FRAMES;
}

bool regression_check_baseline(const summary *baseline, const char *path, const tolerances *t, problem *p) {
    if (!baseline->complete)
        return FAIL(p, STATUS_BAD_INPUT, "%s: the baseline is incomplete; store one from a run that finished", path);
    if (!baseline->settings.quality &&
        (t->named[TOLERANCE_FLIP] || t->named[TOLERANCE_POP] || t->named[TOLERANCE_COVERAGE]))
        return FAIL(p, STATUS_BAD_INPUT, "--tolerance names an image figure, but %s was stored with --quality off",
                    path);
    for (size_t figure = TOLERANCE_DRAWS; is_counter(figure); figure++)
        if (t->named[figure] && isnan(method_figure(baseline->methods.items, figures[figure].id)))
            return FAIL(p, STATUS_BAD_INPUT,
                        "--tolerance names %s, but %s has no counters; check --update without it adds them",
                        tolerance_names[figure], path);
    return !t->named[TOLERANCE_TIME] || has_time_ratio(baseline) ||
           FAIL(p, STATUS_BAD_INPUT,
                "--tolerance names time, but %s has no time ratio: that takes two methods and two frames", path);
}

/* What a worker has finished by a frame depends on the clock, and so do the lap's counts. Pictures wait for it. */
static bool is_gated(const summary *baseline, const method_summary *before, size_t figure, const tolerances *t) {
    if (figure >= TOLERANCE_FLIP)
        return baseline->settings.quality;
    if (is_counter(figure))
        return t->named[figure];
    if (figure == TOLERANCE_SHADOWS && !baseline->settings.shadows)
        return false;
    /* A streaming scene's memory has each core's scratch in it. */
    return t->named[figure] || (before->repeatable && !(figure == TOLERANCE_MEMORY && baseline->scene.streams));
}

bool regression_check_gated(const summary *baseline, const char *path, const tolerances *t, problem *p) {
    for (size_t m = 0; m < baseline->methods.count; m++)
        for (size_t figure = 0; figure < TOLERANCE_TIME; figure++)
            if (is_gated(baseline, &baseline->methods.items[m], figure, t))
                return true;
    return t->named[TOLERANCE_TIME] ||
           FAIL(p, STATUS_BAD_INPUT,
                "no gate applies to %s: its methods are not repeatable, and it was stored with --quality off; gate a "
                "figure with --tolerance triangles=PERCENT%s, or store it with --quality on",
                path, has_time_ratio(baseline) ? " or --tolerance time=PERCENT" : "");
}

static short_text format_figure(size_t figure, double value) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.4g", value);
    return figure <= TOLERANCE_SHADOWS || is_counter(figure) ? text_count(value)
           : figure < TOLERANCE_FLIP                         ? text_bytes(value)
                                                             : digits;
}

static gate start_gate(const method_summary *now, size_t figure, double baseline, double current) {
    gate g = {.method = now->label, .figure = tolerance_names[figure], .baseline = baseline, .current = current};
    snprintf(g.name, sizeof g.name, "%s %s", g.method, g.figure);
    return g;
}

static gate figure_gate(const method_summary *before, const method_summary *now, size_t figure, double percent) {
    gate g = start_gate(now, figure, method_figure(before, figures[figure].id), method_figure(now, figures[figure].id));
    snprintf(g.message, sizeof g.message, "%s %s (%s): %s, from %s", now->label, figures[figure].noun,
             figures[figure].key, format_figure(figure, g.current).text, format_figure(figure, g.baseline).text);
    if (figure == TOLERANCE_COVERAGE) { /* Too much is as wrong as too little. */
        double worse = 100 * (fabs(1 - g.current) - fabs(1 - g.baseline));
        text_append(g.message, sizeof g.message, " (%+.1f points further from 1, with %g allowed)", worse + 1e-6,
                    percent);
        g.passed = worse <= percent + 1e-7;
        return g;
    }
    if (g.baseline > 0)
        text_append(g.message, sizeof g.message, " (%+.1f%%, with %g%% allowed)",
                    100 * (g.current / g.baseline - 1) + 1e-6, percent);
    g.passed = g.current <= g.baseline * (1 + percent / 100 + 1e-9); /* The file keeps twelve digits. */
    return g;
}

/* Both ratios are noisy, so it fails only when the new interval is wholly past the old one and the tolerance. */
static gate time_gate(const method_summary *stored, const method_summary *method, double percent) {
    paired_ratio before = stored->time_ratio.ratio, now = method->time_ratio.ratio;
    gate g = start_gate(method, TOLERANCE_TIME, before.ratio, now.ratio);
    snprintf(g.message, sizeof g.message,
             "%s time over %s: %.3f (%.3f to %.3f), from %.3f (%.3f to %.3f), with %g%% allowed", method->label,
             method->time_ratio.over, now.ratio, now.low, now.high, before.ratio, before.low, before.high, percent);
    g.passed = !paired_exceeds(now, before.high * (1 + percent / 100), false);
    return g;
}

/* A fresh search for equal quality may add a method that the baseline lacks. */
bool regression_gates(const summary *baseline, const summary *current, const tolerances *t, gate_list *gates) {
    bool ok = true;
    for (size_t m = 0; m < current->methods.count && m < baseline->methods.count; m++) {
        const method_summary *before = &baseline->methods.items[m], *now = &current->methods.items[m];
        for (size_t i = 0; i < TOLERANCE_TIME; i++)
            ok = ok &&
                 (!is_gated(baseline, before, i, t) || LIST_ADD(*gates, figure_gate(before, now, i, t->percent[i])));
        if (t->named[TOLERANCE_TIME] && before->time_ratio.over && now->time_ratio.over)
            ok = ok && LIST_ADD(*gates, time_gate(before, now, t->percent[TOLERANCE_TIME]));
    }
    return ok;
}

/* What can move the figures without any change of the user's. */
typedef struct influence {
    const char *noun, *before, *now;
    bool moves_counts; /* As well as pictures and times. */
} influence;

enum {
    INFLUENCES = 3
};

/* From the most likely. */
static influence influence_at(const summary *baseline, const summary *current, size_t index) {
    return (const influence[INFLUENCES]){
        {"meshoptimizer", baseline->build.meshoptimizer, current->build.meshoptimizer, true},
        {"The renderer", baseline->machine.renderer, current->machine.renderer, false},
        {"The driver", baseline->machine.gl_version, current->machine.gl_version, false}}[index];
}

void regression_note_differences(const summary *baseline, const summary *current, json_t *notes) {
    for (size_t i = 0; i < INFLUENCES; i++) {
        influence it = influence_at(baseline, current, i);
        if (strcmp(it.before, it.now) != 0)
            notes_add(notes, "%s differs: %s in the baseline, %s now. That can move %s.", it.noun, it.before, it.now,
                      it.moves_counts ? "any figure" : "image figures and time ratios");
    }
    for (size_t m = 0; m < baseline->methods.count; m++)
        if (!baseline->methods.items[m].repeatable)
            notes_add(
                notes,
                "%s is not repeatable, so its triangles, uploads and memory are gated only if --tolerance names them.",
                baseline->methods.items[m].label);
}

bool regression_likely_cause(const summary *baseline, const summary *current, const gate_list *gates,
                             long_text *sentence) {
    bool count_failed = false;
    for (size_t i = 0; i < gates->count; i++)
        for (size_t figure = 0; figure < TOLERANCE_FLIP; figure++)
            count_failed |= !gates->items[i].passed && gates->items[i].figure == tolerance_names[figure];
    for (size_t i = 0; i < INFLUENCES; i++) {
        influence it = influence_at(baseline, current, i);
        if (strcmp(it.before, it.now) != 0 && (it.moves_counts || !count_failed)) {
            snprintf(sentence->text, sizeof sentence->text,
                     "The likely cause is %c%s, which was %.100s for the baseline and is %.100s here; make the "
                     "baseline where it is checked.",
                     tolower(it.noun[0]), it.noun + 1, it.before, it.now);
            return true;
        }
    }
    return false;
}

gate regression_slowdown_gate(const summary *s, double max_slowdown, bool fail_on_unclear) {
    const comparison *c = summary_verdict(s);
    assert(c);
    double limit = 1 + max_slowdown / 100;
    bool asked = max_slowdown >= 0 || fail_on_unclear;
    gate g = {.passed = max_slowdown < 0 ? !fail_on_unclear || paired_verdict(c->ratio) != VERDICT_UNCLEAR
                                         : !paired_exceeds(c->ratio, limit, fail_on_unclear)};
    snprintf(g.name, sizeof g.name, "%s against %s", c->candidate, c->baseline);
    summary_terms(s, c, g.message, sizeof g.message);
    text_append(g.message, sizeof g.message, ", %s: ", c->sentence);
    if (max_slowdown < 0)
        text_append(g.message, sizeof g.message, "%s", c->verdict);
    else
        text_append(g.message, sizeof g.message, "the interval %s the limit of %g%%",
                    c->ratio.low > limit    ? "is past"
                    : c->ratio.high > limit ? "straddles"
                                            : "is within",
                    max_slowdown);
    /* Or a candidate could pass by drawing worse. */
    if (asked && c->looks_worse)
        text_append(g.message, sizeof g.message, ", but the candidate looks worse");
    if (asked && c->ratio.late)
        text_append(g.message, sizeof g.message, ", and a method was late in too many frames");
    g.passed = g.passed && !(asked && (c->looks_worse || c->ratio.late));
    return g;
}

void gates_accept(gate_list *gates) {
    for (size_t i = 0; i < gates->count; i++) {
        gate *g = &gates->items[i];
        text_append(g->message, sizeof g->message, "%s", g->passed ? "" : ": accepted");
        g->passed = true;
    }
}

bool gates_check(const gate_list *gates, problem *p) {
    size_t failures = 0;
    for (size_t i = 0; i < gates->count; i++)
        if (!gates->items[i].passed && failures++ == 0)
            problem_set(p, STATUS_GATE_FAILED, "failed: %s", gates->items[i].message);
    if (failures > 1)
        text_append(p->message, sizeof p->message, ", and %zu more", failures - 1);
    return failures == 0;
}

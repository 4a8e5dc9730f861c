#include "results/regression.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "results/findings.h"

static const char *const tolerance_names[TOLERANCE_COUNT] = {"triangles", "shadows", "uploads",  "memory",
                                                             "flip",      "pop",     "coverage", "time"};

static const struct {
    const char *path, *noun;
} figures[TOLERANCE_TIME] = {{"triangles.mean", "triangles"}, {"shadow_triangles.mean", "shadow triangles"},
                             {"upload_bytes", "uploads"},     {"memory_bytes", "memory"},
                             {"quality.flip_mean", "FLIP"},   {"quality.pop", "popping"},
                             {"quality.coverage", "coverage"}};

static bool is_optional(size_t figure) {
    return figure == TOLERANCE_SHADOWS || figure == TOLERANCE_COVERAGE;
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
        t->percent[i] = percent;
    t->named[first] |= equals != NULL;
    return true;
}

bool tolerances_parse(const char *text, tolerances *t, problem *p) {
    *t = (tolerances){.percent = {1, 1, 5, 5, 5, 10, 1, -1}};
    char item[TEXT_ITEM_SIZE];
    for (size_t i = 0; text && text_list_item(text, i, item); i++)
        if (!parse_tolerance(item, t, p))
            return false;
    return true;
}

bool regression_check_baseline(const document *baseline, const tolerances *t, problem *p) {
    reader root = {baseline, baseline->root, p};
    if (!json_is_true(json_at(root.json, "complete")))
        return READER_FAIL(&root, "complete", "the baseline is incomplete; store one from a run that finished");
    bool judged = strcmp(json_text_at(root.json, "settings.quality"), "on") == 0;
    if (!judged && (t->named[TOLERANCE_FLIP] || t->named[TOLERANCE_POP] || t->named[TOLERANCE_COVERAGE]))
        return FAIL(p, STATUS_BAD_INPUT, "--tolerance names an image figure, but %s was stored with --quality off",
                    baseline->name);
    size_t index, ratios = 0;
    json_t *method;
    json_array_foreach (json_at(root.json, "methods"), index, method) {
        reader entry = {baseline, method, p};
        ratios += json_at(method, "time_ratio.ci95") != NULL;
        if (!reader_require(&entry, "spec", JSON_STRING))
            return false;
        for (size_t i = 0; i < (judged ? TOLERANCE_TIME : TOLERANCE_FLIP); i++)
            if ((t->named[i] || !is_optional(i) || json_at(method, figures[i].path)) &&
                !reader_require(&entry, figures[i].path, JSON_REAL))
                return false;
    }
    if (t->named[TOLERANCE_TIME] && !ratios)
        return FAIL(p, STATUS_BAD_INPUT,
                    "--tolerance names time, but %s has no time ratio: that takes two methods and two frames",
                    baseline->name);
    return reader_require(&root, "scene.hash", JSON_STRING);
}

/* What can move the figures without any change of the user's, from the most likely. */
static const struct {
    const char *path, *noun, *moves;
    bool moves_counts;
} influences[] = {{"build.meshoptimizer", "meshoptimizer", "any figure", true},
                  {"machine.renderer", "The renderer", "image figures and time ratios", false},
                  {"machine.gl_version", "The driver", "image figures and time ratios", false}};

static bool only_pictures_or_time_failed(const json_t *gates) {
    size_t index;
    const json_t *gate;
    json_array_foreach (gates, index, gate)
        for (size_t figure = 0; figure < TOLERANCE_FLIP; figure++)
            if (!json_is_true(json_at(gate, "passed")) &&
                strcmp(json_text_at(gate, "figure"), tolerance_names[figure]) == 0)
                return false;
    return true;
}

bool regression_likely_cause(const json_t *baseline, const json_t *current, const json_t *gates, char *sentence,
                             size_t size) {
    for (size_t i = 0; i < COUNT_OF(influences); i++) {
        const char *before = json_text_at(baseline, influences[i].path),
                   *now = json_text_at(current, influences[i].path);
        if (strcmp(before, now) != 0 && (influences[i].moves_counts || only_pictures_or_time_failed(gates))) {
            snprintf(
                sentence, size,
                "The likely cause is %c%s, which was %.100s for the baseline and is %.100s here; make the baseline "
                "where it is checked.",
                tolower(influences[i].noun[0]), influences[i].noun + 1, before, now);
            return true;
        }
    }
    return false;
}

void regression_note_differences(const json_t *baseline, const json_t *current, json_t *notes) {
    for (size_t i = 0; i < COUNT_OF(influences); i++) {
        const char *before = json_text_at(baseline, influences[i].path),
                   *now = json_text_at(current, influences[i].path);
        if (strcmp(before, now) != 0)
            notes_add(notes, "%s differs: %s in the baseline, %s now. That can move %s.", influences[i].noun, before,
                      now, influences[i].moves);
    }
    size_t index;
    const json_t *method;
    json_array_foreach (json_at(baseline, "methods"), index, method)
        if (json_is_false(json_at(method, "repeatable")))
            notes_add(
                notes,
                "%s is not repeatable, so its triangles, uploads and memory are gated only if --tolerance names them.",
                json_text_at(method, "label"));
}

static short_text format_figure(size_t figure, double value) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.4g", value);
    return figure <= TOLERANCE_SHADOWS ? text_count(value) : figure < TOLERANCE_FLIP ? text_bytes(value) : digits;
}

static json_t *make_gate(const char *label, const char *figure, bool passed, const char *message,
                         const double values[2]) {
    return json_pack("{so sb ss ss ss sf sf}", "name", json_sprintf("%s %s", label, figure), "passed", passed,
                     "message", message, "method", label, "figure", figure, "baseline", values[0], "current",
                     values[1]);
}

static json_t *figure_gate(const json_t *before, const json_t *now, size_t figure, double percent) {
    const double values[2] = {json_number_at(before, figures[figure].path), json_number_at(now, figures[figure].path)};
    char message[1024];
    snprintf(message, sizeof message, "%s %s (%s): %s, from %s", json_text_at(now, "label"), figures[figure].noun,
             figures[figure].path, format_figure(figure, values[1]).text, format_figure(figure, values[0]).text);
    if (figure == TOLERANCE_COVERAGE) { /* Too much is as wrong as too little. */
        double worse = 100 * (fabs(1 - values[1]) - fabs(1 - values[0]));
        text_append(message, sizeof message, " (%+.1f points further from 1, with %g allowed)", worse + 1e-6, percent);
        return make_gate(json_text_at(now, "label"), tolerance_names[figure], worse <= percent + 1e-7, message, values);
    }
    if (values[0] > 0)
        text_append(message, sizeof message, " (%+.1f%%, with %g%% allowed)", 100 * (values[1] / values[0] - 1) + 1e-6,
                    percent);
    /* The file keeps twelve digits. */
    return make_gate(json_text_at(now, "label"), tolerance_names[figure],
                     values[1] <= values[0] * (1 + percent / 100 + 1e-9), message, values);
}

/* Both ratios are noisy, so it fails only when the new interval is wholly past the old one and the tolerance. */
static json_t *time_gate(const json_t *stored, const json_t *method, double percent) {
    paired_ratio before = findings_ratio_from_json(json_at(stored, "time_ratio")),
                 now = findings_ratio_from_json(json_at(method, "time_ratio"));
    const char *label = json_text_at(method, "label");
    char message[1024];
    snprintf(message, sizeof message,
             "%s time over %s: %.3f (%.3f to %.3f), from %.3f (%.3f to %.3f), with %g%% allowed", label,
             json_text_at(method, "time_ratio.over"), now.ratio, now.low, now.high, before.ratio, before.low,
             before.high, percent);
    return make_gate(label, "time", !paired_exceeds(now, before.high * (1 + percent / 100), false), message,
                     (const double[]){before.ratio, now.ratio});
}

/* What a worker has finished by a frame depends on the clock, and so do the lap's counts. Pictures wait for it. */
static bool is_gated(const json_t *baseline, const json_t *before, size_t figure, const tolerances *t) {
    if (!json_at(before, figures[figure].path) ||
        (figure == TOLERANCE_SHADOWS && !json_is_true(json_at(baseline, "settings.shadows"))))
        return false;
    if (figure == TOLERANCE_MEMORY &&
        json_is_true(json_at(baseline, "scene.streams"))) /* Each core's scratch is in it. */
        return t->named[figure];
    return figure >= TOLERANCE_FLIP || t->named[figure] || !json_is_false(json_at(before, "repeatable"));
}

bool regression_check_gated(const document *baseline, const tolerances *t, problem *p) {
    bool judged = strcmp(json_text_at(baseline->root, "settings.quality"), "on") == 0, has_ratio = false;
    size_t index;
    const json_t *method;
    json_array_foreach (json_at(baseline->root, "methods"), index, method) {
        has_ratio |= json_at(method, "time_ratio") != NULL;
        for (size_t i = 0; i < (judged ? TOLERANCE_TIME : TOLERANCE_FLIP); i++)
            if (is_gated(baseline->root, method, i, t))
                return true;
    }
    return (has_ratio && t->named[TOLERANCE_TIME]) ||
           FAIL(p, STATUS_BAD_INPUT,
                "no gate applies to %s: its methods are not repeatable, and it was stored with --quality off; gate a "
                "figure with --tolerance triangles=PERCENT%s, or store it with --quality on",
                baseline->name, has_ratio ? " or --tolerance time=PERCENT" : "");
}

json_t *regression_gates(const json_t *baseline, const json_t *current, const tolerances *t) {
    json_t *gates = json_array();
    const json_t *stored = json_at(baseline, "methods");
    int failed = 0;
    for (size_t m = 0; m < json_array_size(json_at(current, "methods")); m++) {
        const json_t *now = json_array_get(json_at(current, "methods"), m);
        for (size_t i = 0; i < TOLERANCE_TIME && json_at(now, figures[i].path); i++)
            if (is_gated(baseline, json_array_get(stored, m), i, t))
                failed |= json_array_append_new(gates, figure_gate(json_array_get(stored, m), now, i, t->percent[i]));
        if (t->percent[TOLERANCE_TIME] >= 0 && json_at(now, "time_ratio"))
            failed |=
                json_array_append_new(gates, time_gate(json_array_get(stored, m), now, t->percent[TOLERANCE_TIME]));
    }
    if (!failed)
        return gates;
    json_decref(gates);
    return NULL;
}

json_t *regression_slowdown_gate(const json_t *comparison, double max_slowdown, bool fail_on_unclear) {
    paired_ratio r = findings_ratio_from_json(comparison);
    double limit = 1 + max_slowdown / 100;
    bool passed = max_slowdown < 0 ? !fail_on_unclear || paired_verdict(r) != VERDICT_UNCLEAR
                                   : !paired_exceeds(r, limit, fail_on_unclear);
    char message[1600];
    findings_terms(comparison, message, sizeof message);
    text_append(message, sizeof message, ", %s: ", json_text_at(comparison, "sentence"));
    if (max_slowdown < 0)
        text_append(message, sizeof message, "%s", json_text_at(comparison, "verdict"));
    else
        text_append(message, sizeof message, "the interval %s the limit of %g%%",
                    r.low > limit    ? "is past"
                    : r.high > limit ? "straddles"
                                     : "is within",
                    max_slowdown);
    /* Or a candidate could pass by drawing worse. */
    if ((max_slowdown >= 0 || fail_on_unclear) && json_is_true(json_at(comparison, "looks_worse"))) {
        passed = false;
        text_append(message, sizeof message, ", but the candidate looks worse");
    }
    if ((max_slowdown >= 0 || fail_on_unclear) && r.late) {
        passed = false;
        text_append(message, sizeof message, ", and a method was late in too many frames");
    }
    return json_pack(
        "{so sb ss}", "name",
        json_sprintf("%s against %s", json_text_at(comparison, "candidate"), json_text_at(comparison, "baseline")),
        "passed", passed, "message", message);
}

void gates_accept(json_t *gates) {
    size_t index;
    json_t *gate;
    json_array_foreach (gates, index, gate) {
        if (!json_is_true(json_at(gate, "passed")))
            json_object_set_new(gate, "message", json_sprintf("%s: accepted", json_text_at(gate, "message")));
        json_object_set_new(gate, "passed", json_true());
    }
}

bool gates_check(const json_t *gates, problem *p) {
    size_t index, failures = 0;
    const json_t *gate;
    json_array_foreach (gates, index, gate)
        if (!json_is_true(json_at(gate, "passed")) && failures++ == 0)
            problem_set(p, STATUS_GATE_FAILED, "failed: %s", json_text_at(gate, "message"));
    if (failures > 1)
        text_append(p->message, sizeof p->message, ", and %zu more", failures - 1);
    return failures == 0;
}

#include <string.h>

#include "base/hash.h"
#include "cli/benchmark.h"
#include "cli/commands.h"
#include "results/baseline.h"
#include "results/regression.h"

typedef struct check {
    baseline stored;
    reader methods;
    contest kind;
    tolerances tolerances;
    benchmark *run;
    json_t *differences;
} check;

static bool load_baseline(check *c, arguments *a, problem *p) {
    const document *doc = &c->stored.doc;
    if (!baseline_load(a->operands[0], &a->rules.outputs, &c->stored, p) ||
        !regression_check_baseline(doc, &c->tolerances, p) ||
        !(a->update ? baseline_prepare_update(&c->stored, &a->rules.outputs, p)
                    : regression_check_gated(doc, &c->tolerances, p)))
        return false;
    c->methods = (reader){doc, json_at(doc->root, "methods"), p};
    size_t count = json_array_size(c->methods.json);
    /* A comparison is checked at its stored pixel errors, and matched afresh only for new figures. */
    if (json_at(doc->root, "comparison") && count > RESULT_BASELINE)
        c->kind = a->update ? CONTEST_MATCH : CONTEST_AS_GIVEN;
    a->stored_methods = &c->methods;
    a->stored_method_count = c->kind == CONTEST_MATCH ? RESULT_MATCHED : count;
    if (a->update && a->laps && a->laps < json_number_at(doc->root, "settings.laps"))
        inform("warning: the updated baseline will have only %u lap%s", a->laps, a->laps == 1 ? "" : "s");
    return arguments_from_settings(&(reader){doc, json_at(doc->root, "settings"), p}, a);
}

static bool check_content(check *c, const arguments *a, problem *p) {
    const world *w = &c->run->session.world;
    const json_t *stored = c->stored.doc.root;
    if (strcmp(json_text_at(stored, "scene.hash"), hash_text(w->hash).text) == 0)
        return true;
    bool model = a->model && strcmp(json_text_at(stored, "settings.model_hash"), hash_text(w->model_hash).text) != 0;
    problem_set(p, STATUS_BAD_INPUT,
                "the content differs: the %s %s is not the baseline's %s as it was (%s objects and %s triangles in the "
                "baseline, %s and %s now)",
                model ? "model" : "scene", model ? a->model : a->scene,
                json_text_at(stored, model ? "settings.model" : "settings.scene"),
                text_count(json_number_at(stored, "scene.objects")).text,
                text_count(json_number_at(stored, "scene.triangles")).text, text_count((double)w->object_count).text,
                text_count((double)w->triangles).text);
    notes_add(c->differences, "T%s.", p->message + 1);
    text_append(p->message, sizeof p->message, "; --update accepts it");
    return a->update;
}

static bool print_outcome(const check *c, const arguments *a, json_t *gates, bool passed, problem *p) {
    size_t index;
    const json_t *item;
    json_array_foreach (c->differences, index, item)
        fprintf(a->json ? stderr : stdout, "%s\n", json_string_value(item));
    if (a->json)
        return print_json(json_pack("{so sb sb sO sO so sO}", "baseline", json_path(c->stored.path), "passed", passed,
                                    "updated", a->update, "differences", c->differences, "gates", gates, "folder",
                                    json_path(c->run->folder.path), "result", c->run->json),
                          p);
    json_array_foreach (gates, index, item)
        printf("%-6s%s\n", json_is_true(json_at(item, "passed")) ? "ok" : "WORSE", json_text_at(item, "message"));
    if (a->update)
        printf("Updated %s.\n", text_printable(c->stored.path).text);
    else
        puts(passed ? "Passed." : "Failed. --update accepts the new figures.");
    return true;
}

static bool conclude(check *c, const arguments *a, problem *p) {
    json_t *current = c->run->json, *gates = regression_gates(c->stored.doc.root, current, &c->tolerances);
    if (!gates)
        return FAIL_MEMORY(p);
    regression_note_differences(c->stored.doc.root, current, c->differences);
    if (a->update)
        gates_accept(gates);
    problem failure;
    char cause[512];
    bool passed = gates_check(gates, &failure);
    if (!passed && regression_likely_cause(c->stored.doc.root, current, gates, cause, sizeof cause)) {
        notes_add(c->differences, "%s", cause);
        text_append(failure.message, sizeof failure.message, ". %s", cause);
    }
    json_array_extend(json_at(current, "notes"), c->differences);
    bool ok = (!a->update || baseline_update(&c->stored, c->run->folder.path, current, c->run->charts, p)) &&
              print_outcome(c, a, gates, passed, p) && ci_files_write(&a->ci_files, current, gates, p);
    json_decref(gates);
    if (ok && !passed)
        *p = failure;
    return ok && passed;
}

bool command_check(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    check c = {.run = benchmark_create(p), .differences = json_array()};
    bool ok = c.run && tolerances_parse(a->tolerance, &c.tolerances, p) && load_baseline(&c, a, p) &&
              benchmark_prepare(c.run, a, p) && benchmark_check_whole(c.run, a, p) && ci_files_probe(&a->ci_files, p) &&
              check_content(&c, a, p) && benchmark_measure(c.run, a, c.kind, &call->interrupt, p);
    if (c.run && !ok)
        benchmark_print(c.run, a->json);
    if (c.run)
        benchmark_announce(c.run);
    ok = ok && conclude(&c, a, p);
    benchmark_destroy(c.run);
    json_decref(c.differences);
    baseline_destroy(&c.stored);
    a->stored_methods = NULL;
    return ok;
}

/* run, compare and check. */
#include <string.h>

#include "base/shell.h"
#include "cli/commands.h"
#include "report/text/table.h"
#include "results/result_json.h"
#include "run/check.h"

void announce_report(const char *folder) {
    char page[PATH_SIZE], line[3 * PATH_SIZE] = "lodbench report";
    if (!path_join(page, folder, "report.html", &(problem){0}))
        return;
    shell_append_word(line, sizeof line, folder);
    shell_append_word(line, sizeof line, "-o");
    shell_append_word(line, sizeof line, page);
    inform("For a page to share: %s", line);
}

/* The table, or the JSON with its notes on standard error, if there is a result. */
static void print_summary(const run_outcome *run, bool as_json) {
    const summary *s = &run->summary;
    if (s->methods.count && as_json) {
        table_print_notes(s, stderr);
        print_json(result_to_json(s), &(problem){0});
    } else if (s->methods.count && s->methods.items->frames > 0) {
        table_print(s, run->saved ? run->folder : NULL, stdout);
    }
    fflush(stdout);
}

static void announce(const run_outcome *run) {
    if (!run->saved)
        return;
    if (!run->summary.complete) {
        inform("Saved the %s frames measured so far in %s.", text_count(run->summary.methods.items->frames).text,
               run->folder);
        return;
    }
    if (run->chart_failure.status)
        inform("Saved the result in %s, without charts: %s", run->folder, run->chart_failure.message);
    else
        inform("Saved the result and its charts in %s.", run->folder);
    announce_report(run->folder);
}

static bool show(bool ok, run_outcome *run, bool as_json) {
    print_summary(run, as_json);
    announce(run);
    run_outcome_destroy(run);
    return ok;
}

bool command_run(invocation *call, problem *p) {
    run_outcome run = {0};
    return show(run_benchmark(&call->arguments.run, &call->interrupt, &run, p), &run, call->arguments.json);
}

bool command_compare(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    const char *candidate = a->operand_count ? a->operands[0] : SPEC_ALIAS,
               *baseline = a->operand_count > 1 ? a->operands[1] : "dlod";
    if (a->operand_count == 1 || strchr(candidate, ',') || strchr(baseline, ','))
        return FAIL(p, STATUS_BAD_INPUT, "compare needs two methods, or none: lodbench compare CANDIDATE BASELINE");
    char methods[1024];
    snprintf(methods, sizeof methods, "%.500s,%.500s", candidate, baseline);
    run_config config = a->run;
    config.methods = methods;
    config.contest = CONTEST_MATCH;
    verdict_gate limits = {arguments_given(a, "--max-slowdown") ? a->max_slowdown : -1, a->fail_on_unclear};
    config.slowdown_limit = limits.max_slowdown < 0 ? 0 : 1 + limits.max_slowdown / 100;
    run_outcome run = {0};
    return show(run_compare(&config, limits, &call->interrupt, &run, p), &run, a->json);
}

static json_t *check_to_json(const check_outcome *o, bool updated) {
    json_t *gates = json_array();
    for (size_t i = 0; i < o->run.gates.count; i++) {
        const gate *g = &o->run.gates.items[i];
        json_array_append_new(gates, json_pack("{ss sb ss ss ss sf sf}", "name", g->name, "passed", g->passed,
                                               "message", g->message, "method", g->method, "figure", g->figure,
                                               "baseline", g->baseline, "current", g->current));
    }
    return json_pack("{so sb sb sO sO sO so so so}", "baseline", json_path(o->baseline), "passed", o->passed, "updated",
                     updated, "differences", o->differences, "changed_files", o->changed_files, "pictures", o->pictures,
                     "gates", gates, "folder", json_path(o->run.folder), "result", result_to_json(&o->run.summary));
}

static bool print_check(const check_outcome *o, const arguments *a, problem *p) {
    for (size_t i = 0; i < json_array_size(o->differences); i++)
        fprintf(a->json ? stderr : stdout, "%s\n", json_string_value(json_array_get(o->differences, i)));
    if (a->json)
        return print_json(check_to_json(o, a->update), p);
    for (size_t i = 0; i < o->run.gates.count; i++)
        printf("%-6s%s\n", o->run.gates.items[i].passed ? "ok" : "WORSE", o->run.gates.items[i].message);
    if (a->update)
        printf("Updated %s.\n", text_printable(o->baseline).text);
    else
        puts(o->passed ? "Passed." : "Failed. --update accepts the new figures.");
    return true;
}

bool command_check(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    check_config config = {.baseline = a->operands[0], .run = a->run, .update = a->update};
    check_outcome outcome = {0};
    bool ok =
        tolerances_parse(a->tolerance, &config.tolerances, p) && run_check(&config, &call->interrupt, &outcome, p);
    if (!outcome.concluded)
        print_summary(&outcome.run, a->json);
    announce(&outcome.run);
    ok = (!outcome.concluded || print_check(&outcome, a, p)) && ok;
    check_outcome_destroy(&outcome);
    return ok;
}

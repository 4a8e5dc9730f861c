/* run and compare. */
#include <string.h>

#include "cli/benchmark.h"
#include "cli/commands.h"
#include "results/findings.h"
#include "results/regression.h"

bool command_run(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    benchmark *b = benchmark_create(p);
    if (!b)
        return false;
    bool ok = benchmark_prepare(b, a, p) && benchmark_measure(b, a, CONTEST_NONE, &call->interrupt, p);
    benchmark_print(b, a->json);
    benchmark_announce(b);
    benchmark_destroy(b);
    return ok;
}

static bool apply_gate(const json_t *result_json, const arguments *a, problem *p) {
    double limit = arguments_given(a, "--max-slowdown") ? a->max_slowdown : -1;
    json_t *gates =
        json_pack("[o]", regression_slowdown_gate(findings_headline(result_json), limit, a->fail_on_unclear));
    bool ok = gates ? ci_files_write(&a->ci_files, result_json, gates, p) && gates_check(gates, p) : FAIL_MEMORY(p);
    json_decref(gates);
    return ok;
}

bool command_compare(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    const char *candidate = a->operand_count ? a->operands[0] : SPEC_ALIAS,
               *baseline = a->operand_count > 1 ? a->operands[1] : "dlod";
    if (a->operand_count == 1 || strchr(candidate, ',') || strchr(baseline, ','))
        return FAIL(p, STATUS_BAD_INPUT, "compare needs two methods, or none: lodbench compare CANDIDATE BASELINE");
    char methods[1024];
    snprintf(methods, sizeof methods, "%.500s,%.500s", candidate, baseline);
    a->methods = methods;
    benchmark *b = benchmark_create(p);
    if (!b)
        return false;
    bool ok = benchmark_prepare(b, a, p) && benchmark_check_whole(b, a, p) && ci_files_probe(&a->ci_files, p) &&
              range_check((range){PAIRED_MIN_FRAMES, SCENE_MAX_FRAMES, true}, a->frames, "--frames", p) &&
              benchmark_measure(b, a, CONTEST_MATCH, &call->interrupt, p);
    benchmark_print(b, a->json);
    benchmark_announce(b);
    ok = ok && apply_gate(b->json, a, p);
    benchmark_destroy(b);
    a->methods = NULL;
    return ok;
}

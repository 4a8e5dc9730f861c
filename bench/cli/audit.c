#include "audit/audit_report.h"
#include "cli/commands.h"

bool command_audit(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    audit_config config = {.has_size = arguments_given(a, "--size"),
                           .has_fov = arguments_given(a, "--fov"),
                           .has_pixel_error = arguments_given(a, "--pixel-error"),
                           .as = (chain_file_kind)a->as,
                           .up = (asset_up)a->run.settings.up,
                           .allows_missing = a->allow_missing,
                           .gpu = a->run.gpu,
                           .rules = a->run.rules,
                           .out = a->run.out,
                           .interrupt = &call->interrupt};
    audit_outcome *outcome = calloc(1, sizeof *outcome);
    bool ok = (outcome || FAIL_MEMORY(p)) && viewing_from_arguments(a, &config.viewing, p) &&
              (!config.out || folder_make(config.out, p)) && ci_files_probe(&a->run.ci_files, p) &&
              audit_run(&config, (path_list){a->operands, a->operand_count}, outcome, p);
    interrupt_defer(&call->interrupt);
    ok =
        ok && audit_write_ci_files(outcome, &a->run.ci_files, p) && (!a->json || print_json(audit_to_json(outcome), p));
    if (ok && !a->json)
        audit_print(outcome, stdout);
    ok = ok && (!outcome->findings.count || FAIL(p, STATUS_GATE_FAILED, "%s", audit_headline(outcome).text));
    if (outcome)
        audit_outcome_destroy(outcome);
    free(outcome);
    return ok;
}

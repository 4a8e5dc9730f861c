#include <stdlib.h>

#include "cli/commands.h"
#include "platform/folders.h"
#include "report/charts/charts.h"

bool command_plot(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    json_t *written = json_array();
    saved_results set = {.outputs = a->run.rules.outputs};
    log_charts logs = {.logs = calloc(a->operand_count, sizeof *logs.logs), .chosen = a->process, .folder = a->output};
    bool ok = logs.logs || FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < a->operand_count; i++)
        ok = saved_is_result(a->operands[i]) ? saved_results_add(&set, a->operands[i], p)
                                             : load_log(a->operands[i], a, &logs.logs[logs.count++], p);
    if (ok && a->process && !logs.count)
        inform("warning: --process applies to logs, and none was given");
    if (ok && set.count && (arguments_given(a, "--from") || arguments_given(a, "--to")))
        inform("warning: --from and --to apply to logs, so results are drawn whole");
    logs.beside_results = set.count > 0;
    interrupt_defer(&call->interrupt); /* Not sooner: a long log takes a while to read. */
    ok = ok && folder_make(a->output, p);
    if (ok && set.count)
        ok = charts_draw_runs(&set, a->output, written, p) && charts_draw_series(&set, a->output, written, p);
    ok = ok && charts_draw_logs(&logs, written, p);
    saved_results_destroy(&set);
    for (size_t i = 0; i < logs.count; i++)
        frame_log_destroy(&logs.logs[i]);
    free(logs.logs);
    if (ok && a->json)
        ok = print_json(json_pack("{sO}", "files", written), p);
    for (size_t i = 0; !a->json && i < json_array_size(written); i++)
        puts(text_printable(json_string_value(json_array_get(written, i))).text);
    json_decref(written);
    return ok;
}

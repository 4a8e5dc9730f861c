#include "cli/commands.h"
#include "report/charts.h"

bool command_plot(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    json_t *written = json_array();
    interrupt_defer(&call->interrupt);
    saved_results set = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < a->operand_count; i++)
        ok = saved_results_add(&set, a->operands[i], p);
    ok = ok && folder_make(a->output, p) && charts_draw_runs(&set, a->output, written, p) &&
         charts_draw_series(&set, a->output, written, p);
    saved_results_destroy(&set);
    if (ok && a->json)
        ok = print_json(json_pack("{sO}", "files", written), p);
    for (size_t i = 0; !a->json && i < json_array_size(written); i++)
        puts(json_string_value(json_array_get(written, i)));
    json_decref(written);
    return ok;
}

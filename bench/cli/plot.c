#include "cli/commands.h"
#include "report/charts.h"

bool command_plot(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    json_t *written = json_array();
    interrupt_defer(&call->interrupt);
    bool ok = charts_draw(a->operands, a->operand_count, a->output, written, p);
    if (ok && a->json)
        ok = print_json(json_pack("{sO}", "files", written), p);
    for (size_t i = 0; !a->json && i < json_array_size(written); i++)
        puts(json_string_value(json_array_get(written, i)));
    json_decref(written);
    return ok;
}

#include "cli/commands.h"
#include "cli/options/repeat.h"
#include "report/page/page.h"

static bool write_report(const saved_results *set, const char *path, problem *p) {
    output out;
    if (!output_open(path, &out, p))
        return false;
    if (page_write(set, repeat_command, out.file, p))
        return output_commit(&out, p);
    output_discard(&out);
    return false;
}

bool command_report(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    saved_results set = {.outputs = a->run.rules.outputs};
    bool ok = arguments_check_output(a, ".html", p);
    for (size_t i = 0; ok && i < a->operand_count; i++)
        ok = saved_results_add(&set, a->operands[i], p);
    interrupt_defer(&call->interrupt);
    ok = ok && write_report(&set, a->output, p);
    saved_results_destroy(&set);
    if (ok && a->json)
        return print_json(json_pack("{so}", "file", json_path(a->output)), p);
    if (ok)
        puts(text_printable(a->output).text);
    return ok;
}

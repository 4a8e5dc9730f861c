#include "cli/commands.h"
#include "report/html.h"
#include "report/table.h"
#include "results/saved.h"

static void write_result(const json_t *result_json, FILE *file) {
    char line[1600];
    result_headline(result_json, NULL, line, sizeof line);
    html(file, "<h2>%s</h2>\n", line);
    for (size_t i = 0; verdict_line(result_json, i, line, sizeof line); i++)
        html(file, "<p>%s</p>\n", line);
    size_t index;
    const json_t *method;
    json_array_foreach (json_at(result_json, "methods"), index, method)
        html(file, "<p>%s: %.1f FPS</p>\n", json_text_at(method, "label"), json_number_at(method, "fps.avg"));
}

bool command_report(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    saved_results set = {0};
    bool ok = arguments_check_output(a, ".html", p);
    for (size_t i = 0; ok && i < a->operand_count; i++)
        ok = saved_results_add(&set, a->operands[i], p);
    output out;
    ok = ok && output_open(a->output, &out, p);
    if (ok) {
        fputs("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>lodbench report</title>\n", out.file);
        for (size_t i = 0; i < set.count; i++)
            write_result(set.items[i].json, out.file);
        ok = output_commit(&out, p);
    }
    saved_results_destroy(&set);
    if (ok && a->json)
        return print_json(json_pack("{so}", "file", json_printable(a->output)), p);
    if (ok)
        puts(a->output);
    return ok;
}

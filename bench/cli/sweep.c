#include <string.h>

#include "cli/commands.h"
#include "cli/options/sweep_options.h"
#include "platform/home.h"
#include "report/text/sweep_table.h"
#include "report/text/table.h"
#include "results/result_json.h"

static bool print_jobs(const arguments *a, const sweep_config *config, size_t count, problem *p) {
    json_t *lines = json_array();
    char line[SWEEP_LINE_SIZE], shard[48];
    bool ok = true;
    for (size_t index = config->shard; ok && index < count; index += config->shard_count) {
        snprintf(shard, sizeof shard, "%zu/%zu", index + 1, count);
        ok = sweep_command_line(a, config->run.out, shard, line, p);
        json_array_append_new(lines, json_printable(line));
        if (ok && !a->json)
            puts(line);
    }
    ok = ok && (!a->json || print_json(json_incref(lines), p));
    json_decref(lines);
    return ok;
}

static json_t *model_to_json(const ranked_model *row, size_t rank) {
    json_t *methods = json_array();
    for (const method_summary *m = row->methods.items; m < row->methods.items + row->methods.count; m++)
        json_array_append_new(methods, json_pack("{ss sf sf so*}", "label", m->label, "ms", m->ms.frame, "triangles",
                                                 m->triangles.mean, "flip_mean", json_real(m->quality.flip_mean)));
    return json_pack("{sI ss sI ss sf so}", "rank", (json_int_t)rank, "model", row->model, "triangles",
                     (json_int_t)row->triangles, "fastest", row->fastest, "ratio", row->ratio, "methods", methods);
}

static json_t *sweep_to_json(const sweep_outcome *o, const char *out, bool complete) {
    json_t *runs = json_array(), *crossovers = json_array(), *assets = o->of_folder ? json_array() : NULL,
           *failed = o->of_folder ? json_array() : NULL;
    for (size_t i = 0; i < o->results.count; i++)
        json_array_append_new(runs, json_pack("{so so}", "name", json_path(o->results.items[i].name), "result",
                                              result_to_json(&o->results.items[i].summary)));
    for (size_t i = 0; i < o->found.crossovers.count; i++) {
        const crossover *c = &o->found.crossovers.items[i];
        json_array_append_new(crossovers, json_pack("{ss so? ss}", "method", c->method, "copies",
                                                    c->copies ? json_integer(c->copies) : NULL, "sentence",
                                                    crossover_sentence(c).text));
    }
    for (size_t i = 0; i < o->found.models.count; i++)
        json_array_append_new(assets, model_to_json(&o->found.models.items[i], i + 1));
    for (size_t i = 0; i < o->skipped.count; i++)
        json_array_append_new(failed, json_pack("{so ss}", "model", json_path(o->skipped.items[i].model), "reason",
                                                o->skipped.items[i].reason.message));
    return json_pack("{sb so so sO so so* so*}", "complete", complete, "folder", json_path(out), "runs", runs, "charts",
                     o->charts, "crossovers", crossovers, "assets", assets, "failed", failed);
}

static void print_models(const sweep_outcome *o, const char *typed_folder) {
    char folder[PATH_SIZE]; /* As the results have it. */
    bool shown = path_join(folder, typed_folder, "", &(problem){0}) && o->found.models.count;
    home_abbreviate(folder);
    if (shown)
        sweep_table_print_models(&o->found, text_printable(folder).text, stdout);
    if (o->results.count && o->results.items->summary.machine.software)
        puts("Note: " TABLE_SOFTWARE_NOTE);
    for (size_t i = 0; i < o->skipped.count; i++) {
        const long_text model = text_printable(o->skipped.items[i].model);
        const char *reason = o->skipped.items[i].reason.message;
        bool named = strncmp(reason, model.text, strlen(model.text)) == 0;
        printf("Skipped %s%s%s\n", named ? "" : model.text, named ? "" : ": ", reason);
    }
}

static void print_sweep(const sweep_outcome *o, const arguments *a) {
    if (o->of_folder)
        print_models(o, a->run.settings.model);
    else
        sweep_table_print(&o->results, stdout);
    for (size_t i = 0; i < json_array_size(o->charts); i += 2)
        printf("Chart: %s\n", text_printable(json_string_value(json_array_get(o->charts, i))).text);
    for (size_t i = 0; i < o->found.crossovers.count; i++)
        puts(crossover_sentence(&o->found.crossovers.items[i]).text);
}

bool command_sweep(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    sweep_options options = {0};
    sweep_outcome outcome = {0};
    bool ok =
        sweep_options_read(a, &options, p) &&
        (a->jobs ? sweep_plan(&options.config, &outcome, p) && print_jobs(a, &options.config, outcome.job_count, p)
                 : run_sweep(&options.config, &call->interrupt, &outcome, p));
    if (outcome.started && a->json)
        ok = print_json(sweep_to_json(&outcome, options.out, ok), ok ? p : &(problem){0}) && ok;
    else if (outcome.started)
        print_sweep(&outcome, a);
    if (ok && outcome.started)
        announce_report(options.out);
    sweep_outcome_destroy(&outcome);
    sweep_options_destroy(&options);
    return ok;
}

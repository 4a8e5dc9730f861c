#include <dirent.h>
#include <string.h>

#include "base/hash.h"
#include "cli/benchmark.h"
#include "cli/commands.h"

#include "results/regression.h"
#include "results/summary.h"

typedef struct check {
    char path[PATH_SIZE];
    document baseline;
    char methods[RESULT_MAX_METHODS * 260];
    contest kind;
    tolerances tolerances;
    benchmark *run;
    json_t *differences;
} check;

static bool load_baseline(check *c, arguments *a, problem *p) {
    const char *given = a->operands[0];
    snprintf(c->path, sizeof c->path, "%s", given);
    if ((path_is_folder(given) && !path_join(c->path, given, RESULT_FILE, p)) ||
        !result_load(c->path, &c->baseline, p) || !regression_check_baseline(&c->baseline, &c->tolerances, p) ||
        (a->update && !output_probe(c->path, p)))
        return false;
    const json_t *methods = json_at(c->baseline.root, "methods");
    size_t count = json_array_size(methods);
    /* A comparison is checked at its stored pixel errors, and matched afresh only for new figures. */
    if (json_at(c->baseline.root, "comparison") && count > RESULT_BASELINE)
        c->kind = a->update ? CONTEST_MATCH : CONTEST_AS_GIVEN;
    for (size_t i = 0; i < (c->kind == CONTEST_MATCH ? RESULT_MATCHED : count); i++)
        text_append(c->methods, sizeof c->methods, "%s%s", i ? "," : "",
                    json_text_at(json_array_get(methods, i), "spec"));
    a->methods = c->methods;
    if (a->update && a->laps && a->laps < json_number_at(c->baseline.root, "settings.laps"))
        inform("warning: the updated baseline will have only %u lap%s", a->laps, a->laps == 1 ? "" : "s");
    return arguments_from_settings(&(reader){&c->baseline, json_at(c->baseline.root, "settings"), p}, a);
}

static bool check_content(check *c, const arguments *a, problem *p) {
    const world *w = &c->run->session.world;
    const json_t *stored = c->baseline.root;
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

/* A baseline that is a whole result folder gets the new samples, pictures and charts too. */
static bool update_baseline(const check *c, problem *p) {
    const char *from = c->run->folder.path;
    char folder[PATH_SIZE], source[PATH_SIZE], target[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_name(c->path) - c->path), c->path);
    bool ok = path_join(target, folder, FRAMES_FILE, p);
    DIR *files = ok && strcmp(path_name(c->path), RESULT_FILE) == 0 && path_exists(target) ? opendir(from) : NULL;
    for (const struct dirent *file; ok && files && (file = readdir(files)) != NULL;)
        if (file->d_name[0] != '.' && strcmp(file->d_name, RESULT_FILE) != 0)
            ok = path_join(source, from, file->d_name, p) && path_join(target, folder, file->d_name, p) &&
                 (!path_exists(target) || file_copy(source, target, p));
    if (files)
        closedir(files);
    return ok && path_join(source, from, RESULT_FILE, p) && file_copy(source, c->path, p);
}

static bool print_outcome(const check *c, const arguments *a, json_t *gates, bool passed, problem *p) {
    size_t index;
    const json_t *item;
    json_array_foreach (c->differences, index, item)
        fprintf(a->json ? stderr : stdout, "%s\n", json_string_value(item));
    if (a->json)
        return print_json(json_pack("{so sb sb sO sO so sO}", "baseline", json_printable(c->path), "passed", passed,
                                    "updated", a->update, "differences", c->differences, "gates", gates, "folder",
                                    json_printable(c->run->folder.path), "result", c->run->json),
                          p);
    json_array_foreach (gates, index, item)
        printf("%-6s%s\n", json_is_true(json_at(item, "passed")) ? "ok" : "WORSE", json_text_at(item, "message"));
    if (a->update)
        printf("Updated %s.\n", c->path);
    else
        puts(passed ? "Passed." : "Failed. --update accepts the new figures.");
    return true;
}

static bool conclude(check *c, const arguments *a, problem *p) {
    json_t *current = c->run->json, *gates = regression_gates(c->baseline.root, current, &c->tolerances);
    if (!gates)
        return FAIL_MEMORY(p);
    regression_note_differences(c->baseline.root, current, c->differences);
    json_array_extend(json_at(current, "notes"), c->differences);
    if (a->update)
        gates_accept(gates);
    problem failure;
    bool passed = gates_check(gates, &failure);
    bool ok = (!a->update || update_baseline(c, p)) && print_outcome(c, a, gates, passed, p) &&
              ci_files_write(&a->ci_files, current, gates, p);
    json_decref(gates);
    if (ok && !passed)
        *p = failure;
    return ok && passed;
}

bool command_check(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    check c = {.run = benchmark_create(p), .differences = json_array()};
    bool ok = c.run && tolerances_parse(a->tolerance, &c.tolerances, p) && load_baseline(&c, a, p) &&
              benchmark_prepare(c.run, a, p) && ci_files_probe(&a->ci_files, c.path, p) && check_content(&c, a, p) &&
              benchmark_measure(c.run, a, c.kind, &call->interrupt, p);
    if (c.run && !ok)
        benchmark_print(c.run, a->json);
    if (c.run)
        benchmark_announce(c.run);
    ok = ok && conclude(&c, a, p);
    benchmark_destroy(c.run);
    json_decref(c.differences);
    document_destroy(&c.baseline);
    a->methods = NULL;
    return ok;
}

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/home.h"
#include "cli/benchmark.h"
#include "cli/sweep_plan.h"
#include "report/asset_table.h"
#include "report/charts.h"
#include "report/sweep_table.h"
#include "report/table.h"
#include "results/summary.h"

typedef struct sweep {
    invocation *call;
    sweep_plan plan;
    char out[PATH_SIZE];
    benchmark *run;
    sweep_job job;
    size_t open_scene, open_model; /* The session's; SIZE_MAX for none. */
    size_t bad_model;              /* The last that was refused, or SIZE_MAX. */
    json_t *failed;
    char name[256], folder[PATH_SIZE]; /* The job's. */
    saved_results results;
} sweep;

typedef bool job_step(sweep *s, size_t index, problem *p);

/* Jobs of one scene and model share its session, and so its meshes. */
static bool read_job(sweep *s, size_t index, problem *p) {
    if (!sweep_plan_job(&s->plan, index, &s->job, p))
        return false;
    if (s->job.scene != s->open_scene || s->job.model != s->open_model)
        session_destroy(&s->run->session);
    s->open_scene = s->job.scene;
    s->open_model = s->job.model;
    if (!session_read(&s->run->session, &s->job.arguments, p))
        return false;
    sweep_job_name(&s->plan, &s->job.arguments, s->name);
    s->job.arguments.out = s->folder;
    return path_join(s->folder, s->out, s->name, p);
}

static bool each_job(sweep *s, job_step *step, problem *p) {
    for (size_t index = s->plan.shard; index < s->plan.job_count; index += s->plan.shard_count)
        if (!interrupt_check(&s->call->interrupt, p) || !read_job(s, index, p) || !step(s, index, p))
            return false;
    return true;
}

/* All jobs, not just the shard's, so that every shard refuses the same. */
static bool check_jobs(sweep *s, problem *p) {
    json_t *names = json_object();
    bool ok = true;
    for (size_t index = 0; ok && index < s->plan.job_count; index++) {
        ok = read_job(s, index, p) && world_check_model(&s->run->session.scene, s->job.arguments.model, p) &&
             output_set_add_folder(&s->call->arguments.rules.outputs, "--out", s->folder, KEYS(RESULT_FOLDER_FILES),
                                   p) &&
             (!json_object_get(names, s->name) ||
              FAIL(p, STATUS_BAD_INPUT, "two runs of the sweep would both be %s; a list repeats a value or a file name",
                   s->name));
        json_object_set_new_nocheck(names, s->name, json_true());
    }
    json_decref(names);
    return ok;
}

/* Leaves the root NULL if the folder has no result. */
static bool load_result(const char *folder, char path[PATH_SIZE], document *doc, problem *p) {
    *doc = (document){0};
    return path_join(path, folder, RESULT_FILE, p) && (!path_exists(path) || result_load(path, doc, p));
}

static bool check_build(const char *folder, const json_t *build, problem *p) {
    static const char *const keys[] = {"version", "source_hash", "meshoptimizer"};
    char path[PATH_SIZE];
    document doc;
    bool ok = load_result(folder, path, &doc, p);
    const json_t *theirs = json_at(doc.root, "build");
    for (size_t i = 0; ok && doc.root && i < COUNT_OF(keys); i++)
        if (strcmp(json_text_at(theirs, keys[i]), json_text_at(build, keys[i])) != 0)
            ok = FAIL(p, STATUS_BAD_INPUT,
                      "%s is from another build (%s %s, not %s), and a sweep never mixes builds; choose another --out",
                      path, keys[i], json_text_at(theirs, keys[i]), json_text_at(build, keys[i]));
    document_destroy(&doc);
    return ok;
}

static bool check_builds(const sweep *s, problem *p) {
    json_t *build = result_build_to_json();
    DIR *entries = opendir(s->out);
    bool ok = true;
    char folder[PATH_SIZE];
    for (const struct dirent *entry; ok && entries && (entry = readdir(entries)) != NULL;)
        ok = entry->d_name[0] == '.' || (path_join(folder, s->out, entry->d_name, p) && check_build(folder, build, p));
    if (entries)
        closedir(entries);
    json_decref(build);
    return ok;
}

/* The first setting in which a stored run is not this job, or NULL. What the machine decides may differ: laps beyond
 * the least, and on another kind of renderer the frames in flight. */
static const char *find_difference(const sweep *s, json_t *wanted, const json_t *stored) {
    const arguments *a = &s->job.arguments;
    const json_t *theirs = json_at(stored, "settings");
    bool more_laps = (!a->laps || a->duration > 0) && json_number_at(theirs, "laps") > json_number_at(wanted, "laps");
    bool own_default = !arguments_given(a, "--in-flight") &&
                       json_is_true(json_at(stored, "machine.software")) != s->run->session.context.software;
    const char *key;
    json_t *value;
    json_object_foreach (wanted, key, value)
        if (!json_agree(wanted, theirs, key) && !(more_laps && strcmp(key, "laps") == 0) &&
            !(own_default && strcmp(key, "in_flight") == 0))
            return key;
    return strcmp(json_text_at(stored, "scene.hash"), hash_text(s->run->session.world.hash).text) != 0 ? "content"
                                                                                                       : NULL;
}

static bool find_done(sweep *s, bool *done, problem *p) {
    char path[PATH_SIZE];
    document doc = {0};
    bool ok = session_open(&s->run->session, &s->job.arguments, p) && load_result(s->folder, path, &doc, p);
    *done = ok && json_is_true(json_at(doc.root, "complete"));
    json_t *wanted = *done ? benchmark_settings(s->run, &s->job.arguments) : NULL;
    const char *difference = *done ? find_difference(s, wanted, doc.root) : NULL;
    if (difference)
        ok = FAIL(p, STATUS_BAD_INPUT, "%s differs from this sweep in its %s; choose another --out", path, difference);
    json_decref(wanted);
    document_destroy(&doc);
    return ok;
}

/* After a failure: whether the fault is in one model of a folder, so that the sweep can go on without it. */
static bool skip_model(sweep *s, json_t *failed, const problem *p) {
    if (!s->plan.models || !s->run->session.world.model_refused || p->status != STATUS_BAD_INPUT)
        return false;
    s->open_model = SIZE_MAX;
    if (failed) {
        s->bad_model = s->job.model;
        inform("warning: skipped: %s", p->message);
        json_array_append_new(failed,
                              json_pack("{so ss}", "model", json_path(s->job.arguments.model), "reason", p->message));
    }
    return true;
}

static bool check_stored(sweep *s, size_t index, problem *p) {
    (void)index;
    /* Loading a whole folder of models twice would be slow. */
    if (s->plan.models && !path_exists(s->folder))
        return true;
    return find_done(s, &(bool){0}, p) || skip_model(s, NULL, p);
}

static bool run_job(sweep *s, size_t index, problem *p) {
    bool done;
    if (s->job.model == s->bad_model)
        return true;
    if (!find_done(s, &done, p))
        return skip_model(s, s->failed, p);
    inform("Run %zu of %zu: %s%s", index + 1, s->plan.job_count, s->name, done ? " is done already" : "");
    char frames[PATH_SIZE];
    bool ok = done || (path_join(frames, s->folder, FRAMES_FILE, p) &&
                       (!path_exists(frames) || result_folder_set_aside(s->folder, p)) &&
                       result_folder_claim(s->folder, &s->run->folder, p) &&
                       benchmark_measure(s->run, &s->job.arguments, CONTEST_NONE, &s->call->interrupt, p));
    benchmark_clear(s->run);
    return ok && saved_results_add(&s->results, s->folder, p);
}

static bool print_jobs(sweep *s, problem *p) {
    json_t *lines = json_array();
    char line[SWEEP_LINE_SIZE];
    bool ok = true;
    for (size_t index = s->plan.shard; ok && index < s->plan.job_count; index += s->plan.shard_count) {
        ok = sweep_command_line(&s->plan, s->out, &index, line, p);
        json_array_append_new(lines, json_printable(line));
        if (ok && !s->call->arguments.json)
            puts(line);
    }
    ok = ok && (!s->call->arguments.json || print_json(json_incref(lines), p));
    json_decref(lines);
    return ok;
}

static void print_assets(const sweep *s, const json_t *rows) {
    char folder[PATH_SIZE]; /* As the results have it. */
    bool shown = path_join(folder, s->call->arguments.model, "", &(problem){0}) && json_array_size(rows);
    home_abbreviate(folder);
    if (shown)
        asset_table_print(rows, text_printable(folder).text, stdout);
    if (s->results.count && json_is_true(json_at(s->results.items->json, "machine.software")))
        puts("Note: " TABLE_SOFTWARE_NOTE);
    size_t index;
    const json_t *failure;
    json_array_foreach (s->failed, index, failure) {
        const long_text printable = text_printable(json_text_at(failure, "model"));
        const char *model = printable.text, *reason = json_text_at(failure, "reason");
        bool named = strncmp(reason, model, strlen(model)) == 0;
        printf("Skipped %s%s%s\n", named ? "" : model, named ? "" : ": ", reason);
    }
}

/* A shard sees only part of each series, so it leaves charts and conclusions to the whole sweep. */
static bool report(sweep *s, bool complete, problem *p) {
    json_t *json = json_pack("{sb so s[] s[] s[]}", "complete", complete, "folder", json_path(s->out), "runs", "charts",
                             "crossovers");
    json_t *charts = json_at(json, "charts"), *crossovers = json_at(json, "crossovers");
    for (const saved_result *r = s->results.items; r < s->results.items + s->results.count; r++)
        json_array_append_new(json_at(json, "runs"),
                              json_pack("{so sO}", "name", json_printable(r->name), "result", r->json));
    problem failure;
    if (s->plan.models) {
        json_object_set_new(json, "assets", asset_table_rank(&s->results));
        json_object_set(json, "failed", s->failed);
    }
    if (complete && !s->plan.models && s->plan.shard_count == 1 &&
        !(sweep_find_crossovers(&s->results, crossovers, &failure) &&
          charts_draw_series(&s->results, s->out, charts, &failure)))
        inform("warning: %s", failure.message);
    if (s->call->arguments.json)
        return print_json(json, p);
    if (s->plan.models)
        print_assets(s, json_at(json, "assets"));
    else
        sweep_table_print(&s->results, stdout);
    for (size_t i = 0; i < json_array_size(charts); i += 2)
        printf("Chart: %s\n", text_printable(json_string_value(json_array_get(charts, i))).text);
    for (size_t i = 0; i < json_array_size(crossovers); i++)
        puts(json_text_at(json_array_get(crossovers, i), "sentence"));
    json_decref(json);
    return true;
}

static bool run_jobs(sweep *s, problem *p) {
    char line[SWEEP_LINE_SIZE];
    if (!check_builds(s, p) || !each_job(s, check_stored, p) || !folder_make(s->out, p) ||
        !sweep_command_line(&s->plan, s->out, NULL, line, p))
        return false;
    inform("If this stops, resume it with: %s", line);
    bool ok = each_job(s, run_job, p);
    if (!ok)
        inform("Resume with: %s", line);
    if (ok && s->plan.shard_count == 1 && !s->results.count)
        ok = FAIL(p, STATUS_BAD_INPUT, "no model in %s could be loaded", s->call->arguments.model);
    ok = report(s, ok, ok ? p : &(problem){0}) && ok;
    if (ok)
        announce_report(s->out);
    return ok;
}

bool command_sweep(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    sweep *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    *s = (sweep){.call = call,
                 .run = benchmark_create(p),
                 .open_scene = SIZE_MAX,
                 .bad_model = SIZE_MAX,
                 .failed = json_array()};
    if (a->out)
        snprintf(s->out, sizeof s->out, "%s", a->out);
    else
        result_folder_name("sweep", 1, s->out);
    for (unsigned attempt = 2; !a->out && path_exists(s->out); attempt++)
        result_folder_name("sweep", attempt, s->out);
    bool ok = s->run && sweep_plan_make(call, &s->plan, p) && check_jobs(s, p) &&
              (a->jobs ? print_jobs(s, p) : run_jobs(s, p));
    benchmark_destroy(s->run);
    saved_results_destroy(&s->results);
    sweep_plan_destroy(&s->plan);
    json_decref(s->failed);
    free(s);
    return ok;
}

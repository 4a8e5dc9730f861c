#include "run/sweep.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "import/model_folder.h"
#include "report/charts/charts.h"
#include "results/result_json.h"
#include "results/summarize.h"

typedef struct sweep {
    const sweep_config *config;
    sweep_outcome *outcome;
    interrupt *stop;
    json_t *models;               /* Paths, if the model is a folder. */
    char model_folder[PATH_SIZE]; /* That folder, ending in a slash. */
    output_set outputs;
    session session;
    const char *open_scene, *open_model; /* The session's; NULL for none. */
    const char *bad_model;               /* The last that was refused. */
    char name[256], folder[PATH_SIZE];   /* The job's. */
} sweep;

typedef bool job_step(sweep *s, size_t index, problem *p);

static void name_job(sweep *s) {
    const run_settings *settings = &s->session.config.settings;
    const char *file = path_name(settings->scene);
    snprintf(s->name, sizeof s->name, "%.*s",
             (int)(strlen(file) - (text_ends_with(file, ".json") ? strlen(".json") : 0)) % 100, file);
    if (s->models) { /* The hash tells apart paths that differ only in what a name cannot hold. */
        const char *within = settings->model + strlen(s->model_folder);
        text_append(s->name, sizeof s->name, "-%.80s-%.6s", path_name(within),
                    hash_text(hash_bytes(0, within, strlen(within))).text);
    }
    for (char *c = s->name; *c; c++)
        *c = isalnum((unsigned char)*c) || (unsigned char)*c > 127 ? *c : '-';
    text_append(s->name, sizeof s->name, "_%ux_%ux%u_%gpx", settings->copies, settings->size[0], settings->size[1],
                settings->pixel_error);
}

static bool read_job(sweep *s, size_t index, problem *p) {
    run_config job = s->config->run;
    job.settings = s->config->settings[index % s->config->settings_count];
    job.rules.outputs = s->outputs;
    job.out = s->folder;
    if (s->models) {
        job.settings.model = json_string_value(json_array_get(s->models, index / s->config->settings_count));
        job.model_owner = path_info(job.settings.model).is_link ? s->model_folder : NULL;
    }
    if (!s->open_scene || strcmp(job.settings.scene, s->open_scene) != 0 || job.settings.model != s->open_model)
        session_destroy(&s->session);
    s->open_scene = job.settings.scene;
    s->open_model = job.settings.model;
    if (!session_read(&s->session, &job, p))
        return false;
    name_job(s);
    return path_join(s->folder, s->config->run.out, s->name, p);
}

static bool each_job(sweep *s, job_step *step, problem *p) {
    for (size_t index = s->config->shard; index < s->outcome->job_count; index += s->config->shard_count)
        if (!interrupt_check(s->stop, p) || !read_job(s, index, p) || !step(s, index, p))
            return false;
    return true;
}

static bool count_jobs(sweep *s, problem *p) {
    const char *model = s->config->run.settings.model;
    s->outcome->of_folder = model && path_is_folder(model);
    if (s->outcome->of_folder) {
        s->models = json_array();
        if (!path_join(s->model_folder, model, "", p) || !model_folder_list(model, false, s->models, p))
            return false;
        if (!json_array_size(s->models))
            return FAIL(p, STATUS_BAD_INPUT, "there is no model in %s or in the folders in it", model);
    }
    s->outcome->job_count = s->config->settings_count * (s->models ? json_array_size(s->models) : 1);
    return s->outcome->job_count <= SWEEP_MAX_JOBS ||
           FAIL(p, STATUS_BAD_INPUT, "a sweep may have at most %s runs", text_count(SWEEP_MAX_JOBS).text);
}

/* All jobs, not just the shard's, so that every shard refuses the same. */
static bool check_jobs(sweep *s, problem *p) {
    json_t *names = json_object();
    bool ok = output_set_copy(&s->config->run.rules.outputs, &s->outputs, p) && count_jobs(s, p);
    for (size_t index = 0; ok && index < s->outcome->job_count; index++) {
        ok = read_job(s, index, p) && world_check_model(&s->session.scene, s->open_model, p) &&
             output_set_add_folder(&s->outputs, "--out", s->folder, KEYS(RESULT_FOLDER_FILES), p) &&
             (!json_object_get(names, s->name) ||
              FAIL(p, STATUS_BAD_INPUT, "two runs of the sweep would both be %s; a list repeats a value or a file name",
                   s->name));
        json_object_set_new_nocheck(names, s->name, json_true());
    }
    json_decref(names);
    return ok;
}

/* Leaves all zeros if the folder has no result. */
static bool load_result(const char *folder, char path[PATH_SIZE], summary *stored, problem *p) {
    *stored = (summary){0};
    return path_join(path, folder, RESULT_FILE, p) && (!path_exists(path) || result_load(path, stored, p));
}

static bool check_build(void *unused, const char *folder, const char *name, problem *p) {
    (void)unused;
    char path[PATH_SIZE], meshoptimizer[16];
    summary stored = {0};
    bool ok = name[0] == '.' || load_result(folder, path, &stored, p);
    const build_summary own = summarize_build(meshoptimizer), theirs = stored.build;
    const char *const pairs[][3] = {{"version", theirs.version, own.version},
                                    {"source_hash", theirs.source_hash, own.source_hash},
                                    {"meshoptimizer", theirs.meshoptimizer, own.meshoptimizer}};
    for (size_t i = 0; ok && stored.format && i < COUNT_OF(pairs); i++)
        ok = strcmp(pairs[i][1], pairs[i][2]) == 0 ||
             FAIL(p, STATUS_BAD_INPUT,
                  "%s is from another build (%s %s, not %s), and a sweep never mixes builds; choose another --out",
                  path, pairs[i][0], pairs[i][1], pairs[i][2]);
    summary_destroy(&stored);
    return ok;
}

/* The first setting in which a stored run is not this job, or NULL. What the machine decides may differ: laps beyond
 * the least, and on another kind of renderer the frames in flight. */
static const char *find_difference(const sweep *s, run_settings wanted, const summary *stored) {
    const run_settings *asked = &s->session.config.settings;
    if ((!asked->laps || asked->duration > 0) && stored->settings.laps > wanted.laps)
        wanted.laps = stored->settings.laps;
    if (!s->config->run.settings.in_flight && stored->machine.software != s->session.context.software)
        wanted.in_flight = stored->settings.in_flight;
    const char *key = schema_difference(&settings_schema, &wanted, &stored->settings);
    return !key && strcmp(stored->scene.hash, hash_text(s->session.world.hash).text) != 0 ? "content" : key;
}

static bool find_done(sweep *s, bool *done, problem *p) {
    char path[PATH_SIZE];
    summary stored = {0};
    run_settings wanted;
    bool ok = session_open(&s->session, p) && load_result(s->folder, path, &stored, p) &&
              (benchmark_settings(&s->session, &wanted, &stored.memory) || FAIL_MEMORY(p));
    *done = ok && stored.complete;
    const char *difference = *done ? find_difference(s, wanted, &stored) : NULL;
    summary_destroy(&stored);
    return difference ? FAIL(p, STATUS_BAD_INPUT, "%s differs from this sweep in its %s; choose another --out", path,
                             difference)
                      : ok;
}

/* After a failure: whether the fault is in one model of a folder, so that the sweep can go on without it. */
static bool may_skip_model(sweep *s, const problem *p) {
    s->open_scene = NULL;
    return s->models && s->session.world.model_refused && p->status == STATUS_BAD_INPUT;
}

static bool check_stored(sweep *s, size_t index, problem *p) {
    (void)index;
    /* Loading a whole folder of models twice would be slow. */
    return (s->models && !path_exists(s->folder)) || find_done(s, &(bool){0}, p) || may_skip_model(s, p);
}

static bool skip_model(sweep *s, problem *p) {
    skipped_model skipped = {.reason = *p};
    snprintf(skipped.model, sizeof skipped.model, "%s", s->open_model);
    s->bad_model = s->open_model;
    inform("warning: skipped: %s", p->message);
    return LIST_ADD(s->outcome->skipped, skipped) || FAIL_MEMORY(p);
}

static bool run_job(sweep *s, size_t index, problem *p) {
    bool done;
    if (s->bad_model && s->open_model == s->bad_model)
        return true;
    if (!find_done(s, &done, p))
        return may_skip_model(s, p) && skip_model(s, p);
    inform("Run %zu of %zu: %s%s", index + 1, s->outcome->job_count, s->name, done ? " is done already" : "");
    char frames[PATH_SIZE];
    result_folder folder = {0};
    run_outcome run = {0};
    bool ok = done ||
              (path_join(frames, s->folder, FRAMES_FILE, p) &&
               (!path_exists(frames) || result_folder_set_aside(s->folder, p)) &&
               result_folder_claim(s->folder, &folder, p) && benchmark_measure(&s->session, &folder, s->stop, &run, p));
    run_outcome_destroy(&run);
    result_folder_release(&folder);
    saved_results *results = &s->outcome->results;
    return ok && saved_results_add(results, s->folder, p);
}

static bool run_jobs(sweep *s, problem *p) {
    const char *out = s->config->run.out;
    sweep_outcome *o = s->outcome;
    if ((path_is_folder(out) && !folder_each(out, check_build, NULL, p)) || !each_job(s, check_stored, p) ||
        !folder_make(out, p))
        return false;
    o->started = true;
    o->charts = json_array();
    inform("If this stops, resume it with: %s", s->config->resume_command);
    bool ok = each_job(s, run_job, p), whole = s->config->shard_count == 1;
    if (!ok)
        inform("Resume with: %s", s->config->resume_command);
    if (ok && whole && !o->results.count)
        ok = FAIL(p, STATUS_BAD_INPUT, "no model in %s could be loaded", s->config->run.settings.model);
    /* A shard sees only part of each series, so it leaves charts and crossovers to the whole sweep. */
    problem failure;
    if (s->models ? !conclusions_rank_models(&o->results, &o->found, &failure)
                  : ok && whole &&
                        !(conclusions_find_crossovers(&o->results, &o->found, &failure) &&
                          charts_draw_series(&o->results, out, o->charts, &failure)))
        inform("warning: %s", failure.message);
    return ok;
}

bool run_sweep(const sweep_config *config, interrupt *stop, sweep_outcome *outcome, problem *p) {
    assert(config->run.out && config->settings_count > 0 && config->shard < config->shard_count);
    sweep *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    s->config = config;
    s->outcome = outcome;
    s->stop = stop;
    bool ok = check_jobs(s, p) && (!stop || run_jobs(s, p));
    session_destroy(&s->session);
    output_set_destroy(&s->outputs);
    json_decref(s->models);
    free(s);
    return ok;
}

bool sweep_plan(const sweep_config *config, sweep_outcome *outcome, problem *p) {
    return run_sweep(config, NULL, outcome, p);
}

void sweep_outcome_destroy(sweep_outcome *outcome) {
    conclusions_destroy(&outcome->found);
    saved_results_destroy(&outcome->results);
    free(outcome->skipped.items);
    json_decref(outcome->charts);
    *outcome = (sweep_outcome){0};
}

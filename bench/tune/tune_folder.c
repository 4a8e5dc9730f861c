#include "tune/tune.h"

#include "import/model_folder.h"
#include "platform/folders.h"

typedef struct folder_tuner {
    const tune_job *job;
    tune_config config;
    char folder[PATH_SIZE]; /* The source's, ending in a slash. */
    json_t *paths, *outputs;
} folder_tuner;

static bool lies_within(const char *path, const char *folder) {
    char resolved[PATH_SIZE], parent[PATH_SIZE], inner[PATH_SIZE];
    path_folder(path, parent);
    return path_resolve(parent, inner) && path_resolve(folder, resolved) &&
           strncmp(inner, resolved, strlen(resolved)) == 0 &&
           (!inner[strlen(resolved)] || inner[strlen(resolved)] == '/');
}

/* What an earlier run wrote below the source is no model to tune. */
static bool find_models(folder_tuner *t, problem *p) {
    char probe[PATH_SIZE];
    if (!path_join(t->folder, t->job->path, "", p) || !path_join(probe, t->job->path, "model", p) ||
        !model_folder_list(t->job->path, true, t->paths, p))
        return false;
    if (paths_are_one_file(t->job->path, t->job->output))
        return FAIL(p, STATUS_BAD_INPUT, "-o %s is the folder of the models; give another", t->job->output);
    for (size_t i = json_array_size(t->paths); !lies_within(probe, t->job->output) && i-- > 0;)
        if (lies_within(json_string_value(json_array_get(t->paths, i)), t->job->output))
            json_array_remove(t->paths, i);
    return json_array_size(t->paths) || FAIL(p, STATUS_BAD_INPUT, "%s has no models", t->job->path);
}

static long_text stem_of(const folder_tuner *t, size_t index) {
    const char *within = json_string_value(json_array_get(t->paths, index)) + strlen(t->folder);
    long_text stem;
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(strrchr(within, '.') - within), within);
    return stem;
}

/* Rock.fbx beside Rock.gltf becomes Rock.fbx.glb, so that neither replaces the other. */
static bool name_outputs(folder_tuner *t, problem *p) {
    json_t *uses = json_object(), *taken = json_object();
    bool ok = uses && taken;
    for (size_t i = 0; ok && i < json_array_size(t->paths); i++)
        ok = json_object_set_new_nocheck(uses, stem_of(t, i).text,
                                         json_boolean(json_object_get(uses, stem_of(t, i).text))) == 0;
    ok = ok || FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < json_array_size(t->paths); i++) {
        const char *source = json_string_value(json_array_get(t->paths, i));
        long_text name = stem_of(t, i);
        char path[PATH_SIZE];
        const bool is_shared =
            json_is_true(json_object_get(uses, name.text)) && strcmp(strrchr(source, '.'), ".glb") != 0;
        text_append(name.text, sizeof name.text, "%s.glb", is_shared ? strrchr(source, '.') : "");
        ok = path_join(path, t->job->output, name.text, p) && output_set_add(&t->config.rules.outputs, "-o", path, p) &&
             (!json_object_get(taken, path) ||
              FAIL(p, STATUS_BAD_INPUT, "two models would be written to %s; rename %s", path, source)) &&
             ((json_array_append_new(t->outputs, json_string_nocheck(path)) == 0 &&
               json_object_set_new_nocheck(taken, path, json_true()) == 0) ||
              FAIL_MEMORY(p));
    }
    for (size_t i = 0; ok && i < json_array_size(t->paths); i++)
        ok = output_set_spare(&t->config.rules.outputs, json_string_value(json_array_get(t->paths, i)), p);
    json_decref(uses);
    json_decref(taken);
    return ok;
}

/* A model that is refused stops nothing. */
static bool tune_one(const folder_tuner *t, size_t index, json_t *results, problem *p) {
    tune_job job = *t->job;
    job.config = &t->config;
    job.path = json_string_value(json_array_get(t->paths, index));
    job.output = json_string_value(json_array_get(t->outputs, index));
    job.owner = path_info(job.path).is_link ? t->folder : NULL;
    char folder[PATH_SIZE];
    path_folder(job.output, folder);
    json_t *result = NULL;
    if (!interrupt_check(job.interrupt, p) || !folder_make(folder, p) || !output_probe(job.output, p))
        return false;
    if (!tune_file(&job, &result, p)) {
        if (p->status != STATUS_BAD_INPUT)
            return false;
        inform("warning: %s", p->message);
        result = json_pack("{so so}", "source", json_path(job.path), "error", json_printable(p->message));
    }
    return json_array_append_new(results, result) == 0 || FAIL_MEMORY(p);
}

bool tune_folder(const tune_job *job, json_t **results, problem *p) {
    folder_tuner t = {.job = job, .config = *job->config, .paths = json_array(), .outputs = json_array()};
    *results = json_array();
    bool ok = output_set_copy(&job->config->rules.outputs, &t.config.rules.outputs, p) && find_models(&t, p) &&
              name_outputs(&t, p);
    for (size_t i = 0; ok && i < json_array_size(t.paths); i++)
        ok = tune_one(&t, i, *results, p);
    output_set_destroy(&t.config.rules.outputs);
    json_decref(t.paths);
    json_decref(t.outputs);
    return ok;
}

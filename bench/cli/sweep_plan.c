#include "cli/sweep_plan.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/shell.h"
#include "import/asset.h"
#include "stage/plugin.h"

static const char *const list_flags[SWEEP_LISTS] = SWEEP_LIST_FLAGS;

static bool parse_shard(const char *text, sweep_plan *plan, problem *p) {
    char first[32];
    const char *slash = strchr(text, '/');
    if (!slash)
        return FAIL(p, STATUS_BAD_INPUT, "--shard must have the form I/N, not \"%s\"", text);
    snprintf(first, sizeof first, "%.*s", (int)(slash - text), text);
    double count, index;
    if (!range_parse((range){1, SWEEP_MAX_JOBS, true}, slash + 1, "N in --shard I/N", &count, p) ||
        !range_parse((range){1, count, true}, first, "I in --shard I/N", &index, p))
        return false;
    plan->shard = (uint32_t)index - 1;
    plan->shard_count = (uint32_t)count;
    return true;
}

/* In order of name, with the folders in it too. Links to folders are not followed, since they can go round. */
static bool find_models(const char *folder, json_t *models, problem *p) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL_ERRNO(p, errno, "cannot read", folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_SIZE];
        struct stat info;
        bool wanted = ok && entries[i]->d_name[0] != '.' && (ok = path_join(path, folder, entries[i]->d_name, p)) &&
                      lstat(path, &info) == 0;
        problem failure;
        if (wanted && S_ISDIR(info.st_mode)) {
            if (!find_models(path, models, &failure))
                inform("warning: %s", failure.message);
        } else if (wanted && asset_has_model_ending(path) && !asset_is_later_level(path)) {
            ok = json_array_append_new(models, json_string_nocheck(path)) == 0 || FAIL_MEMORY(p);
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

void sweep_plan_destroy(sweep_plan *plan) {
    json_decref(plan->models);
    plan->models = NULL;
}

bool sweep_plan_make(const invocation *call, sweep_plan *plan, problem *p) {
    const arguments *a = &call->arguments;
    *plan = (sweep_plan){.call = call, .job_count = 1, .shard_count = 1};
    if (a->model && path_is_folder(a->model)) {
        plan->models = json_array();
        if (!path_join(plan->folder, a->model, "", p) || !find_models(a->model, plan->models, p))
            return false;
        plan->job_count = json_array_size(plan->models);
        if (!plan->job_count)
            return FAIL(p, STATUS_BAD_INPUT, "there is no model in %s or in the folders in it", a->model);
    }
    for (size_t list = 0; list < SWEEP_LISTS; list++) {
        char item[TEXT_ITEM_SIZE];
        plan->counts[list] = 1;
        while (text_list_item(a->lists[list], plan->counts[list], item))
            plan->counts[list]++;
        plan->job_count *= plan->counts[list];
        if (plan->job_count > SWEEP_MAX_JOBS)
            return FAIL(p, STATUS_BAD_INPUT, "a sweep may have at most %s runs", text_count(SWEEP_MAX_JOBS).text);
    }
    return !a->shard || parse_shard(a->shard, plan, p);
}

bool sweep_plan_job(const sweep_plan *plan, size_t index, sweep_job *job, problem *p) {
    job->arguments = plan->call->arguments;
    for (size_t list = SWEEP_LISTS; list-- > 0; index /= plan->counts[list]) {
        job->scene = index % plan->counts[list]; /* The scene's list comes last, so its text is the one that stays. */
        if (text_list_item(job->arguments.lists[list], job->scene, job->scene_text) &&
            !arguments_set(&job->arguments, list_flags[list], job->scene_text, p))
            return false;
    }
    job->model = index;
    if (!plan->models)
        return true;
    struct stat info;
    job->arguments.model = json_string_value(json_array_get(plan->models, index));
    if (lstat(job->arguments.model, &info) == 0 && S_ISLNK(info.st_mode))
        job->arguments.model_owner = plan->folder;
    return true;
}

void sweep_job_name(const sweep_plan *plan, const arguments *a, char name[256]) {
    const char *file = path_name(a->scene);
    snprintf(name, 256, "%.*s", (int)(strlen(file) - (text_ends_with(file, ".json") ? strlen(".json") : 0)) % 100,
             file);
    if (plan->models) { /* The hash tells apart paths that differ only in what a name cannot hold. */
        const char *within = a->model + strlen(plan->call->arguments.model);
        within += *within == '/';
        text_append(name, 256, "-%.80s-%.6s", path_name(within), hash_text(hash_bytes(0, within, strlen(within))).text);
    }
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) || (unsigned char)*c > 127 ? *c : '-';
    text_append(name, 256, "_%ux_%ux%u_%gpx", a->copies, a->size[0], a->size[1], a->pixel_error);
}

/* How many words a flag takes up if this word is that flag, or else 0. */
static int words_of_flag(const char *word, const char *name, bool has_value) {
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] && word[length] != '='))
        return 0;
    return 1 + (has_value && !word[length]);
}

static bool append_path(char *line, const char *folder, const char *path, problem *p) {
    char whole[PATH_SIZE];
    if (folder && path[0] != '/' && !path_join(whole, folder, path, p))
        return false;
    shell_append_word(line, SWEEP_LINE_SIZE, folder && path[0] != '/' ? whole : path);
    return true;
}

/* Whether any input has a relative path. Those stay as they were typed, because results keep them. */
static bool needs_folder(const arguments *a) {
    char item[TEXT_ITEM_SIZE];
    for (size_t i = 0; text_list_item(a->lists[0], i, item); i++)
        if (item[0] != '/' && path_exists(item))
            return true;
    for (size_t i = 0; text_list_item(a->methods, i, item); i++)
        if (plugin_is_path(item) && item[strspn(item, " ")] != '/')
            return true;
    for (size_t i = 0; i < a->rules.allow_dirs.count; i++)
        if (a->rules.allow_dirs.items[i][0] != '/')
            return true;
    return a->model && a->model[0] != '/';
}

bool sweep_command_line(const sweep_plan *plan, const char *out, const size_t *alone, char line[SWEEP_LINE_SIZE],
                        problem *p) {
    const invocation *call = plan->call;
    char here[PATH_SIZE];
    if (alone && !getcwd(here, sizeof here))
        return FAIL_ERRNO(p, errno, "cannot find", "the working folder");
    line[0] = '\0';
    if (alone && needs_folder(&call->arguments)) {
        shell_append_word(line, SWEEP_LINE_SIZE, "cd");
        shell_append_word(line, SWEEP_LINE_SIZE, here);
        text_append(line, SWEEP_LINE_SIZE, " &&");
    }
    if (!append_path(line, alone && strchr(call->words[0], '/') ? here : NULL, call->words[0], p))
        return false;
    for (int i = 1; i < call->word_count;) {
        const char *word = call->words[i];
        int dropped = words_of_flag(word, "--out", true);
        if (alone)
            dropped += words_of_flag(word, "--shard", true) + words_of_flag(word, "--jobs", false) +
                       words_of_flag(word, "--json", false);
        if (!dropped)
            shell_append_word(line, SWEEP_LINE_SIZE, word);
        i += dropped ? dropped : 1;
    }
    if (alone)
        text_append(line, SWEEP_LINE_SIZE, " --shard %zu/%zu", *alone + 1, plan->job_count);
    text_append(line, SWEEP_LINE_SIZE, " --out");
    return append_path(line, alone ? here : NULL, out, p) &&
           (strlen(line) + 1 < SWEEP_LINE_SIZE || FAIL(p, STATUS_BAD_INPUT, "the command line is too long to repeat"));
}

#include "cli/options/sweep_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/shell.h"
#include "stage/plugin.h"

static const char *const list_flags[SWEEP_LISTS] = SWEEP_LIST_FLAGS;

static bool parse_shard(const char *text, sweep_config *config, problem *p) {
    char first[32];
    const char *slash = strchr(text, '/');
    if (!slash)
        return FAIL(p, STATUS_BAD_INPUT, "--shard must have the form I/N, not \"%s\"", text);
    snprintf(first, sizeof first, "%.*s", (int)(slash - text), text);
    double count, index;
    if (!range_parse((range){1, SWEEP_MAX_JOBS, true}, slash + 1, "N in --shard I/N", &count, p) ||
        !range_parse((range){1, count, true}, first, "I in --shard I/N", &index, p))
        return false;
    config->shard = (uint32_t)index - 1;
    config->shard_count = (uint32_t)count;
    return true;
}

/* Goes through the values of one list, and for each through those of the lists after it. */
static bool combine(arguments a, size_t list, sweep_options *options, problem *p) {
    if (list == SWEEP_LISTS)
        return options->settings.count < SWEEP_MAX_JOBS
                   ? LIST_ADD(options->settings, a.run.settings) || FAIL_MEMORY(p)
                   : FAIL(p, STATUS_BAD_INPUT, "a sweep may have at most %s runs", text_count(SWEEP_MAX_JOBS).text);
    char item[TEXT_ITEM_SIZE];
    bool ok = a.lists[list] || combine(a, list + 1, options, p);
    for (size_t i = 0; ok && text_list_item(a.lists[list], i, item); i++)
        ok = arguments_set(&a, list_flags[list], schema_keep(&options->texts, json_string_nocheck(item)), p) &&
             combine(a, list + 1, options, p);
    return ok;
}

bool sweep_options_read(const arguments *a, sweep_options *options, problem *p) {
    snprintf(options->out, sizeof options->out, "%s", a->run.out ? a->run.out : "");
    for (unsigned attempt = 1; !a->run.out && (attempt == 1 || path_exists(options->out)); attempt++)
        result_folder_name("sweep", attempt, options->out);
    bool ok = combine(*a, 0, options, p) && sweep_command_line(a, options->out, NULL, options->resume_command, p);
    options->config =
        (sweep_config){a->run, options->settings.items, options->settings.count, 0, 1, options->resume_command};
    options->config.run.out = options->out;
    return ok && (!a->shard || parse_shard(a->shard, &options->config, p));
}

void sweep_options_destroy(sweep_options *options) {
    free(options->settings.items);
    schema_memory_destroy(&options->texts);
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
    for (size_t i = 0; text_list_item(a->run.methods, i, item); i++)
        if (plugin_is_path(item) && item[strspn(item, " ")] != '/')
            return true;
    for (size_t i = 0; i < a->run.rules.allow_dirs.count; i++)
        if (a->run.rules.allow_dirs.items[i][0] != '/')
            return true;
    for (size_t i = 0; i < a->run.profiles.count; i++)
        if (a->run.profiles.items[i][0] != '/')
            return true;
    return a->run.settings.model && a->run.settings.model[0] != '/';
}

bool sweep_command_line(const arguments *a, const char *out, const char *shard, char line[SWEEP_LINE_SIZE],
                        problem *p) {
    char here[PATH_SIZE];
    if (shard && !path_resolve(".", here))
        return FAIL_ERRNO(p, errno, "cannot find", "the working folder");
    line[0] = '\0';
    if (shard && needs_folder(a)) {
        shell_append_word(line, SWEEP_LINE_SIZE, "cd");
        shell_append_word(line, SWEEP_LINE_SIZE, here);
        text_append(line, SWEEP_LINE_SIZE, " &&");
    }
    if (!append_path(line, shard && strchr(a->words[0], '/') ? here : NULL, a->words[0], p))
        return false;
    for (int i = 1; i < a->word_count;) {
        const char *word = a->words[i];
        int dropped = words_of_flag(word, "--out", true);
        if (shard)
            dropped += words_of_flag(word, "--shard", true) + words_of_flag(word, "--jobs", false) +
                       words_of_flag(word, "--json", false);
        if (!dropped)
            shell_append_word(line, SWEEP_LINE_SIZE, word);
        i += dropped ? dropped : 1;
    }
    if (shard)
        text_append(line, SWEEP_LINE_SIZE, " --shard %s", shard);
    text_append(line, SWEEP_LINE_SIZE, " --out");
    return append_path(line, shard ? here : NULL, out, p) &&
           (strlen(line) + 1 < SWEEP_LINE_SIZE || FAIL(p, STATUS_BAD_INPUT, "the command line is too long to repeat"));
}

#include "cli/repeat.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/shell.h"
#include "cli/arguments.h"
#include "results/findings.h"

enum {
    WORD_SIZE = 4 * PATH_SIZE,
    LINE_SIZE = 16 * PATH_SIZE
};

static bool add_word(char *line, const char *word) {
    if (strlen(word) + 1 >= WORD_SIZE)
        return false;
    shell_append_stored_path(line, LINE_SIZE, word);
    return strlen(line) + 1 < LINE_SIZE;
}

static bool add_flag(char *line, const char *name, const char *value) {
    if (value[0] != '-')
        return add_word(line, name) && add_word(line, value);
    char joined[WORD_SIZE]; /* On its own it would pass for a flag. */
    snprintf(joined, sizeof joined, "%s=%s", name, value);
    return add_word(line, joined);
}

static bool add_setting(char *line, const flag *f, const json_t *value) {
    if (f->type == FLAG_SWITCH)
        return !json_is_true(value) || add_word(line, f->name);
    if (!json_is_string(value) && !(json_is_number(value) && json_number_value(value) >= f->min))
        return true;
    char number[32];
    snprintf(number, sizeof number, "%.15g", json_number_value(value));
    const char *text = json_is_string(value) ? json_string_value(value) : number;
    /* A default goes unsaid, but not the scene's: --model alone would imply another. */
    return (f->type != FLAG_TEXT && f->initial && strcmp(f->initial, text) == 0) || add_flag(line, f->name, text);
}

/* A comparison's third method is found by its search, and is not given. */
static bool add_methods(char *line, const json_t *specs, bool compared) {
    char list[WORD_SIZE] = "";
    size_t count = compared ? 2 : json_array_size(specs);
    for (size_t i = 0; i < count; i++) {
        const char *text = json_string_value(json_array_get(specs, i));
        if (!text || (compared && !add_word(line, text)))
            return false;
        text_append(list, sizeof list, "%s%s", i ? "," : "", text);
    }
    return compared || (count > 0 && add_flag(line, "--methods", list));
}

char *repeat_command(const json_t *result_json) {
    const json_t *settings = json_at(result_json, "settings");
    bool compared = findings_headline(result_json) != NULL, complete = json_is_true(json_at(result_json, "complete"));
    char *line = calloc(LINE_SIZE, 1);
    bool ok = line && add_word(line, "lodbench") && add_word(line, compared ? "compare" : "run") &&
              add_methods(line, json_at(settings, "methods"), compared);
    for (size_t i = 0; ok && flag_at(i); i++) {
        const flag *f = flag_at(i);
        /* A finished run's laps are what its duration came to. */
        if (f->saved && f->commands & (compared ? FOR_COMPARE : FOR_RUN) &&
            !(complete && strcmp(f->name, "--duration") == 0))
            ok = add_setting(line, f, json_object_get(settings, f->saved));
    }
    char size[64];
    snprintf(size, sizeof size, "%gx%g", json_number_at(settings, "width"), json_number_at(settings, "height"));
    char *command = ok && add_flag(line, "--size", size) ? strdup(line) : NULL;
    free(line);
    return command;
}

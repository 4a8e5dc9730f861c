#include "cli/options/repeat.h"

#include <stdlib.h>
#include <string.h>

#include "base/shell.h"
#include "cli/options/arguments.h"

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

/* A comparison's third method is found by its search, and is not given. */
static bool add_methods(char *line, const text_list *specs, bool compared) {
    char list[WORD_SIZE] = "";
    for (size_t i = 0; i < specs->count && (!compared || i < RESULT_MATCHED); i++) {
        if (compared && !add_word(line, specs->items[i]))
            return false;
        text_append(list, sizeof list, "%s%s", i ? "," : "", specs->items[i]);
    }
    return specs->count > compared && (compared || add_flag(line, "--methods", list));
}

char *repeat_command(const summary *s) {
    bool compared = summary_verdict(s) != NULL;
    run_settings settings = s->settings;
    settings.duration = s->complete ? 0 : settings.duration; /* A finished run's laps are what its duration came to. */
    settings.warmup = s->timed_warmup ? SETTINGS_TIMED_WARMUP : settings.warmup;
    char *line = calloc(LINE_SIZE, 1);
    bool ok = line && add_word(line, "lodbench") && add_word(line, compared ? "compare" : "run") &&
              add_methods(line, &settings.methods, compared);
    long_text value;
    for (size_t i = 0; ok && flag_at(i); i++)
        if (flag_is_setting(flag_at(i)) && flag_format_setting(flag_at(i), &settings, &value))
            ok = *value.text ? add_flag(line, flag_at(i)->name, value.text) : add_word(line, flag_at(i)->name);
    if (ok)
        return line;
    free(line);
    return NULL;
}
